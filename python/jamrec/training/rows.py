"""An example as one row of numbers: the network's input, then the truth about it."""

from __future__ import annotations

import dataclasses
import functools
import math
import sys
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import views
from ..model import validity
from ..model.outputs import PRESENCE
from ..radar import Radar
from ..simulation import Example

if TYPE_CHECKING:
    from torch import Tensor

Source = Callable[[int], Example]
_TRUTH_COLUMNS = len(PRESENCE) + 2 + len(validity.FACTS)
# The pictures are most of a row, and are kept as bytes: -0.42 to 1, in steps of about 0.2 dB.
_PICTURES = ("pc_tf", "rd")
_STEPS_PER_UNIT, _STEP_OF_ZERO = 180, 75
_reported: set[str] = set()


class Fields(NamedTuple):
    """Views into rows, NumPy's or PyTorch's. `types` and `presence` mark acceptable answers."""

    packed: Any  # `RowFormat.inputs` makes the network's input of these
    types: Any
    presence: Any
    jnr_db: Any  # NaN if there is none
    label: Any  # index of the class that was put in, or -1
    log2_radar: Any  # of `validity.FACTS`


@dataclasses.dataclass(frozen=True)
class RowFormat:
    views: str
    classes: tuple[str, ...]

    @functools.cached_property
    def input_size(self) -> int:
        return views.layout(self.views).network_size

    @functools.cached_property
    def _pixels(self) -> int:
        return sum(math.prod(views.layout(self.views).shapes[name]) for name in _PICTURES)

    @property
    def width(self) -> int:
        """In half-precision numbers, each of which may hold two pixels."""
        return self.input_size - self._pixels // 2 + len(self.classes) + _TRUTH_COLUMNS

    def inputs(self, packed: Tensor) -> Tensor:
        import torch  # not in the workers, which only make rows

        pixels = packed[:, : self._pixels // 2].view(torch.uint8).float()
        pictures = pixels.sub_(_STEP_OF_ZERO).div_(_STEPS_PER_UNIT)
        return torch.cat((pictures, packed[:, self._pixels // 2 :].float()), dim=1)

    def fields(self, rows: Any) -> Fields:
        types = len(self.classes)
        truth = rows[:, -types - _TRUTH_COLUMNS :]
        rest = truth[:, types + len(PRESENCE) :]
        return Fields(
            rows[:, : -types - _TRUTH_COLUMNS],
            truth[:, :types],
            truth[:, types : types + len(PRESENCE)],
            rest[:, 0],
            rest[:, 1],
            rest[:, 2:],
        )

    def row(self, example: Example) -> np.ndarray:
        inputs = front_end(example.radar, self.views).process(example.iq)[0, : self.input_size]
        if not np.abs(inputs).max() < np.finfo(np.float16).max:
            raise ValueError("the views are not finite in half precision")
        label = self.classes.index(example.label) if example.label in self.classes else -1
        truth = [
            *(name in example.types for name in self.classes),
            *(name in example.presence for name in PRESENCE),
            example.jnr_db,
            label,
            *_log2_facts(example.radar),
        ]
        steps = np.rint(inputs[: self._pixels] * _STEPS_PER_UNIT + _STEP_OF_ZERO)
        pixels = steps.clip(0, 255).astype(np.uint8).view(np.float16)
        return np.concatenate((pixels, inputs[self._pixels :], truth), dtype=np.float16)


@dataclasses.dataclass(frozen=True)
class RowMaker:
    """For `stream.Order`. One faulty example in millions must not end a run: see `usable`."""

    source: Source
    format: RowFormat

    def __call__(self, index: int) -> np.ndarray:
        try:
            return self.format.row(self.source(index))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{place.filename}:{place.lineno}"
            if where not in _reported:
                _reported.add(where)
                print(f"skipping example {index} and its like: {error!r}, {where}", file=sys.stderr)
            return np.full(self.format.width, np.nan, np.float16)


def usable(rows: np.ndarray) -> np.ndarray:
    """Leaves out the rows that could not be made."""
    failed = np.isnan(rows[:, -1])
    if len(rows) > 8 and failed.all():
        raise RuntimeError("no examples can be made: see the warnings above")
    return rows[~failed] if failed.any() else rows


@functools.lru_cache(maxsize=4)
def front_end(radar: Radar, format: str) -> views.FrontEnd:
    # Most radars are met once, so timing FFT plans would cost more than it saves.
    return views.FrontEnd(radar, format, plan="estimate")


@functools.lru_cache(maxsize=4)
def _log2_facts(radar: Radar) -> np.ndarray:
    return np.log2(validity.facts(radar))
