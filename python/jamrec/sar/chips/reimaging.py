"""The paper's false chips: re-imaged, then warped by an affine and an elastic map."""

import numpy as np
from scipy import ndimage

from .aperture import Aperture, image_through
from .sensor import resize

# These give the impulse response of the paper's own processor (its Table 9): 11.4 m, or 2.5
# pixels, in range and 9.9 m, or 1.8 pixels, in azimuth.
_RANGE_BAND = 0.43
_AZIMUTH_BAND = 0.6
_PEDESTAL = 0.3
_MARGIN_PX = 8
_ELASTIC_PX = 1.5


def reimage(chip: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The chip's pixels taken as scatterers and focused by another SAR, a little out of focus.

    Making echoes and focusing them is linear and shift-invariant over a chip, so it is done as
    the one filter that it amounts to.
    """
    apertures = (
        Aperture(_RANGE_BAND, _PEDESTAL),
        Aperture(_AZIMUTH_BAND, _PEDESTAL, defocus_rad=rng.uniform(0.5, 3.0)),
    )
    image = image_through(np.pad(chip, _MARGIN_PX, mode="reflect"), apertures)
    inner = np.abs(image[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX])
    return inner * (chip.mean() / inner.mean())


def warp(chip: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Scaling by 0.98..1.02, rotation and shear by ±2°, and displacements on a 2 × 2 grid."""
    turn, shear = np.radians(rng.uniform(-2, 2, 2))
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    affine = rng.uniform(0.98, 1.02) * rotation @ np.array([[1, np.tan(shear)], [0, 1]])
    centre = (np.array(chip.shape)[:, None, None] - 1) / 2
    places = np.tensordot(affine, np.indices(chip.shape) - centre, 1) + centre
    for axis in places:
        axis += resize(rng.normal(0, _ELASTIC_PX, (2, 2)).astype(np.float32), chip.shape)
    return ndimage.map_coordinates(chip, places, order=1, mode="reflect")


def paper_false_chip(chip: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A false copy of a 0..1 chip, stored in eight bits like the true one."""
    return np.rint(warp(reimage(chip, rng), rng).clip(0, 1) * 255) / 255
