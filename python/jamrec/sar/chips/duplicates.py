"""Finding chips that show the same measurement, however it was cropped or brightened."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from .sensor import resize

_RADIUS_PX = 15
_SAME_DETAIL = 0.6
_SAME_LAYOUT = 0.95


def _detail(chip: np.ndarray) -> np.ndarray:
    """The speckle around the brightest point, which another crop leaves in place."""
    row, column = np.unravel_index(ndimage.gaussian_filter(chip, 2).argmax(), chip.shape)
    log = np.log(chip + 0.03)
    # Only the sign is kept, or any two chips with one bright point would match.
    speckle = np.sign(ndimage.gaussian_filter(log, 0.8) - ndimage.gaussian_filter(log, 3))
    speckle = np.pad(speckle, _RADIUS_PX)
    return speckle[row : row + 2 * _RADIUS_PX + 1, column : column + 2 * _RADIUS_PX + 1]


def _layout(chip: np.ndarray) -> np.ndarray:
    """The whole chip in outline, which resizing leaves in place."""
    small = np.sqrt(resize(chip, (24, 24)))
    return small - ndimage.gaussian_filter(small, 3)


def _correlations(patches: Sequence[np.ndarray]) -> np.ndarray:
    vectors = np.reshape(patches, (len(patches), -1))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    return vectors @ vectors.T


def duplicate_groups(chips: Sequence[np.ndarray]) -> np.ndarray:
    """A group number for each 0..1 chip; chains of near-duplicates share one."""
    same = _correlations([_detail(chip) for chip in chips]) > _SAME_DETAIL
    same |= _correlations([_layout(chip) for chip in chips]) > _SAME_LAYOUT
    return connected_components(same, directed=False)[1]
