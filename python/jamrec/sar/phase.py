"""Windows that keep the phase of a complex chip."""

import numpy as np

from .tidying import tidied
from .windows import (
    WINDOW_SIDE,
    amplitude,
    block_mean,
    crop,
    is_oversampled,
    padded,
    target_centre,
    window,
)

# Neighbouring pixels of a focused image share some phase. Made-up phases share none, or all.
_FOCUSED_COHERENCE = 0.08, 0.98
# Of the made-up targets that the phase model learnt from, 95% stand out further than this.
_LEAST_PROMINENCE = 2.4
_CELL_PX, _RIM_CELLS = 4, 3
_RIM = np.ones((WINDOW_SIDE // _CELL_PX,) * 2, bool)
_RIM[_RIM_CELLS:-_RIM_CELLS, _RIM_CELLS:-_RIM_CELLS] = False


def _phasors(pixels: np.ndarray) -> np.ndarray:
    """Each pixel at unit length, or zero where it has no phase."""
    lit = np.isfinite(pixels) & (pixels != 0)
    return np.exp(1j * np.angle(np.where(lit, pixels, 1)), dtype=np.complex64) * lit


def _steps(phasors: np.ndarray) -> np.ndarray:
    """The mean turn from one row to the next, and from one column to the next.

    Every pixel counts alike, so this is the background's and not the target's.
    """
    sums = np.vdot(phasors[:-1], phasors[1:]), np.vdot(phasors[:, :-1], phasors[:, 1:])
    counts = (np.count_nonzero(each[1:] * each[:-1]) or 1 for each in (phasors, phasors.T))
    return np.divide(sums, list(counts))


def phased_window(pixels: np.ndarray) -> np.ndarray:
    """`window`, and for a complex chip its phase too, with the background's band moved to zero.

    It is real where the phase cannot be used: if no SAR could have made it, or the chip is halved.
    """
    square = window(tidied(pixels))
    if pixels.dtype.kind != "c":
        return square
    chip = amplitude(pixels)
    centre = target_centre(chip)
    phasors = _phasors(crop(pixels, centre, WINDOW_SIDE))
    steps = _steps(phasors)
    least, most = _FOCUSED_COHERENCE
    if not least < np.abs(steps).max() < most or is_oversampled(chip, centre):
        return square
    down, across = (
        np.exp(-1j * np.angle(step) * np.arange(length), dtype=np.complex64)
        for step, length in zip(steps, phasors.shape, strict=True)
    )
    return square * padded(phasors * down[:, None] * across)


def stands_out(square: np.ndarray) -> bool:
    """Whether a window's brightest cell is far beyond the ups and downs of its rim."""
    levels = np.log(block_mean(np.abs(square) ** 2, _CELL_PX) + 1e-12)
    usual, high = np.quantile(levels[_RIM], [0.5, 0.9])
    return bool(levels.max() - usual > _LEAST_PROMINENCE * (high - usual))
