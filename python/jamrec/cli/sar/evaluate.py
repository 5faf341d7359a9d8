"""score the screening model, and repeat the paper's experiments"""

import argparse
import dataclasses
import json
from collections.abc import Iterator
from importlib import import_module

from ...errors import InputError
from ...model.runtime import pick_device, require
from ...sar.experiments.table import Table
from ...sar.screener import Screener
from ..quantities import positive
from .options import add_bench_arguments, workers

_EXPERIMENTS = {
    "model": "the screening model on test chips and RADARSAT-1 ships",
    "mismatch": "Tables 8 and 9",
    "similarity": "Tables 2, 3 and 5",
    "paper": "Tables 12, 13 and 15 (trains 9 networks)",
    "controlled": "the controlled protocol, a sensor left out, the null control (trains 6)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in _EXPERIMENTS.items())
    add("experiments", nargs="*", metavar="EXPERIMENT", help=f"{meanings}. Default: model")
    add("--model", metavar="PATH", help="default: the shipped model")
    add("--effort", type=positive, default=1.0, help="scales the training; 0.01 is a quick look")
    add("--json", action="store_true", help="print each table as a line of JSON")
    add_bench_arguments(parser)


def _tables(name: str, args: argparse.Namespace) -> Iterator[Table]:
    if name == "similarity":
        require(name, torch="torch", pywt="PyWavelets")
    elif name in ("paper", "controlled"):
        require(name, torch="torch", sklearn="scikit-learn")
    tables = import_module(f"...sar.experiments.{name}", __package__).tables
    if name == "model":
        return tables(args.data, Screener(args.model), workers(args))
    if name in ("mismatch", "similarity"):
        return tables(args.data)
    import torch

    from ...sar.experiments.task import Bench

    device = torch.device(pick_device(args.device))
    return tables(Bench(args.data, device, workers(args), args.effort))


def run(args: argparse.Namespace) -> int:
    if unknown := set(args.experiments) - _EXPERIMENTS.keys():
        raise InputError(f"no experiment {min(unknown)!r}: choose from {', '.join(_EXPERIMENTS)}")
    # All are set up first, so that a missing package does not end the run half-way.
    for tables in [_tables(name, args) for name in args.experiments or ["model"]]:
        for table in tables:
            text = json.dumps(dataclasses.asdict(table)) if args.json else table.markdown()
            print(text, flush=True)
    return 0
