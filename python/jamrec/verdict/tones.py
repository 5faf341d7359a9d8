"""Steady tones, which the front end measures and notches out before the network sees them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .. import views
from ..labels import NONE, UNKNOWN
from .decision import Decision

# Together, a receiver's own spurs stay under this, over its floor.
STRONGEST_SPURS_DB = 22.0
# A strong return brings spurs with it, but far under its own power.
_LEAST_SHARE = 0.1
_CONFIDENCE = 0.9

_POWER, _FLOOR, _TONES = map(views.LEVELS.index, ("power", "floor", "tones"))


def revise(decision: Decision, levels: Sequence[float]) -> None:
    """Makes a `none` `unknown` where tones are too strong to be spurs."""
    tones, floor = levels[_TONES], levels[_FLOOR]
    if decision.label == NONE and floor > 0 and tones > _LEAST_SHARE * levels[_POWER]:
        over_db = 10 * math.log10(tones / floor)
        if over_db > STRONGEST_SPURS_DB:
            decision.label, decision.confidence = UNKNOWN, _CONFIDENCE
            decision.firm, decision.jnr_db = True, over_db
