"""Checks that a GPU gives the CPU's results, or times inference on both."""

import argparse
import sys

import numpy as np
from gnuradio.jamrec import simulation, views
from gnuradio.jamrec.errors import InputError
from gnuradio.jamrec.model.classifier import Classifier
from gnuradio.jamrec.model.cost import milliseconds_per_cpi

CPIS = 48
MAX_DIFFERENCE = 0.01  # in logits and in dB


def check(cpu: Classifier, gpu: Classifier) -> int:
    examples = (simulation.draw("raj", simulation.VALIDATION_SEED, i) for i in range(CPIS))
    format = cpu.description["views"]
    items = np.concatenate(
        [views.FrontEnd(each.radar, format, plan="estimate").process(each.iq) for each in examples]
    )
    difference = np.abs(cpu(items) - gpu(items)).max()
    agree = difference < MAX_DIFFERENCE
    verdict = "agree" if agree else "DISAGREE"
    print(f"GPU and CPU {verdict}: outputs differ by at most {difference:.2g} over {CPIS} CPIs")
    return 0 if agree else 1


def time(cpu: Classifier, gpu: Classifier) -> int:
    for classifier, batches in ((cpu, (1, 8)), (gpu, (1, 8, 256))):
        for batch in batches:
            milliseconds = milliseconds_per_cpi(classifier, batch)
            print(f"{classifier.device:5} batch {batch:3}: {milliseconds:8.3f} ms per CPI")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("check", "time"))
    parser.add_argument("model")
    parser.add_argument("--device", default="cuda")
    args = parser.parse_args()
    try:
        classifiers = Classifier(args.model, "cpu"), Classifier(args.model, args.device)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    return {"check": check, "time": time}[args.step](*classifiers)


if __name__ == "__main__":
    sys.exit(main())
