"""What to train on, and how: one plan for each kind of run."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

from ..labels import TYPES
from ..model.file import ModelFile
from ..model.presets import PRESETS, Architecture
from ..radar import Radar
from ..simulation import VALIDATION_SEED
from .recipe import Recipe
from .rows import RowFormat, Source
from .sources import Simulated

# The false-alarm thresholds are set in the tail of the clean CPIs, so they get the most. The rest
# keep the proportions of training, for which `confidence` is to hold.
_VALIDATION_SHARES = {
    "raj": 0.12,
    "scaled": 0.055,
    "busy": 0.26,
    "clean": 0.35,
    "interference": 0.03,
    "double": 0.02,
    "short": 0.075,
    "short-clean": 0.09,
}
_PAPER_EXAMPLES = 115_200
_PAPER_EPOCHS = 100
_PAPER_BATCH = 64
_RAJ_CPI_SAMPLES = 256_000


class Validation(NamedTuple):
    source: Source
    size: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class Plan:
    architecture: Architecture
    recipe: Recipe
    training: Source
    validation: Mapping[str, Validation]
    data: str  # in words, for the model's description
    classes: tuple[str, ...] = TYPES
    examples: int | None = None  # made before training starts; None keeps making new ones
    mining: bool = True
    augment: float = 0.0  # the share of each batch
    uncalibrated: tuple[str, ...] = ()  # validation sets that only choose among the weights
    start: ModelFile | None = None

    @property
    def format(self) -> RowFormat:
        return RowFormat(self.architecture.views, self.classes)

    def replace(self, **changes: object) -> Plan:
        return dataclasses.replace(self, **changes)  # type: ignore[arg-type]


def mixes(count: int, radar: Radar | None = None) -> dict[str, Validation]:
    """Validation sets of `count` examples in all. Some mixes bring radars of their own."""
    return {
        mix: Validation(Simulated(mix, VALIDATION_SEED, radar), max(round(share * count), 1))
        for mix, share in _VALIDATION_SHARES.items()
        if radar is None or mix not in ("raj", "short", "short-clean")
    }


def general(architecture: Architecture, seed: int, on_gpu: bool) -> Plan:
    """For any radar, on every kind of scene, and mostly on those that models get wrong."""
    batch, learning_rate, validation = (1024, 3e-3, 25_000) if on_gpu else (256, 2e-3, 5_000)
    return Plan(
        architecture=architecture,
        recipe=Recipe(
            batch=batch,
            learning_rate=learning_rate,
            weight_decay=0.1,
            muon=True,
            minutes=10,
            seed=seed,
        ),
        training=Simulated("hard", seed),
        validation={
            **mixes(validation),
            "hard": Validation(Simulated("hard", VALIDATION_SEED), validation),
        },
        uncalibrated=("hard",),
        augment=0.5 if architecture.views == "cpi" else 0,
        data="simulated: many radars and scenes",
    )


def further(start: ModelFile, seed: int, on_gpu: bool) -> Plan:
    """Goes on from a trained model."""
    architecture = Architecture.from_dict(start.description["architecture"])
    classes = tuple(start.description["classes"])
    return general(architecture, seed, on_gpu).replace(classes=classes, start=start)


def paper(seed: int) -> Plan:
    """Sections 5.1 and 5.2 of the paper: plain Adam for 100 epochs on the RAJ benchmark."""
    steps = _PAPER_EPOCHS * _PAPER_EXAMPLES // _PAPER_BATCH
    return Plan(
        architecture=PRESETS["paper"],
        recipe=Recipe(
            batch=_PAPER_BATCH, learning_rate=1e-3, weight_decay=0, steps=steps, seed=seed
        ),
        training=Simulated("raj", seed),
        validation={"raj": Validation(Simulated("raj", VALIDATION_SEED), 2880)},
        data="simulated: the RAJ benchmark",
        examples=_PAPER_EXAMPLES,
        mining=False,
    )


def specialised(start: ModelFile, radar: Radar, seed: int) -> Plan:
    """Fine-tunes for one radar, in ten minutes on two cores with validation included."""
    slowness = max(radar.cpi_samples / _RAJ_CPI_SAMPLES, 1)
    return Plan(
        architecture=Architecture.from_dict(start.description["architecture"]),
        recipe=Recipe(
            batch=256,
            learning_rate=3e-4,
            weight_decay=0.01,
            minutes=8,
            seed=seed,
            validations=4,
            frozen_norms=True,
        ),
        training=Simulated("train", seed, radar),
        validation=mixes(round(8_000 / slowness), radar),
        data="simulated: one radar in many scenes",
        classes=tuple(start.description["classes"]),
        start=start,
    )
