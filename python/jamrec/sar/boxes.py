"""Where a target lies in an image."""

from dataclasses import dataclass

from .windows import WINDOW_SIDE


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

    def surroundings(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """The box within an image of `shape`, grown to hold a window's worth of background."""

        def grown(start: int, stop: int, length: int) -> slice:
            side = max(stop - start, WINDOW_SIDE)
            first = max(0, min((start + stop - side) // 2, length - side))
            return slice(first, first + side)

        return grown(self.top, self.bottom, shape[0]), grown(self.left, self.right, shape[1])
