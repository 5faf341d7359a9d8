"""Numbered sets of chip pairs: pair n of a set is the same wherever it is made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ...training.stream import Order, RowStream
from ..chips import pairs
from ..chips.coherent import coherent_pair
from ..chips.corpus import load_sources
from ..chips.sensor import resize
from ..phase import phased_window
from ..windows import WINDOW_SIDE, unit_range, window

MISMATCHES = (0.005, 0.01, 0.02, 0.05, 0.1)
TRAINING_MIX = ("aircraft", "scenes", "mstar", "mstar") + ("synthetic",) * 5

_SPLIT_SEEDS = {"train": 0, "validation": 1, "test": 2, "unseen": 3}


@dataclass(frozen=True)
class PairSet:
    """Pairs take their turn from each of `sensors`, and from each chip of `split` within it."""

    data: Path
    make: Callable[[np.ndarray, np.random.Generator], pairs.Pair]
    sensors: tuple[str, ...]
    split: str
    thumbnails: bool = False
    seed: int = 0
    may_halve: bool = True

    @property
    def shape(self) -> tuple[int, ...]:
        """Windows, then thumbnails if asked for; within each, true then false."""
        return 1 + self.thumbnails, 2, WINDOW_SIDE, WINDOW_SIDE

    @property
    def width(self) -> int:
        return int(np.prod(self.shape))

    def pair(self, index: int) -> pairs.Pair:
        rng = np.random.default_rng([self.seed, _SPLIT_SEEDS[self.split], index])
        turn, place = divmod(index, len(self.sensors))
        if self.sensors[place] == "synthetic":
            return pairs.synthetic_pair(rng, self.make)
        sources = load_sources(self.data, self.sensors[place], self.split)
        return self.make(sources[(turn + place) % len(sources)].pixels, rng)

    def row(self, index: int) -> np.ndarray:
        chips = self.pair(index)
        views = [window(chip, self.may_halve) for chip in chips]
        if self.thumbnails:
            views += [unit_range(resize(chip, (WINDOW_SIDE, WINDOW_SIDE))) for chip in chips]
        return np.ravel(views)

    def per_chip(self, copies: int) -> int:
        """How many pairs use each chip of a one-sensor set `copies` times."""
        return copies * len(load_sources(self.data, self.sensors[0], self.split))


@dataclass(frozen=True)
class CoherentSet:
    """Complex pairs from made-up sensors, with real and imaginary parts in turn along each row."""

    split: str
    seed: int = 0

    shape = 1, 2, WINDOW_SIDE, 2 * WINDOW_SIDE
    width = int(np.prod(shape))

    def row(self, index: int) -> np.ndarray:
        rng = np.random.default_rng([self.seed, _SPLIT_SEEDS[self.split], index])
        while True:
            windows = [phased_window(chip) for chip in coherent_pair(rng)]
            if all(map(np.iscomplexobj, windows)):
                return np.ravel(windows).view(np.float32)


def make_sets(counts: list[tuple[PairSet, int]], workers: int) -> list[np.ndarray]:
    """The first pairs of sets of one shape, each as a half-precision array [count, *shape]."""
    orders = [Order(pair_set.row, range(count)) for pair_set, count in counts]
    with RowStream(orders, counts[0][0].width, workers) as stream:
        return [stream.take(count).reshape(count, *each.shape) for each, count in counts]


def controlled_tests(data: Path, sensor: str, copies: int) -> list[tuple[PairSet, int]]:
    """One set of test chips for each of `MISMATCHES`."""
    sets = [
        PairSet(data, partial(pairs.controlled_pair, mismatch=mismatch), (sensor,), "test", True, n)
        for n, mismatch in enumerate(MISMATCHES)
    ]
    return [(each, each.per_chip(copies)) for each in sets]
