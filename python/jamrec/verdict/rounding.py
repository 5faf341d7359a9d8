"""Rounded to a few codes, the receiver's own noise has the even envelope of noise FM."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import views
from ..labels import NOISE_TYPES, NONE
from .decision import Decision

_MOST_MISLEADING_CODES = 8
_WHITE_PEAK = 4  # over the median

_CODES = views.LEVELS.index("codes")


def revise(decision: Decision, levels: Sequence[float], spectrum: np.ndarray) -> bool:
    """Withholds a noise label that rounding would explain, and says whether it did."""
    explained = (
        decision.label in NOISE_TYPES
        and levels[_CODES] <= _MOST_MISLEADING_CODES
        and bool(spectrum.max() <= _WHITE_PEAK * np.median(spectrum))
    )
    if explained:
        decision.label, decision.confidence, decision.firm = NONE, 0.5, False
    return explained
