"""Where a target lies in an image."""

from dataclasses import dataclass

import numpy as np

from .tidying import repeats_rows
from .windows import WINDOW_SIDE, amplitude, is_smooth

_MOST_ENLARGED = 4


@dataclass(frozen=True)
class Box:
    """Pixels `left`..`right` and `top`..`bottom`, from 0, the ends excluded."""

    left: int
    top: int
    right: int
    bottom: int
    name: str | None = None

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    def cut(self, scene: np.ndarray) -> np.ndarray:
        """The target with a window's worth of background: more pixels, in an enlarged scene."""
        roomy = min(self.right - self.left, self.bottom - self.top) >= _MOST_ENLARGED * WINDOW_SIDE
        scale = 1 if roomy else self.enlargement(scene)
        return scene[self.surroundings(scene.shape, scale * WINDOW_SIDE)]

    def enlargement(self, scene: np.ndarray) -> int:
        """How many times finer the pixels here are than they need be: 1, 2 or 4."""
        for scale in (1, 2):
            chip = scene[self.surroundings(scene.shape, scale * WINDOW_SIDE)][::scale, ::scale]
            if min(chip.shape) < WINDOW_SIDE or not (
                repeats_rows(chip) or is_smooth(amplitude(chip))
            ):
                return scale
        return _MOST_ENLARGED

    def surroundings(self, shape: tuple[int, ...], least: int = WINDOW_SIDE) -> tuple[slice, slice]:
        """The box within an image of `shape`, grown to at least so many pixels a side."""

        def grown(start: int, stop: int, length: int) -> slice:
            side = max(stop - start, least)
            first = max(0, min((start + stop - side) // 2, length - side))
            return slice(first, first + side)

        return grown(self.top, self.bottom, shape[0]), grown(self.left, self.right, shape[1])
