"""Fixed reflectors, such as masts or a wind farm, which look like dense false targets."""

from __future__ import annotations

import numpy as np

from ..labels import DENSE_COPIES
from ..radar import Radar

# Peaks of clutter and of noise stand less far over their surroundings.
POINT_CONTRAST_DB = 18.0


def are_fixed(returns: np.ndarray, radar: Radar) -> np.ndarray:
    """Which returns are points within a bin of zero Doppler."""
    return (np.abs(returns[..., 1]) * radar.pulses < 1) & (returns[..., 2] > POINT_CONTRAST_DB)


def only_the_known(returns: np.ndarray, radar: Radar, known: int) -> bool:
    """Whether `known` fixed reflectors are all that could pass for dense false targets in a CPI."""
    fixed = returns[are_fixed(returns, radar), 0]
    if known < DENSE_COPIES or len(fixed) >= known + DENSE_COPIES - 1:
        return False
    # A rotor's lines lie at the range of its tower.
    cells_off = (
        np.abs(returns[:, [0]] - fixed).min(axis=1, initial=np.inf) * radar.bandwidth / radar.rate
    )
    dopplers = returns[(returns[:, 2] > 0) & (cells_off > 2), 1]
    bins_apart = np.abs((dopplers[:, None] - dopplers + 0.5) % 1 - 0.5) * radar.pulses
    return not (np.count_nonzero(bins_apart < 0.5, axis=1) >= DENSE_COPIES).any()
