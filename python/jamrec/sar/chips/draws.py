"""Random draws that the chip makers share."""

import math
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

Option = TypeVar("Option")


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def pick(rng: np.random.Generator, weights: Mapping[Option, float]) -> Option:
    """One key of `weights`, with a chance in proportion to its value."""
    edges = np.cumsum(list(weights.values()))
    return list(weights)[edges.searchsorted(rng.random() * edges[-1])]


def complex_noise(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Circular Gaussian noise of unit power."""
    parts = rng.standard_normal((*shape, 2), np.float32) * np.float32(0.5**0.5)
    return parts.view(np.complex64)[..., 0]


def phasor(angle: np.ndarray) -> np.ndarray:
    """In single precision, where sine and cosine are far faster than a complex exponential."""
    angle = angle.astype(np.float32, copy=False)
    return np.cos(angle) + np.complex64(1j) * np.sin(angle)


def random_phase(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return phasor(rng.random(shape, np.float32) * np.float32(2 * np.pi))
