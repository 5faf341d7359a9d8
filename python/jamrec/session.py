"""One run over one stream: turns frames and the network's outputs into records."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from . import __version__, records
from .framing import TOTALS, Kind
from .model.classifier import Classifier, model_path
from .model.validity import outside
from .radar import Radar
from .records import Record
from .terminal import notify
from .verdict import FRAME, Background, Judge

ModelChoice = str | os.PathLike[str] | Classifier | None
BackgroundChoice = str | os.PathLike[str] | Background | None

_REMEDY = "make one for this radar with `jamrec train --radar R.toml`"
_JUDGED_FIELDS = list(FRAME.names or ())


@dataclass
class Batch:
    """Records in order, and the views of the `cpi` records among them (copy those to keep them)."""

    records: list[Record]
    items: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))

    @cached_property
    def lines(self) -> list[bytes]:
        """Each record as a line of JSON."""
        return [records.encode_lines([record]) for record in self.records]


def load_classifier(model: ModelChoice, device: str = "auto") -> Classifier:
    """The classifier of a model file, loaded once for as long as the file stays the same."""
    if model is not None and not isinstance(model, str | os.PathLike):
        return model
    path = model_path(model or None)
    return _load_once(path, device, path.stat().st_mtime_ns if path.exists() else None)


@lru_cache(maxsize=4)
def _load_once(path: Path, device: str, _modified_ns: int | None) -> Classifier:
    return Classifier(path, device)


def load_background(background: BackgroundChoice) -> Background | None:
    if isinstance(background, Background):
        return background
    return Background.load(background) if background else None


def opening_record(radar: Radar, description: dict[str, Any], details: dict[str, Any]) -> Record:
    """The `start` record. Its warnings say how the radar is unlike those that the model knows."""
    profile = {key: value for key, value in vars(radar).items() if key != "reference"}
    return records.start(
        software=f"gr-jamrec {__version__}",
        **details,
        radar=profile,
        classes=description["classes"],
        warnings=[f"{reason}: {_REMEDY}" for reason in outside(description, radar)],
    )


def print_warnings(batch: Batch) -> None:
    """Those of any `start` record."""
    for record in batch.records:
        for warning in record.get("warnings", ()):
            notify(f"results may be poor: {warning}")


class Session:
    """Judges CPIs in order, reports gaps, and keeps the counts."""

    def __init__(
        self,
        radar: Radar,
        description: dict[str, Any],
        background: Background | None = None,
        vote: str | None = None,
        first_sample: int = 0,
    ) -> None:
        """`first_sample` is the stream's place in its recording, which records refer to."""
        self._judge = Judge(radar, description, background, vote)
        self._first_sample = first_sample
        self.totals = np.zeros((), TOTALS)
        self.classified = 0
        self.ending: Kind | None = None

    def advance(self, frames: np.ndarray, items: np.ndarray, outputs: np.ndarray) -> list[Record]:
        """`items` and `outputs` have a row for each of the `frames` that is a CPI."""
        frames = frames.copy()
        frames["sample_start"] += self._first_sample
        places = frames[_JUDGED_FIELDS]
        found: list[Record] = []
        first = row = 0
        for stop in [*np.flatnonzero(frames["kind"]).tolist(), len(frames)]:
            if stop > first:
                rows = slice(row, row + stop - first)
                found += self._judge.judge(outputs[rows], items[rows], places[first:stop])
                row = rows.stop
            if stop < len(frames):
                found += self._interrupt(frames[stop])
            first = stop + 1
        self.classified += row
        self.totals = frames["totals"][-1]
        return found

    def finish(self) -> list[Record]:
        """Closes a spell of jamming that is still open."""
        return self._judge.finish()

    def _interrupt(self, frame: np.void) -> list[Record]:
        if frame["kind"] in (Kind.END, Kind.FAILURE):
            self.ending = Kind(frame["kind"])
            return []
        self._judge.reset()
        if frame["kind"] == Kind.RETUNE:
            return []
        lost_samples, time_s = int(frame["lost_samples"]), int(frame["time_s"])
        return [
            records.gap(
                int(frame["sample_start"]),
                lost_samples if lost_samples >= 0 else None,
                seq=int(frame["seq"]),
                time=[time_s, float(frame["time_frac"])] if time_s >= 0 else None,
            )
        ]
