"""An example as one row of numbers: the network's input, then the truth about it."""

from __future__ import annotations

import dataclasses
import functools
import sys
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import views
from ..model import validity
from ..model.outputs import PRESENCE
from ..radar import Radar
from ..simulation import Example

Source = Callable[[int], Example]
_TRUTH_COLUMNS = len(PRESENCE) + 2 + len(validity.FACTS)
_reported: set[str] = set()


class Fields(NamedTuple):
    """Views into rows, NumPy's or PyTorch's. `types` and `presence` mark acceptable answers."""

    inputs: Any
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

    @property
    def width(self) -> int:
        return self.input_size + len(self.classes) + _TRUTH_COLUMNS

    def fields(self, rows: Any) -> Fields:
        truth, types = rows[:, self.input_size :], len(self.classes)
        rest = truth[:, types + len(PRESENCE) :]
        return Fields(
            rows[:, : self.input_size],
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
        return np.concatenate((inputs, truth), dtype=np.float32)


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
            return np.full(self.format.width, np.nan)


def usable(rows: np.ndarray) -> np.ndarray:
    """Leaves out the rows that could not be made."""
    failed = np.isnan(rows[:, 0])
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
