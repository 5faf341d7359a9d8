"""The levels by which a CPI is compared with a background."""

from __future__ import annotations

import math

import numpy as np

from .. import views
from ..radar import Radar
from .background import BANDS, LEVEL_COUNT, SPECTRUM_BANDS

_POWERS = [views.LEVELS.index(name) for name in ("floor", "diffuse", "power")]
_TINY = 1e-37


def levels_db(items: np.ndarray, layout: views.Layout) -> np.ndarray:
    """(batch, LEVEL_COUNT), laid out as `background` says. None depends on range."""
    count = len(items)
    levels = np.empty((count, LEVEL_COUNT))
    levels[:, : SPECTRUM_BANDS.start] = layout.field(items, "levels")[:, _POWERS]
    first = SPECTRUM_BANDS.start
    for name in ("spectrum", "doppler_profile"):
        bands = layout.field(items, name).reshape(count, BANDS, -1)
        levels[:, first : first + BANDS] = np.add.reduce(bands, axis=2) / bands.shape[2]
        first += BANDS
    return 10 * np.log10(np.fmax(levels, _TINY))


def noise_spread_db(radar: Radar) -> float:
    """How far the floor of pure noise scatters from CPI to CPI; a robust estimate wastes half."""
    independent_samples = radar.cpi_samples * radar.bandwidth / radar.rate
    return 2 * 10 / math.log(10) / math.sqrt(independent_samples)
