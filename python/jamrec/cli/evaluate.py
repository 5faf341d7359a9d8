"""jamrec evaluate: a model's scores."""

import argparse
import json
import os
from collections.abc import Callable
from pathlib import Path

from ..errors import InputError
from ..evaluation import benchmark, false_alarms, folder, pull_off, real, scenes, text
from ..evaluation.metrics import Figures
from ..evaluation.trials import Setup
from ..model.classifier import load_model
from ..radar import Radar
from ..simulation import TEST_SEED, VALIDATION_SEED
from ..verdict import Background
from ..verdict.settings import VOTES
from .options import add_data_argument, add_radar_argument
from .quantities import positive, whole_number

REPORT_VERSION = 1
_QUICK_SIZE = 0.02
_LARGEST_SIZE = 100
_SEEDS = {"test": TEST_SEED, "validation": VALIDATION_SEED}
_SIMULATED: dict[str, Callable[[Setup], Figures]] = {
    "raj": benchmark.raj,
    "radars": scenes.radars,
    "busy": scenes.busy,
    "short": scenes.short,
    "false-alarms": false_alarms.false_alarms,
    "calibration": scenes.calibration,
    "interference": scenes.interference,
    "double": scenes.double,
    "pull-off": pull_off.pull_offs,
}
_SUITES = (*_SIMULATED, "real", "all")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--suite",
        nargs="+",
        action="extend",
        choices=_SUITES,
        metavar="NAME",
        help=f"{', '.join(_SUITES)} (default: raj)",
    )
    add(
        "--recordings",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="annotated SigMF, or folders of it",
    )
    add("--model", metavar="PATH", help="a file, or a shipped model's name (default: default)")
    add_radar_argument(parser, required=False)
    add("--background", metavar="FILE", help="from jamrec calibrate, for --recordings")
    add("--vote", choices=VOTES, help="default: the model's own")
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument(
        "--size",
        type=positive,
        default=1.0,
        metavar="SHARE",
        help="of each suite's CPIs (default: 1, all)",
    )
    sizes.add_argument(
        "--quick",
        dest="size",
        action="store_const",
        const=_QUICK_SIZE,
        help=f"--size {_QUICK_SIZE}",
    )
    add("--split", choices=_SEEDS, default="test", help="validation, when choosing between models")
    add_data_argument(parser)
    add(
        "--workers",
        type=whole_number(1),
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="processes (default: one for each core)",
    )
    add("--errors", action="store_true", help="show which scenes the errors come from")
    add("--json", action="store_true", help="one line of JSON for each suite, with every detail")


def run(args: argparse.Namespace) -> int:
    if args.size > _LARGEST_SIZE:
        raise InputError(
            f"--size is a share of each suite, such as 0.1, and at most {_LARGEST_SIZE}"
        )
    if args.background and not args.recordings:
        raise InputError("--background goes with --recordings: the suites learn their own")
    if args.size != 1 and args.recordings and not args.suite:
        raise InputError("--recordings are scored whole: --size and --quick go with --suite")
    load_model(args.model)
    radar = Radar.load(args.radar) if args.radar else None
    setup = Setup(args.model, args.size, _SEEDS[args.split], args.workers, args.vote, radar)
    for name, suite in _chosen(args).items():
        figures = suite(setup)
        if args.json:
            size = 1.0 if name == "recordings" else args.size
            run_facts = {"model": args.model or "default", "split": args.split, "size": size}
            print(
                json.dumps({"version": REPORT_VERSION, "suite": name, **run_facts, **figures}),
                flush=True,
            )
        else:
            skip = ("details",) if args.errors else ("details", "errors")
            print(name, *text.lines(figures, skip), sep="\n", flush=True)
    return 0


def _chosen(args: argparse.Namespace) -> dict[str, Callable[[Setup], Figures]]:
    suites = _SIMULATED | {"real": lambda setup: real.real(setup, args.data)}
    names = args.suite or ([] if args.recordings else ["raj"])
    if "all" in names:
        names = [*_SIMULATED, "real"] if args.data.is_dir() else list(_SIMULATED)
    chosen = {name: suites[name] for name in names}
    if args.recordings:
        background = Background.load(args.background) if args.background else None
        chosen["recordings"] = lambda setup: folder.recordings(setup, args.recordings, background)
    return chosen
