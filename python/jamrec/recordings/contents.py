"""What each format's reader is asked for, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..errors import InputError
from ..radar import Radar
from .segments import Mark


class Samples(Protocol):
    """One channel of a file, by sample index."""

    @property
    def length(self) -> int | None:
        """None for a pipe."""

    def read(self, position: int, out: np.ndarray) -> int:
        """Fills `out` from `position`. Only a pipe's end makes the count returned smaller."""


@dataclass(frozen=True)
class Selection:
    """The part of a file that the user wants, where it holds more than one stream."""

    channel: int = 0
    channels: int = 1
    channel_block: int = 1
    member: str | None = None
    pulse_axis: str | None = None
    radar: Radar | None = None
    sample_rate: float | None = None

    @property
    def samples_per_pulse(self) -> float | None:
        """What the profile expects, which tells how a matrix of pulses lies."""
        if self.radar is None:
            return None
        rate = self.sample_rate or self.radar.sample_rate
        return self.radar.window or (rate and self.radar.pri * rate)


@dataclass
class Contents:
    """A file's samples and what the file says about them."""

    format: str
    samples: Samples
    sample_rate: float | None = None
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pulse_length: int | None = None  # where the samples are a matrix of pulses
    metadata: dict[str, Any] | None = None  # SigMF's
    meta_path: Path | None = None  # where that is a file of its own
    data_path: Path | None = None  # where the samples are not in the file that was named


def choose_member(names: list[str], selection: Selection, kind: str) -> str:
    """The one that the user named, or the only one."""
    if selection.member in names:
        return str(selection.member)
    if selection.member is None and len(names) == 1:
        return names[0]
    listed = ", ".join(f"{name!r:.60}" for name in names[:12])
    raise InputError(f"holds the {kind} {listed}: choose one of them with --member")
