"""From a chip of any size and scaling to the square that the networks read.

A window is cut at the chip's own pixel spacing, because resizing would wipe out the cue: the
width of the target's speckle beside that of its background.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

WINDOW_VERSION = 1
WINDOW_SIDE = 64
MIN_CHIP_SIDE = 8

# Marks for pixels that have no data lie beyond these.
_LOW_MARK, _HIGH_MARK = -999, 1e30
_MOST_CONTRAST_DB = 100  # of any target over its scene
# Speckle this smooth has a grain of about six pixels, so halving the chip loses nothing.
_OVERSAMPLED_CORRELATION = 0.92
# A chip five windows wide is halved sooner, or its target would crowd out the background.
_LARGE_SIDE, _LARGE_OVERSAMPLED_CORRELATION = 5 * WINDOW_SIDE, 0.88


def amplitude(pixels: np.ndarray) -> np.ndarray:
    """Float32 amplitude of real or complex pixels. Those with no data become the darkest."""
    values = np.asarray(np.abs(pixels) if pixels.dtype.kind == "c" else pixels, np.float32)
    if pixels.dtype.kind != "u":
        valid = (values > _LOW_MARK) & (values < _HIGH_MARK)
        if not valid.all():
            low = (values <= _LOW_MARK) & (values > -np.inf)
            least = values.min(where=low, initial=0)
            if 2 * np.sum(values == least, where=low) < low.sum():  # a mark is one value
                valid |= low & (values > least)
            values = np.where(valid, values, values[valid].min() if valid.any() else 0)
    return values


def in_decibels(values: np.ndarray) -> bool:
    """Amplitude is never negative: an image that mostly is has an offset, or is in decibels."""
    least = values.min()  # which may fill a border
    if least >= 0 or np.sum((values < 0) & (values > least)) <= np.sum(values > 0):
        return False
    return bool(values.max() - np.median(values[values > least]) < _MOST_CONTRAST_DB)


def linear_amplitude(pixels: np.ndarray) -> np.ndarray:
    values = amplitude(pixels)
    return 10 ** (np.minimum(values, 300) / 20) if in_decibels(values) else values


def block_mean(image: np.ndarray, side: int) -> np.ndarray:
    """Means of `side` × `side` blocks; rows and columns left over are dropped."""
    rows, columns = image.shape[0] // side, image.shape[1] // side
    weights = np.full(side, 1 / side, np.float32)
    strips = weights @ image[: rows * side, : columns * side].reshape(rows, side, -1)
    return (strips.reshape(-1, side) @ weights).reshape(rows, columns)


@lru_cache
def _favour_for_middle(shape: tuple[int, ...]) -> np.ndarray:
    rows, columns = ((np.arange(n) + 0.5) / n - 0.5 for n in shape)
    return np.outer(1 - 2.5 * rows**2, 1 - 2.5 * columns**2)


def target_centre(chip: np.ndarray) -> tuple[int, int]:
    """Row and column of the brightest patch, favouring the middle of the chip."""
    side = min(max(4, min(chip.shape) // 16), 16)
    blocks = block_mean(chip, side)
    blocks = blocks[1:] + blocks[:-1]
    blocks = blocks[:, 1:] + blocks[:, :-1]
    score = (blocks - blocks.mean()) * _favour_for_middle(blocks.shape)
    row, column = divmod(int(score.argmax()), score.shape[1])
    return (row + 1) * side, (column + 1) * side


def crop(chip: np.ndarray, centre: tuple[int, int], side: int) -> np.ndarray:
    """At most `side` × `side` pixels around `centre`, slid to lie inside the chip."""
    top, left = (
        max(0, min(middle - side // 2, length - side))
        for middle, length in zip(centre, chip.shape, strict=True)
    )
    return chip[top : top + side, left : left + side]


def speckle_correlation(chip: np.ndarray) -> Iterator[float]:
    """Correlation of the speckle between neighbouring rows, and between neighbouring columns.

    Steps of one pixel are compared with steps of six, which leaves out the scene's slow changes.
    """
    root = np.sqrt(chip - chip.min())
    for image in (root, root.T):
        near, far = (np.abs(image[lag:] - image[:-lag]).mean() for lag in (1, 6))
        yield float(1 - (near / far) ** 2) if far > 0 else 0.0


def unit_range(image: np.ndarray) -> np.ndarray:
    """The image stretched over 0..1, which drops gain and offset."""
    lifted = image - image.min()
    return lifted / (lifted.max() or 1)


def is_oversampled(chip: np.ndarray, centre: tuple[int, int]) -> bool:
    """Whether the chip is large and smooth enough to be halved."""
    side = min(chip.shape)
    if side < 2 * WINDOW_SIDE:
        return False
    least = _OVERSAMPLED_CORRELATION if side < _LARGE_SIDE else _LARGE_OVERSAMPLED_CORRELATION
    return is_smooth(crop(chip, centre, WINDOW_SIDE), least)


def is_smooth(chip: np.ndarray, least: float = _OVERSAMPLED_CORRELATION) -> bool:
    """Whether its speckle spans several pixels each way."""
    return all(each > least for each in speckle_correlation(chip))


def padded(square: np.ndarray) -> np.ndarray:
    """A crop mirrored out to the size of a window."""
    missing = [WINDOW_SIDE - length for length in square.shape]
    if not any(missing):
        return square
    return np.pad(square, [(n // 2, n - n // 2) for n in missing], mode="reflect")


def window(pixels: np.ndarray, may_halve: bool = True) -> np.ndarray:
    """The network's input for a chip: float32, `WINDOW_SIDE` square, 0..1."""
    chip = linear_amplitude(pixels)
    centre = target_centre(chip)
    if may_halve and is_oversampled(chip, centre):
        return window(block_mean(chip, 2))
    return unit_range(padded(crop(chip, centre, WINDOW_SIDE)))
