"""A SAR image as a picture, with verdicts drawn in."""

from collections.abc import Iterable
from math import ceil

import numpy as np
from PIL import Image, ImageDraw

from ..records import Record
from .windows import amplitude, block_mean

_LONGEST_PX = 2048
_SHORTEST_PX = 192
_COLOURS = {"true": "#56b4e9", "false": "#ff7a1a"}  # apart for colour-blind readers too


def _shrunk(pixels: np.ndarray, step: int) -> np.ndarray:
    rows = 32 * step
    starts = range(0, len(pixels) - step + 1, rows)
    return np.vstack([block_mean(amplitude(pixels[top : top + rows]), step) for top in starts])


def draw_picture(pixels: np.ndarray, targets: Iterable[Record] = ()) -> Image.Image:
    """Chips are enlarged and scenes reduced. A target without a box is the whole image."""
    step = min(ceil(max(pixels.shape) / _LONGEST_PX), *pixels.shape)
    grey = _shrunk(pixels, step)
    black, white = np.percentile(grey[::3, ::3], [0.5, 99.5])
    grey = np.clip((grey - black) / ((white - black) or 1), 0, 1) ** 0.7
    zoom = ceil(_SHORTEST_PX / max(grey.shape))
    picture = Image.fromarray(np.rint(255 * grey).astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1))
    picture = picture.convert("RGB")
    pen = ImageDraw.Draw(picture)
    for target in targets:
        corners = target.get("box", (0, 0, *pixels.shape[::-1]))
        left, top, right, bottom = (corner * zoom / step for corner in corners)
        colour = _COLOURS[target["label"]]
        outline = max(left - 4, 0), max(top - 4, 0), right + 3, bottom + 3
        pen.rectangle(np.minimum(outline, np.tile(picture.size, 2) - 1).tolist(), None, colour, 2)
        words = f"{target['label']} {target['confidence']:.2f}"
        pen.text((max(left - 4, 4), max(top - 17, 3)), words, colour)
    return picture
