"""Makes a trained model the default one, in eight bits: ./run scripts/ship_model.py MODEL"""

import argparse

from gnuradio.jamrec.model import file
from gnuradio.jamrec.model.classifier import load_model, model_path

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    file.save(model_path(None), load_model(parser.parse_args().model), eight_bit=True)
