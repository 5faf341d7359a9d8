"""Shorthand for the draws that NumPy's generator lacks, or makes slowly for one value."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

Rng = np.random.Generator
Item = TypeVar("Item")


def chance(rng: Rng, probability: float) -> bool:
    return rng.random() < probability


def whole(rng: Rng, low: int, high: int) -> int:
    """A whole number from `low` to `high`, both included."""
    return low + int(rng.random() * (high - low + 1))


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def either_sign(rng: Rng) -> int:
    return 1 if chance(rng, 0.5) else -1


def pick(rng: Rng, items: Sequence[Item]) -> Item:
    return items[whole(rng, 0, len(items) - 1)]


def weighted(rng: Rng, weights: Mapping[Item, float]) -> Item:
    """A key, in proportion to its value."""
    left = rng.random() * sum(weights.values())
    for item, weight in weights.items():
        left -= weight
        if left < 0:
            return item
    return item


def within(rng: Rng, ranges: Mapping[tuple[float, float], float]) -> float:
    """A uniform draw from one of several weighted ranges."""
    return rng.uniform(*weighted(rng, ranges))


def any_phase(rng: Rng) -> complex:
    angle = math.tau * rng.random()
    return complex(math.cos(angle), math.sin(angle))


def from_db(level_db: float) -> float:
    return 10 ** (level_db / 10)


def to_db(power: float) -> float:
    return 10 * math.log10(max(power, 1e-30))
