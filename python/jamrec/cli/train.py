"""jamrec train: a new model, or one specialised to a radar or to recordings."""

from __future__ import annotations

import argparse
import dataclasses
import math
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..model.presets import PRESETS
from ..model.runtime import require_training_extra
from .options import add_radar_argument
from .quantities import non_negative, positive, whole_number

if TYPE_CHECKING:
    from ..training.plan import Plan

_DEFAULT_EXAMPLES = 50_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = whole_number(1)
    add = parser.add_argument
    add("-o", "--output", type=Path, default=Path("model.jamrec"), help="default: %(default)s")
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add("--preset", choices=PRESETS, help="train this network from nothing; default: compact")
    add("--init", metavar="MODEL", help="go on from this model")
    add_radar_argument(parser, required=False)
    add("--recordings", type=Path, metavar="DIR", help="fine-tune on annotated SigMF")

    add = parser.add_argument_group("length and optimiser (the defaults suit the run)").add_argument
    add("--minutes", type=positive, help="train for this long, on ever new examples")
    add("--steps", type=count, help="train this many steps on fixed examples: reproducible")
    add("--examples", type=count, help="make this many examples first, and no more")
    add("--slice-minutes", type=positive, help="pause after this long; the same command goes on")
    add("--validation", type=count, metavar="COUNT", help="simulated validation examples")
    add("--batch", type=whole_number(2), help="examples per step, for each process")
    add("--learning-rate", type=positive)
    add("--weight-decay", type=non_negative)
    add("--augment", type=non_negative, metavar="SHARE", help="of examples to distort, 0 to 1")
    add("--seed", type=whole_number(0), help="default: 0, or one more than the starting model's")

    add = parser.add_argument_group("machine").add_argument
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    add("--workers", type=count, help="processes that make examples")
    add("--pool-gb", type=positive, help="memory for examples; the default suits the machine")
    add("--cache", type=Path, metavar="DIR", help="keep the examples here, for later runs")
    add("--no-graphs", action="store_true", help="do not record the step as a CUDA graph")


def run(args: argparse.Namespace) -> int:
    checkpoint = args.output.with_name(args.output.name + ".checkpoint")
    _check_output(args, checkpoint)
    require_training_extra("training")
    import torch

    from ..model import file
    from ..training import progress, supply, team, trainer

    with team.joined(args.device) as device:
        on_gpu = device.type == "cuda"
        plan = _adjusted(_plan(args, on_gpu), args)
        # Never every core: one thread that waits for its turn holds up all the others.
        threads = 1 if on_gpu else max(team.cores() // 2, 1)
        workers = team.cores() if plan.examples else max(team.cores() - threads, 1)
        if "OMP_NUM_THREADS" not in os.environ:
            torch.set_num_threads(threads)
        pool_bytes = args.pool_gb and int(args.pool_gb * 1e9)
        resources = supply.Resources(args.workers or workers, pool_bytes, args.cache)
        command = shlex.join(["jamrec", *sys.argv[1:]])
        result = trainer.train(plan, resources, device, checkpoint, command)
    if result is None:
        return 0
    model, outcome = result
    file.save(args.output, model)
    if not outcome.finished:
        progress.say(f"paused, with the best so far in {args.output}: the same command goes on")
        return 0
    checkpoint.unlink()
    if plan.start is not None and outcome.best_step == 0:
        progress.say("training did not improve on validation, so the starting weights are kept")
    progress.say(f"wrote {args.output}: use it with --model")
    return 0


def _check_output(args: argparse.Namespace, checkpoint: Path) -> None:
    """Now, and not when the training has been paid for."""
    folder = args.output.parent
    if args.output.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {args.output}: give -o a file in a writable folder")
    if args.slice_minutes and args.init and Path(args.init).resolve() == args.output.resolve():
        raise InputError("a pause would replace --init, which resuming needs: give -o another name")
    if args.output.exists() and not (args.overwrite or checkpoint.exists()):
        raise InputError(f"{args.output} exists: choose another with -o, or add --overwrite")


def _plan(args: argparse.Namespace, on_gpu: bool) -> Plan:
    from ..model.classifier import load_model
    from ..radar import Radar
    from ..simulation import VALIDATION_SEED
    from ..training import plan as plans

    tuning = args.radar or args.recordings
    if args.preset and (args.init or tuning):
        raise InputError("--preset trains from nothing: drop it, or --init, --radar, --recordings")
    start = load_model(args.init) if args.init or tuning else None
    history = start.description["training"] if start else []
    seed = args.seed
    if seed is None:
        seed = history[-1]["recipe"]["seed"] + 1 if history else 0
    if seed >= VALIDATION_SEED:
        raise InputError(f"--seed must be 0 to {VALIDATION_SEED - 1}: the rest are for testing")
    if start is None:
        preset = args.preset or "compact"
        return (
            plans.paper(seed) if preset == "paper" else plans.general(PRESETS[preset], seed, on_gpu)
        )
    if not tuning:
        return plans.further(start, seed, on_gpu)
    if args.recordings:
        from ..training.fine_tuning import fine_tuning

        radar = Radar.load(args.radar) if args.radar else None
        return fine_tuning(start, radar, args.recordings, seed)
    return plans.specialised(start, Radar.load(args.radar), seed)


def _adjusted(plan: Plan, args: argparse.Namespace) -> Plan:
    from ..training.plan import Validation

    names = ("batch", "learning_rate", "weight_decay", "slice_minutes")
    changes = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if args.steps or args.minutes:
        changes |= {"steps": args.steps, "minutes": args.minutes}
    recipe = dataclasses.replace(
        plan.recipe, half_on_cpu=True, graphs=not args.no_graphs, **changes
    )
    examples = args.examples or plan.examples
    if args.steps and not examples:
        examples = min(args.steps * recipe.batch, _DEFAULT_EXAMPLES)
    validation = plan.validation
    if args.validation:
        scale = args.validation / sum(count for _, count in validation.values())
        validation = {
            name: Validation(source, math.ceil(count * scale))
            for name, (source, count) in validation.items()
        }
    augment = plan.augment if args.augment is None else args.augment
    if augment > 1 or (augment and plan.architecture.views != "cpi"):
        raise InputError("--augment is a share from 0 to 1, and the paper's views take none")
    return plan.replace(recipe=recipe, examples=examples, validation=validation, augment=augment)
