"""Undoes what is done to a picture for showing it: frames, and enlarging by repeating pixels."""

from itertools import pairwise

import numpy as np

from .windows import MIN_CHIP_SIDE

# A frame is this far up the chip's range. JPEG leaves ripples in it, but speckle is far rougher.
_FRAME_LEVEL, _FRAME_RIPPLE = 0.2, 0.15
_MOST_NEW_ROWS = 0.8
_PROBE_PX = 8


def tidied(chip: np.ndarray) -> np.ndarray:
    """A frame would be taken for the target, and repeated pixels hide the speckle."""
    if chip.dtype.kind == "c":
        return chip
    least = float(chip.min())
    bright = least + _FRAME_LEVEL * (float(chip.max()) - least)
    if max(chip[0, 0], chip[-1, -1]) > bright:
        chip = _unframed(_unframed(chip, least, bright).T, least, bright).T
    return _unrepeated(_unrepeated(chip).T).T


def repeats_rows(chip: np.ndarray) -> bool:
    """A quick look at the middle, where flat rows do not count."""
    top, left = ((length - _PROBE_PX) // 2 for length in chip.shape)
    rows = chip[top : top + _PROBE_PX, left : left + _PROBE_PX].tolist()
    alike = (top + n for n, (one, other) in enumerate(pairwise(rows)) if one == other)
    return any((chip[row] == chip[row + 1]).all() and np.ptp(chip[row]) for row in alike)


def _unframed(chip: np.ndarray, least: float, bright: float) -> np.ndarray:
    """Without the flat, bright rows at either end. The networks know black ones."""
    if not max(chip[0].min(), chip[-1].min()) > bright:
        return chip
    low, high = np.quantile(chip, [0.1, 0.9], axis=1)
    rough = np.flatnonzero((low < bright) | (high - low > _FRAME_RIPPLE * (low - least)))
    return chip[rough[0] : rough[-1] + 1] if len(rough) >= MIN_CHIP_SIDE else chip


def _unrepeated(chip: np.ndarray) -> np.ndarray:
    if not repeats_rows(chip):
        return chip
    new = np.r_[True, (chip[1:] != chip[:-1]).any(axis=1)]
    return chip[new] if MIN_CHIP_SIDE <= new.sum() < _MOST_NEW_ROWS * len(chip) else chip
