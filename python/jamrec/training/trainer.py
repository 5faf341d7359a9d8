"""Carries out a plan, from the first example to the model file's contents."""

from __future__ import annotations

import contextlib
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .. import __version__
from ..labels import TYPES
from ..model import export, validity
from ..model.classifier import KIND
from ..model.file import ModelFile
from ..model.mdfnet import MDFNet
from ..verdict import calibration
from . import checkpoint as checkpoints
from . import team
from .growing import started_from
from .jamming_task import JammingTask, predict
from .loop import Outcome, fit
from .plan import Plan
from .rows import Fields
from .sources import fingerprint
from .supply import Resources, Supply

_COUNTS = ("made", "skipped")
# A GPU outruns its workers, and would learn the few examples that it has by heart.
_MOST_PASSES = 8


class _PlannedTask(JammingTask):
    def __init__(self, plan: Plan, supply: Supply) -> None:
        examples = plan.format, supply.pool, supply.validation
        super().__init__(*examples, plan.recipe.batch, plan.mining, plan.augment)
        self._supply = supply


class _EndlessTask(_PlannedTask):
    """Its pool takes in new examples all along, and a resumed run goes on to newer ones."""

    _drawn = 0

    def batch(self, size: int) -> tuple[Tensor, ...]:
        self._review()
        self._drawn += size
        self._supply.top_up(least=self._drawn // _MOST_PASSES)
        return super().batch(size)

    def state(self) -> dict[str, Tensor]:
        return {name: torch.tensor(getattr(self._supply, name)) for name in _COUNTS}

    def restore(self, state: dict[str, Tensor]) -> None:
        """`train` has given the counts to the supply already."""


def train(
    plan: Plan, resources: Resources, device: torch.device, checkpoint: Path, command: str
) -> tuple[ModelFile, Outcome] | None:
    """None on all but the first of several processes. An unfinished run gives its best so far."""
    identity, state = _identity(plan), {}
    if checkpoint.exists():
        state = checkpoints.load(checkpoint, {**identity, **plan.recipe.settings()}).parts["task"]
    counts = [int(state.get(name, 0)) for name in _COUNTS]
    with contextlib.closing(Supply(plan, resources, device, *counts)) as supply:
        torch.manual_seed(plan.recipe.seed)
        network = MDFNet(plan.architecture, len(plan.classes))
        if plan.start is not None:
            network = started_from(plan.start, plan.classes)
        supply.start()
        task = (_PlannedTask if plan.examples else _EndlessTask)(plan, supply)
        torch.backends.cudnn.benchmark = True
        outcome = fit(network, task, plan.recipe, device, checkpoint, identity)
        torch.backends.cudnn.benchmark = False
    if team.rank() != 0:
        return None
    run = {
        "command": command,
        "version": __version__,
        "data": plan.data,
        "examples": supply.made - supply.skipped,
        "recipe": plan.recipe.settings(),
        "augment": plan.augment,
        "hardware": torch.cuda.get_device_name() if device.type == "cuda" else platform.machine(),
        "processes": team.size(),
        **vars(outcome),
    }
    return describe(network, plan, supply.validation, run), outcome


def describe(
    network: MDFNet, plan: Plan, validation: Mapping[str, Tensor], run: dict[str, Any]
) -> ModelFile:
    """Packs a network with its history, and with a calibration fitted to the stored weights."""
    sets = [rows for name, rows in validation.items() if name not in plan.uncalibrated]
    truth = plan.format.fields(torch.cat(sets))
    facts = np.exp2(truth.log2_radar.float().cpu().numpy())
    earlier = plan.start.description if plan.start else {}
    description = {
        "kind": KIND,
        "classes": list(plan.classes),
        "views": plan.architecture.views,
        "views_version": network.layout.version,
        "input_size": network.layout.network_size,
        "architecture": plan.architecture.to_dict(),
        "radars": validity.ranges(facts),
        "without_jnr": _without_jnr(plan, truth, earlier),
        "training": [*earlier.get("training", []), run],
    }
    model = export.pack(network, plan.format.inputs(truth.packed[:2]), description)
    if run["best_step"] == 0 and earlier.get("classes") == description["classes"]:
        model.description["calibration"] = earlier["calibration"]
        return model
    export.restore(network, model)
    outputs = predict(network, plan.format, truth.packed, plan.recipe.batch).cpu().numpy()
    types, presence = truth.types.cpu().numpy() > 0, truth.presence.cpu().numpy() > 0
    pulses = facts[:, list(validity.FACTS).index("pulses")].round()
    model.description["calibration"] = calibration.fit(
        outputs, types, presence, plan.classes, pulses
    )
    return model


def _without_jnr(plan: Plan, truth: Fields, earlier: Mapping[str, Any]) -> list[str]:
    """The user's classes whose annotations have never given a strength to learn."""
    known = set(earlier.get("classes", TYPES)) - set(earlier.get("without_jnr", ()))
    measured = truth.label[truth.jnr_db.isfinite()].unique().tolist()
    return [name for i, name in enumerate(plan.classes) if name not in known and i not in measured]


def _identity(plan: Plan) -> dict[str, Any]:
    return {
        "network": fingerprint((plan.architecture, plan.classes, plan.format.input_size)),
        "data": fingerprint((plan.training, plan.examples)),
        "validation": fingerprint(dict(plan.validation)),
        "init": plan.start and fingerprint(plan.start.weights),
        "augment": plan.augment or None,
    }
