"""Where examples come from. A source is a picklable function from an index to an example."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from pathlib import Path

import numpy as np

from ..evaluation.annotated import profiles_beside
from ..radar import Radar
from ..recordings.folders import stamps
from ..simulation import Example, draw
from .rows import Source


@dataclasses.dataclass(frozen=True)
class Simulated:
    mix: str
    seed: int
    radar: Radar | None = None

    def __call__(self, index: int) -> Example:
        return draw(self.mix, self.seed, index, self.radar)


@dataclasses.dataclass(frozen=True)
class Blend:
    """Takes from each source in turn."""

    sources: tuple[Source, ...]

    def __call__(self, index: int) -> Example:
        turn, place = divmod(index, len(self.sources))
        return self.sources[place](turn)


def fingerprint(value: object) -> str:
    """A short name for sources and the like that changes when their contents do."""

    def plain(part: object) -> object:
        if isinstance(part, np.ndarray):
            return hashlib.sha256(part.tobytes()).hexdigest()
        if isinstance(part, Path):  # a recording
            return list(map(stamps, (part, *profiles_beside(part))))
        if dataclasses.is_dataclass(part):
            fields = [getattr(part, field.name) for field in dataclasses.fields(part)]
            return [type(part).__name__, fields]
        return str(part)

    return hashlib.sha256(json.dumps(value, default=plain).encode()).hexdigest()[:16]
