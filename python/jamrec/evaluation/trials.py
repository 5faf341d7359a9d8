"""Puts simulated CPIs, one at a time, through the same path as a user's samples."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..labels import TYPES
from ..radar import Radar
from ..recognizer import Recognizer
from ..simulation import TEST_SEED, Example
from ..verdict import Background
from ..verdict.learning import learn_background
from .workers import parallel_map

_CHUNK = 96


@dataclass(frozen=True)
class Setup:
    """`size` is the share of each suite's full number of CPIs."""

    model: str | None = None
    size: float = 1.0
    seed: int = TEST_SEED
    workers: int = 1
    vote: str | None = None
    #: Takes the place of the radars that a suite would draw.
    radar: Radar | None = None

    def count(self, full: int, multiple: int = 1) -> int:
        return max(round(full * self.size / multiple), 1) * multiple

    def recognizer(self, radar: Radar, background: Background | None = None) -> Recognizer:
        # Most radars are met once, so timing FFT plans would cost more than it saves.
        return Recognizer(radar, self.model, "cpu", background, self.vote, plan="estimate")


@dataclass(frozen=True)
class Trial:
    """An example and, where it can only be judged against one, unjammed samples of its scene."""

    example: Example
    unjammed: np.ndarray | None = None


@dataclass(frozen=True)
class Outcome:
    """The truth of an `Example`, and the record that it got."""

    truth: str
    jnr_db: float
    types: frozenset[str]
    presence: frozenset[str]
    tags: dict[str, Any]
    #: The benchmark's twelve-way choice, which is never "none".
    choice: str
    candidate: str
    label: str
    confidence: float
    estimated_jnr_db: float

    @property
    def named(self) -> bool:
        """Whether the candidate is a fair name for the jammer."""
        return self.candidate == self.truth or self.candidate in self.types


#: From a setup and an index to a trial, or to None for an index that is outside the suite.
Source = Callable[[Setup, int], Trial | None]


def run_trials(setup: Setup, source: Source, count: int) -> list[Outcome]:
    """`source` has to be picklable."""
    chunks = [range(first, min(first + _CHUNK, count)) for first in range(0, count, _CHUNK)]
    results = parallel_map(functools.partial(_run_chunk, setup, source), chunks, setup.workers)
    return [outcome for chunk in results for outcome in chunk]


def twelve_way_choice(record: dict[str, Any]) -> str:
    candidate = record["candidate"]
    return candidate if candidate in TYPES else max(TYPES, key=record["scores"].__getitem__)


def _run_chunk(setup: Setup, source: Source, indices: Sequence[int]) -> list[Outcome]:
    return [_outcome(setup, trial) for index in indices if (trial := source(setup, index))]


def _outcome(setup: Setup, trial: Trial) -> Outcome:
    example = trial.example
    background = None if trial.unjammed is None else learn_background(example.radar, trial.unjammed)
    (record,) = setup.recognizer(example.radar, background).process(example.iq)
    return Outcome(
        example.label,
        example.jnr_db,
        example.types,
        example.presence,
        example.tags,
        twelve_way_choice(record),
        record["candidate"],
        record["label"],
        record["confidence"],
        math.nan if record["jnr_db"] is None else record["jnr_db"],
    )
