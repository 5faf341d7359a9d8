"""Fixed reflectors, such as masts or moored ships, which look like dense false targets."""

from __future__ import annotations

import numpy as np

from ..labels import COMPARABLE_DB, DENSE_COPIES
from ..radar import Radar

# Peaks of clutter and of noise stand less far over their surroundings.
POINT_CONTRAST_DB = 18.0


def are_fixed(returns: np.ndarray, radar: Radar) -> np.ndarray:
    """Which returns are points within a bin of zero Doppler."""
    return (np.abs(returns[..., 1]) * radar.pulses < 1) & (returns[..., 2] > POINT_CONTRAST_DB)


def only_the_known(returns: np.ndarray, radar: Radar, known: int) -> bool:
    """Whether `known` fixed reflectors are all that could pass for dense false targets in a CPI."""
    fixed = are_fixed(returns, radar)
    levels_db = returns[fixed, 3]  # strongest first
    alike = levels_db[: 1 - DENSE_COPIES] - levels_db[DENSE_COPIES - 1 :] < COMPARABLE_DB
    if known < DENSE_COPIES or len(levels_db) >= known + DENSE_COPIES - 1 or not alike.any():
        return False
    # Of weak copies, not all are detected.
    dopplers = returns[(returns[:, 2] > 0) & ~fixed, 1]
    bins_apart = np.abs((dopplers[:, None] - dopplers + 0.5) % 1 - 0.5) * radar.pulses
    return np.count_nonzero(bins_apart < 0.5) == len(dopplers)
