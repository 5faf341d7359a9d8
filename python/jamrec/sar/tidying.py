"""Undoes what is done to a picture for showing it: frames, and enlarging by repeating pixels."""

from itertools import pairwise

import numpy as np

from .windows import MIN_CHIP_SIDE

_JPEG_WHITE = 200  # with its ripples
_MOST_NEW_ROWS = 0.8
_PROBE_PX = 8


def tidied(chip: np.ndarray) -> np.ndarray:
    """A frame would be taken for the target, and repeated pixels hide the speckle."""
    if chip.dtype.kind == "c":
        return chip
    chip = _unframed(_unframed(chip).T).T
    return _unrepeated(_unrepeated(chip).T).T


def repeats_rows(chip: np.ndarray) -> bool:
    """A quick look at the middle, where flat rows do not count."""
    top, left = ((length - _PROBE_PX) // 2 for length in chip.shape)
    rows = chip[top : top + _PROBE_PX, left : left + _PROBE_PX].tolist()
    alike = (top + n for n, (one, other) in enumerate(pairwise(rows)) if one == other)
    return any(
        (chip[row] == chip[row + 1]).all() and chip[row].min() < chip[row].max() for row in alike
    )


def _unframed(chip: np.ndarray) -> np.ndarray:
    """Without the flat rows at either end, unless they are black, which the networks know."""
    ends = chip[:: len(chip) - 1, :_PROBE_PX].tolist()
    if not any(min(end) == max(end) or min(end) >= _JPEG_WHITE for end in ends):
        return chip
    least = chip.min(axis=1)
    flat = (least == chip.max(axis=1)) | ((least >= _JPEG_WHITE) & (chip.dtype == np.uint8))
    inside = np.flatnonzero(~(flat & (least > least.min())))
    return chip[inside[0] : inside[-1] + 1] if len(inside) >= MIN_CHIP_SIDE else chip


def _unrepeated(chip: np.ndarray) -> np.ndarray:
    if not repeats_rows(chip):
        return chip
    new = np.r_[True, (chip[1:] != chip[:-1]).any(axis=1)]
    return chip[new] if MIN_CHIP_SIDE <= new.sum() < _MOST_NEW_ROWS * len(chip) else chip
