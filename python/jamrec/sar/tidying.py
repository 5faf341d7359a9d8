"""Undoes what is done to a picture for showing it: frames, and enlarging by repeating pixels."""

import numpy as np

from .windows import MIN_CHIP_SIDE

# A frame is this far up the chip's range. JPEG leaves ripples in it, but speckle is far rougher.
_FRAME_LEVEL, _FRAME_RIPPLE = 0.2, 0.15
_MOST_NEW_ROWS = 0.8
_PROBED_ROWS = 8


def tidied(chip: np.ndarray) -> np.ndarray:
    """A frame would be taken for the target, and repeated pixels hide the speckle."""
    if chip.dtype.kind == "c":
        return chip
    least, most = float(chip.min()), float(chip.max())
    chip = _unframed(_unframed(chip, least, most).T, least, most).T
    return _unrepeated(_unrepeated(chip).T).T


def repeats_rows(chip: np.ndarray) -> bool:
    """A quick look at the middle, where flat rows do not count."""
    middle = chip[(len(chip) - _PROBED_ROWS) // 2 :][:_PROBED_ROWS]
    return any(np.ptp(row) for row in middle[1:][(middle[1:] == middle[:-1]).all(axis=1)])


def _unframed(chip: np.ndarray, least: float, most: float) -> np.ndarray:
    """Without the flat, bright rows at either end. The networks know black ones."""
    bright = least + _FRAME_LEVEL * (most - least)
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
