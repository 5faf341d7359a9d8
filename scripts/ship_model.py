"""Makes a trained model the default one: ./run scripts/ship_model.py MODEL

It is stored in eight bits, and its calibration is fitted again to those weights. The thresholds
lie far out in a tail, so this takes more validation CPIs than training has time to score.
"""

import argparse
import os
import tempfile
from pathlib import Path

import torch
from gnuradio.jamrec.model import file
from gnuradio.jamrec.model.classifier import load_model, model_path
from gnuradio.jamrec.model.mdfnet import MDFNet
from gnuradio.jamrec.training.plan import Plan, general, mixes
from gnuradio.jamrec.training.rows import usable
from gnuradio.jamrec.training.stream import RowStream
from gnuradio.jamrec.training.supply import Resources
from gnuradio.jamrec.training.trainer import describe

VALIDATION_CPIS = 60_000


def validation_rows(plan: Plan, resources: Resources) -> dict[str, torch.Tensor]:
    sets = plan.validation
    orders = [resources.order(source, plan.format, range(size)) for source, size in sets.values()]
    with RowStream(orders, plan.format.width, resources.workers) as stream:
        return {name: torch.from_numpy(usable(stream.take(sets[name].size))) for name in sets}


def ship(source: Path, target: Path, resources: Resources) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rounded = Path(folder, "rounded.jamrec")
        file.save(rounded, load_model(source), eight_bit=True)
        model = load_model(rounded)
    network = MDFNet.from_file(model).eval()
    plan = general(network.architecture, 0, False).replace(validation=mixes(VALIDATION_CPIS))
    fitted = describe(network, plan, validation_rows(plan, resources), {"best_step": 1})
    model.description.update({key: fitted.description[key] for key in ("calibration", "radars")})
    file.save(target, model, eight_bit=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the validation CPIs for another run")
    args = parser.parse_args()
    ship(args.model, model_path(None), Resources(len(os.sched_getaffinity(0)), cache=args.cache))
