"""jamrec reproduce: the MDFNet paper's tables and plots."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from ..errors import InputError
from ..files import atomic_write, make_folder
from ..model.classifier import WEIGHTS, load_model
from ..model.runtime import pick_device, require_training_extra
from .quantities import whole_number

REPORT_VERSION = 1
_FILES = {
    "recognition": ("recognition.json", "recognition.md", "accuracy.png", "confusion.png"),
    "ablations": ("ablations.json", "ablations.md", "ablations.png"),
}
_CELLS = 12 * 12  # types and JNRs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, count = parser.add_argument, whole_number(1)
    add("-o", "--output", type=Path, default=Path("reproduction"), metavar="DIR")
    add("--overwrite", action="store_true", help="replace earlier results in that folder")
    add("--only", choices=_FILES, help="Tables 2 and 3, or Table 4")
    add("--model", action="append", help="for Tables 2 and 3; repeatable; default: those shipped")
    add("--cpis", type=count, default=400, help="test CPIs per type and JNR (default: 400)")
    add("--examples", type=count, default=57_600, help="to train each ablation on (default: 57600)")
    add("--steps", type=count, default=1500, help="for each ablation (default: 1500)")
    add("--batch", type=whole_number(2), default=256, help="for each ablation (default: 256)")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    add("--workers", type=count, help="processes that simulate (default: one for each core)")
    add("--pool-gb", type=count, help="memory for examples; the defaults need 6")
    add("--no-graphs", action="store_true", help="do not record the step as a CUDA graph")


def run(args: argparse.Namespace) -> int:
    parts = [args.only] if args.only else list(_FILES)
    for path in (args.output / name for part in parts for name in _FILES[part]):
        if path.exists() and not args.overwrite:
            raise InputError(f"{path} exists: choose another folder with -o, or add --overwrite")
    require_training_extra("jamrec reproduce", matplotlib="matplotlib")
    from ..training import team

    args.workers = args.workers or team.cores()
    make_folder(args.output)
    for part in parts:
        report, text, *pictures = {"recognition": _recognition, "ablations": _ablations}[part](args)
        report = {"version": REPORT_VERSION, "cpis_per_type_and_jnr": args.cpis, **report}
        contents = [json.dumps(report).encode(), text.encode(), *pictures]
        for name, content in zip(_FILES[part], contents, strict=True):
            with atomic_write(args.output / name) as file:
                file.write(content)
        print(text, flush=True)
    return 0


def _recognition(args: argparse.Namespace) -> tuple:
    from ..evaluation.benchmark import CPIS_PER_TYPE_AND_JNR
    from ..evaluation.trials import Setup
    from ..reproduction import plots, published, recognition, tables

    shipped = [name for name in ("default", "paper") if (WEIGHTS / f"{name}.jamrec").exists()]
    names, device = args.model or shipped, pick_device(args.device)
    for name in names:
        load_model(name)
    size = args.cpis / CPIS_PER_TYPE_AND_JNR
    models = {
        name: recognition.measure(Setup(name, size, workers=args.workers), device) for name in names
    }
    report = {"models": models, "published": published.TABLE_2 | published.TABLE_3}
    text = f"{tables.recognition(models)}\n{tables.cost(models)}"
    return report, text, plots.accuracy(models), plots.confusion(models)


def _ablations(args: argparse.Namespace) -> tuple:
    from ..reproduction import plots, published, tables
    from ..reproduction.ablations import ablations
    from ..training import team
    from ..training.recipe import Recipe
    from ..training.supply import Resources

    recipe = Recipe(
        batch=args.batch,
        learning_rate=2e-3,
        weight_decay=0.1,
        steps=args.steps,
        validations=4,
        half_on_cpu=True,
        graphs=not args.no_graphs,
    )
    resources = Resources(args.workers, args.pool_gb and args.pool_gb * 10**9)
    with team.joined(args.device) as device:
        variants = ablations(recipe, args.examples, args.cpis * _CELLS, resources, device)
    budget = {"examples": args.examples, **recipe.settings()}
    report = {"budget": budget, "variants": variants, "published": published.TABLE_4}
    return report, tables.ablations(variants), plots.ablations(variants)
