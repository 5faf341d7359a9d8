"""Daubechies filters, from their definition."""

from math import comb

import numpy as np


def daubechies(order: int) -> np.ndarray:
    """The low-pass analysis filter with `order` vanishing moments: 2 × `order` taps."""
    halves = np.roots([comb(order - 1 + k, k) for k in reversed(range(order))])
    # Each root y gives a pair z, 1/z through y = (2 - z - 1/z) / 4; the inner one is kept.
    inner = [min(np.roots([1, 4 * y - 2, 1]), key=abs) for y in halves]
    taps = np.poly([-1] * order + inner).real[::-1]
    return taps * np.sqrt(2) / taps.sum()
