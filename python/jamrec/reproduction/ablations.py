"""Table 4 at compact size, and the paper's views against ours. All get the same CPIs and steps."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping

import numpy as np
import torch

from ..evaluation import metrics
from ..evaluation.metrics import Figures
from ..labels import TYPES
from ..model.mdfnet import MDFNet
from ..model.presets import PRESETS, Architecture
from ..simulation import TEST_SEED, VALIDATION_SEED
from ..training import progress
from ..training.jamming_task import JammingTask, predict
from ..training.loop import fit
from ..training.loss import head_logits
from ..training.plan import Plan, Validation
from ..training.recipe import Recipe
from ..training.rows import Fields
from ..training.sources import Simulated
from ..training.supply import Resources, Supply
from ..verdict.vote import majority_vote

_COMPACT = PRESETS["compact"]
_OUR_VIEWS = {
    "without RD": _COMPACT.replace(backbones={"pc_tf": _COMPACT.backbones["pc_tf"]}),
    "without PC-TF": _COMPACT.replace(backbones={"rd": _COMPACT.backbones["rd"]}),
    "without DMFF": _COMPACT.replace(dmff=False),
    "without scalars": _COMPACT.replace(scene_width=0),
    "MDFNet": _COMPACT,
}
_PAPER_VIEWS = {"paper's views": PRESETS["compact-paper-views"]}
_VALIDATION_SHARE = 0.1  # of the number of test CPIs


def ablations(
    recipe: Recipe, examples: int, test_cpis: int, resources: Resources, device: torch.device
) -> dict[str, Figures]:
    results: dict[str, Figures] = {}
    # The larger examples first: if they do not fit, no training is wasted.
    for variants in (_PAPER_VIEWS, _OUR_VIEWS):
        validation_cpis = max(round(_VALIDATION_SHARE * test_cpis), 1)
        plan = Plan(
            architecture=next(iter(variants.values())),
            recipe=recipe,
            training=Simulated("raj", recipe.seed),
            validation={
                "raj": Validation(Simulated("raj", VALIDATION_SEED), validation_cpis),
                "test": Validation(Simulated("raj", TEST_SEED), test_cpis),
            },
            data="simulated: the RAJ benchmark",
            examples=examples,
        )
        results = dict(_trained(variants, plan, resources, device)) | results
    return results


def _trained(
    variants: Mapping[str, Architecture], plan: Plan, resources: Resources, device: torch.device
) -> Iterator[tuple[str, Figures]]:
    with contextlib.closing(Supply(plan, resources, device, made=0)) as supply:
        supply.start()
    test = plan.format.fields(supply.validation.pop("test"))
    for name, architecture in variants.items():
        progress.say(f"training {name}")
        torch.manual_seed(plan.recipe.seed)
        network, batch = MDFNet(architecture), plan.recipe.batch
        supply.pool.visits.zero_()
        task = JammingTask(plan.format, supply.pool, supply.validation, batch, mining=False)
        fit(network, task, plan.recipe, device)
        logits, _ = head_logits(predict(network, plan.format, test.packed, batch, fast=True))
        probabilities = logits.softmax(dim=2).cpu().numpy()
        choices = probabilities.argmax(axis=2)
        if name == "MDFNet":
            yield "without ADF", _figures(test, choices[:, -1])
        yield name, _figures(test, majority_vote(choices, probabilities.max(axis=2)))


def _figures(test: Fields, choices: np.ndarray) -> Figures:
    labels, jnrs_db = (column.cpu().numpy().astype(int) for column in (test.label, test.jnr_db))
    pairs = ((TYPES[label], TYPES[choice]) for label, choice in zip(labels, choices, strict=True))
    matrix = metrics.confusion(pairs, TYPES)
    return {
        "metrics": metrics.five_metrics(matrix),
        "by_jnr_db": metrics.shares(zip(jnrs_db, labels == choices, strict=True)),
        "details": {"metric_intervals": metrics.five_metric_intervals(matrix)},
    }
