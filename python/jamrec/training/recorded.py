"""Examples from annotated SigMF recordings."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .. import views
from ..evaluation.annotated import LabelledCpi, labelled_cpis, open_with_profile
from ..labels import NONE, UNKNOWN
from ..radar import Radar
from ..simulation import Example
from ..simulation.dice import pick
from ..simulation.example import JAMMING
from ..simulation.overlay import jam_background
from .rows import front_end

_opened = functools.lru_cache(maxsize=128)(open_with_profile)


@dataclasses.dataclass(frozen=True)
class Recorded:
    """Draws a label, then a recording that has it, so that long recordings do not dominate."""

    paths: Mapping[str, tuple[Path, ...]]  # by label
    radar: Radar | None  # None takes the profile beside each recording
    seed: int

    def __call__(self, index: int) -> Example:
        rng = np.random.default_rng((self.seed, index))
        label = pick(rng, tuple(self.paths))
        path = pick(rng, self.paths[label])
        recording, cpis = _opened(path, self.radar), cpis_by_label(path, self.radar)[label]
        radar = recording.radar.replace(first_pulse=None)
        place = int(rng.integers(len(cpis)))
        cpi, start = cpis[place], cpis[place].start
        following = cpis[min(place + 1, len(cpis) - 1)].start - start
        gaps = any(start < each.offset <= start + following for each in recording.segments)
        if abs(following - radar.cpi_samples) <= 1 and not gaps:
            # Any stretch between two like CPIs is a new example.
            start += int(rng.integers(radar.pulses) * radar.stride)
        recording.seek(start)
        iq = recording.read(radar.cpi_samples)
        types = cpi.accepted - {NONE, UNKNOWN}
        presence = cpi.accepted & {NONE, UNKNOWN}
        if label in types:
            presence |= {JAMMING}
        return Example(radar, iq, label, cpi.jnr_db, types, presence)


@dataclasses.dataclass(frozen=True)
class JammedBackground:
    """Simulated jamming on recorded, unjammed CPIs."""

    unjammed: Recorded

    def __call__(self, index: int) -> Example:
        clean = self.unjammed(index)
        item = front_end(clean.radar, "cpi").process(clean.iq)
        floor = views.layout("cpi").field(item, "levels")[0, views.LEVELS.index("floor")]
        return jam_background(clean.radar, clean.iq, float(floor), self.unjammed.seed, index)


@functools.cache
def cpis_by_label(path: Path, radar: Radar | None) -> dict[str, list[LabelledCpi]]:
    by_label: dict[str, list[LabelledCpi]] = {}
    for cpi in labelled_cpis(_opened(path, radar)):
        by_label.setdefault(cpi.label, []).append(cpi)
    return by_label


def radar_of(path: Path, radar: Radar | None) -> Radar:
    """With the recording's sample rate, and without its timing."""
    return _opened(path, radar).radar.replace(first_pulse=None)
