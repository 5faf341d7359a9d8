"""The front end for NumPy arrays, and the layout of the items that it makes (docs/views.md)."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _dsp
from .errors import InputError

if TYPE_CHECKING:
    from .radar import Radar

FORMATS = ("cpi", "paper")
LEVELS = (
    *("non_finite", "clipped", "power", "floor", "diffuse", "kurtosis", "dc", "taper", "tones"),
    *("background", "codes", "span"),
)


@dataclass(frozen=True)
class Layout:
    """Where each field lies in an item of `size` floats. The network reads `network_size`."""

    version: int
    network_size: int
    size: int
    shapes: dict[str, tuple[int, ...]]
    offsets: dict[str, int]

    def field(self, items: Any, name: str) -> Any:
        """One field of an item or a batch of items, in its own shape: NumPy or PyTorch."""
        shape, start = self.shapes[name], self.offsets[name]
        values = items[..., start : start + math.prod(shape)]
        return values.reshape(*((-1,) if items.ndim > 1 else ()), *shape)


@functools.cache
def layout(format: str = "cpi") -> Layout:
    """The layout of a view format."""
    if format not in FORMATS:
        raise InputError(f"view format {format!r} is not one of {', '.join(FORMATS)}")
    return Layout(*_dsp.layout(format))


class FrontEnd:
    """Makes one item of each CPI, with the same C++ code as the `cpi_views` block.

    `plan="estimate"` skips FFTW's timing of plans, for a radar that is used only once.
    """

    def __init__(
        self,
        radar: Radar,
        format: str = "cpi",
        background_spectrum: ArrayLike | None = None,
        plan: Literal["measure", "estimate"] = "measure",
    ) -> None:
        self.radar = radar
        self.layout = layout(format)
        spectrum = [] if background_spectrum is None else np.asarray(background_spectrum).tolist()
        self._kernel = _dsp.FrontEnd(radar.native(), format, spectrum, plan == "measure")

    def process(self, iq: ArrayLike, starts: Sequence[int] | None = None) -> NDArray[np.float32]:
        """An item for each CPI of `iq`: those at `starts`, or else every whole one."""
        samples = np.ascontiguousarray(iq, np.complex64).reshape(-1)
        length = self.radar.cpi_samples
        if starts is None:
            period = self.radar.pulses * self.radar.stride
            every = (math.floor(k * period + 0.5) for k in range(samples.size // length))
            starts = [start for start in every if start + length <= samples.size]
        items: NDArray[np.float32] = self._kernel.process(samples, starts, length)
        return items
