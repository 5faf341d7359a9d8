"""What a `cpi` record's `flags` can hold, and the ones that follow from the input alone."""

from __future__ import annotations

from collections.abc import Sequence

from .. import views

NON_FINITE = "non_finite"
CLIPPED = "clipped"
COARSE = "coarse"
SILENT = "silent"
OUTSIDE_MODEL = "outside_model"
NEEDS_BACKGROUND = "needs_background"
NEEDS_HISTORY = "needs_history"
ABOVE_BACKGROUND = "above_background"
WITHIN_BACKGROUND = "within_background"
BELOW_BACKGROUND = "below_background"

# Noise alone puts a few samples on the largest code of a well-driven converter.
MIN_CLIPPED_FRACTION = 1e-3

# With so few codes in use, the largest is common although nothing clips.
MOST_COARSE_CODES = 12
# A saturated converter uses few codes too, but they lie at ±1, or ±1/16 for 12 bits in 16.
WIDEST_COARSE_SPAN = 0.1

_NON_FINITE, _CLIPPED, _POWER, _CODES, _SPAN = map(
    views.LEVELS.index, ("non_finite", "clipped", "power", "codes", "span")
)


def input_flags(levels: Sequence[float]) -> list[str]:
    """From one CPI's `levels`, as the front end measured them."""
    flags = []
    if levels[_NON_FINITE]:
        flags.append(NON_FINITE)
    if not levels[_POWER] > 0:
        flags.append(SILENT)
    elif levels[_CODES] <= MOST_COARSE_CODES and levels[_SPAN] < WIDEST_COARSE_SPAN:
        flags.append(COARSE)
    elif levels[_CLIPPED] >= MIN_CLIPPED_FRACTION:
        flags.append(CLIPPED)
    return flags
