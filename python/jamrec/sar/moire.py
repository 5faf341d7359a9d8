"""Finds and removes the moiré that geocoding leaves, which the network takes for forgery.

Rotating by the nearest pixel or bilinearly makes the speckle sharp and blurred by turns, in a
slanted lattice, and folds energy into the corners of its spectrum.
"""

import numpy as np
from scipy import fft, ndimage

from .windows import WINDOW_SIDE, unit_range

# Of a line in the spectrum over its surroundings. Plain speckle stays under this.
_LEAST_LINE = 9.5
_PADDED = 2 * WINDOW_SIDE
_SLOWEST, _LINE_WIDTH = 0.08, 0.012  # cycles a pixel, as are the next
_PASSED, _STOPPED = 0.3, 0.5
_JPEG_BLOCK = 8


def _slanted() -> np.ndarray:
    """The frequencies at which neither resizing nor JPEG's blocks put a line."""
    down, across = fft.fftfreq(_PADDED)[:, None], fft.rfftfreq(_PADDED)
    on_axis = np.minimum(abs(down), across) < _LINE_WIDTH
    off = (abs(f - np.rint(f * _JPEG_BLOCK) / _JPEG_BLOCK) for f in (down, across))
    return ~on_axis & (np.maximum(*off) > _LINE_WIDTH) & (np.hypot(down, across) > _SLOWEST)


def _disc() -> np.ndarray:
    frequency = np.arange(WINDOW_SIDE) / (2 * WINDOW_SIDE)  # of the DCT's terms
    inside = (_STOPPED - np.hypot(frequency[:, None], frequency)) / (_STOPPED - _PASSED)
    return np.sin(np.pi / 2 * inside.clip(0, 1)) ** 2


_SLANTED, _DISC = _slanted(), _disc()


def has_moire(window: np.ndarray) -> bool:
    """Whether the steps from pixel to pixel grow and shrink in a slanted wave."""
    root = np.sqrt(window, dtype=np.float32)
    steps = np.abs([root[1:, :-1], root[:-1, 1:]] - root[:-1, :-1])
    sharpness = steps / (steps + ndimage.uniform_filter(steps, (1, 7, 7)) + 1e-6)
    spectra = fft.rfft2(sharpness - sharpness.mean(), (_PADDED, _PADDED))
    power = (np.abs(spectra) ** 2).sum(axis=0)
    around = ndimage.uniform_filter(power, 21, mode=["wrap", "mirror"])
    return bool((_SLANTED & (power > _LEAST_LINE * around + 1e-3)).any())


def without_moire(window: np.ndarray) -> np.ndarray:
    """Only the frequencies that a rotation by any angle keeps."""
    return unit_range(fft.idctn(fft.dctn(window) * _DISC))
