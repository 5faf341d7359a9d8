"""A true chip and its false twin, under each protocol."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from ..windows import crop, target_centre, unit_range
from .aperture import Aperture, sensor_bands
from .forgery import Forgery, draw_forgery, forge, mismatched
from .reimaging import paper_false_chip
from .sensor import Product, draw_harsh_product, draw_product
from .synthetic import draw_scene

Pair = tuple[np.ndarray, np.ndarray]

_EIGHT_BITS = Product(white=1.0, levels=255)


def _stored(product: Product, true: np.ndarray, false: np.ndarray) -> Pair:
    """Both chips through the same resampling, scaling and compression."""
    peak = true.max() or 1
    return product.render(true / peak), product.render(false / peak)


def _recropped(chip: np.ndarray, rng: np.random.Generator, least: int = 48) -> np.ndarray:
    row, column = target_centre(chip) + rng.integers(-12, 13, 2)
    return crop(chip, (row, column), int(rng.integers(least, 113)))


def paper_pair(chip: np.ndarray, rng: np.random.Generator) -> Pair:
    """As published: the true chip is untouched, so resampling alone gives the false one away."""
    return chip, paper_false_chip(chip, rng)


def paper_training_pair(chip: np.ndarray, rng: np.random.Generator) -> Pair:
    """The same from a random crop, since few chips are left once duplicates are gone."""
    return paper_pair(_recropped(chip, rng), rng)


def controlled_pair(chip: np.ndarray, rng: np.random.Generator, mismatch: float) -> Pair:
    """The false target on the real background, and both chips as some other sensor's product."""
    false = forge(chip, mismatched(chip, mismatch, int(rng.integers(2))), rng)
    return _stored(draw_product(rng), chip, false)


def null_pair(chip: np.ndarray, rng: np.random.Generator) -> Pair:
    """Two chips made the same way, which nothing should be able to tell apart."""
    forgery = draw_forgery(rng, chip)
    return _stored(draw_product(rng), forge(chip, forgery, rng), forge(chip, forgery, rng))


def transfer_pair(chip: np.ndarray, rng: np.random.Generator) -> Pair:
    """The chip as it is, and its target re-speckled, band-limited, defocused and put back."""
    first, second = sensor_bands(chip) * rng.uniform(0.6, 0.95)
    errors_rad = rng.permutation([0, rng.uniform(np.pi / 2, 2 * np.pi)])
    apertures = Aperture(first, 1, errors_rad[0]), Aperture(second, 1, errors_rad[1])
    return chip, _EIGHT_BITS.render(forge(chip, Forgery(apertures), rng))


def geocoded_pair(chip: np.ndarray, rng: np.random.Generator, order: int) -> Pair:
    """A `transfer_pair` turned by any angle, with a spline of that order."""
    angle = rng.uniform(0, 90)
    true, false = (
        ndimage.rotate(each, angle, reshape=False, order=order, mode="reflect").clip(0)
        for each in transfer_pair(chip, rng)
    )
    return _stored(_EIGHT_BITS, true, false)


def training_pair(chip: np.ndarray, rng: np.random.Generator) -> Pair:
    """Any sensor's product, forged in any way, and perhaps processed again."""
    chip = _recropped(chip, rng)
    if rng.random() < 0.4:
        chip = draw_product(rng).render(unit_range(chip))
        chip = crop(chip, target_centre(chip), 112)
        product = replace(draw_product(rng, variety=0), white=float(1 / (chip.max() or 1)))
    else:
        product = draw_product(rng)
    return _stored(product, chip, forge(chip, draw_forgery(rng, chip), rng))


def field_pair(chip: np.ndarray, rng: np.random.Generator) -> Pair:
    """A `training_pair` or, more often, one that is stored harshly before or after forging."""
    if rng.random() < 0.4:
        return training_pair(chip, rng)
    chip = _recropped(chip, rng, least=32)
    chip = chip / (chip.max() or 1)
    product, stored_first = draw_harsh_product(rng, chip), rng.random() < 0.5
    if stored_first:
        chip = product.render(chip)
        chip = crop(chip, target_centre(chip), 144)
    forgery = draw_forgery(rng, chip)
    if rng.random() < 0.12:
        forgery = replace(forgery, speckle="amplitude")
    false = forge(chip, forgery, rng)
    if not stored_first:
        return _stored(product, chip, false)
    return chip, np.rint(255 * np.minimum(false, 1)) / 255 if product.levels else false


def synthetic_pair(
    rng: np.random.Generator, make: Callable[[np.ndarray, np.random.Generator], Pair]
) -> Pair:
    """A made-up sensor's chip, forged in the picture by `make`, or in the echoes."""
    scene = draw_scene(rng)
    if rng.random() < 0.6:
        return make(scene.true_chip(), rng)
    return _stored(draw_product(rng), scene.true_chip(), scene.false_chip(rng))
