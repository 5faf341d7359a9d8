"""train a screening model"""

import argparse
from pathlib import Path

from ...files import check_writable
from ...model.runtime import pick_device, require_training_extra
from ..quantities import positive, whole_number
from .options import add_bench_arguments, add_overwrite_argument, workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, default=Path("sar.jamrec"), help="default: %(default)s")
    add_overwrite_argument(parser)
    add("--minutes", type=positive, default=10.0, help="default: %(default)s")
    add(
        "--without",
        nargs="+",
        default=[],
        choices=["aircraft", "scenes", "mstar"],
        help="leave these measured chips out; without all three, no data is needed",
    )
    add("--phase", action="store_true", help="the model for complex images, which needs no data")
    add("--init", type=Path, metavar="MODEL", help="go on from this model's weights")
    add("--seed", type=whole_number(0), default=0)
    add_bench_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_writable(args.output, args.overwrite)
    require_training_extra("training")
    import torch

    from ...model.file import load, save
    from ...sar.experiments.task import Bench
    from ...sar.experiments.training import train_amplitude_model, train_phase_model
    from ...sar.screener import MODEL_KIND
    from ...training.recipe import Recipe

    start = args.init and load(args.init, MODEL_KIND)
    device = torch.device(pick_device(args.device))
    batch = 512 if device.type == "cuda" else 64
    recipe = Recipe(
        batch=batch,
        learning_rate=2e-3,
        muon=True,
        minutes=args.minutes,
        seed=args.seed,
        half_on_cpu=True,
    )
    bench = Bench(args.data, device, workers(args), effort=min(args.minutes, 1))
    if args.phase:
        save(args.output, train_phase_model(bench, recipe, start))
    else:
        save(args.output, train_amplitude_model(bench, recipe, args.without, start))
    print(f"wrote {args.output}: use it with `jamrec sar screen --model`")
    return 0
