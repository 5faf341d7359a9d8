"""Brings the model's vote, the background and the history of returns together in records."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import records, views
from ..errors import InputError
from ..inspection.leakage import LeakageLock
from ..labels import NOISE_TYPES, NONE, PULL_OFF_TYPES
from ..model.validity import outside
from ..radar import Radar
from ..records import Record
from . import flags, rounding, tones
from .background import Background
from .comparison import Comparison
from .decision import Decider, Decision
from .events import Debouncer
from .frames import Frame
from .pull_off import PullOffFinder
from .returns import LISTED_RETURNS, ReturnLister
from .settings import HEADS, Calibration

# Noise FM has kurtosis 1, which no clutter has; Gaussian noise and clutter have 2.
MAX_FM_KURTOSIS = 1.5
# With no background, a floor that steps up this much may be white jamming or just more gain.
FLOOR_STEP = 4.0

_FLOOR, _KURTOSIS, _NON_FINITE, _BACKGROUND = map(
    views.LEVELS.index, ("floor", "kurtosis", "non_finite", "background")
)


class Judge:
    """Turns one stream's CPIs, in order, into `cpi` and `event` records (docs/records.md).

    `description` is the model's. `vote` is "weighted", "majority" or None for the model's choice.
    The records are the same however the stream is cut into batches.
    """

    def __init__(
        self,
        radar: Radar,
        description: Mapping[str, Any],
        background: Background | None = None,
        vote: str | None = None,
    ) -> None:
        classes = description["classes"]
        calibration = Calibration.from_dict(description.get("calibration"))
        calibration = calibration.for_pulses(radar.pulses)
        self._names = [*classes, NONE]
        self._without_jnr = {NONE, *description.get("without_jnr", ())}
        self._layout = views.layout(description["views"])
        self._decide = Decider(classes, calibration.replace(vote=vote or calibration.vote))
        self._comparison = background and Comparison(background, radar, classes, self._layout)
        self._list_returns = ReturnLister(radar)
        self._pull_offs = PullOffFinder(radar, self._list_returns)
        self._debouncer = Debouncer(classes, radar.pulses * radar.pri)
        self._lock = LeakageLock(radar)
        self._gated = radar.window is not None
        self._standing_flags = [flags.OUTSIDE_MODEL] if outside(description, radar) else []
        self._lowest_floor = math.inf

    def judge(self, outputs: np.ndarray, items: np.ndarray, frames: np.ndarray) -> list[Record]:
        """One row of each for every CPI. An event follows the CPI that settled it."""
        if not len(items):
            return []
        places = list(map(Frame._make, frames.tolist()))
        returns = self._layout.field(items, "returns")
        origins = self._origins(returns, places)
        listed = self._list_returns(returns[:, :LISTED_RETURNS], [each or 0.0 for each in origins])
        findings = self._pull_offs.follow(returns, frames["sample_start"])
        levels = self._layout.field(items, "levels").tolist()
        if levels[0][_BACKGROUND] and not self._comparison:
            raise InputError("the views were made with a background: give it to the verdict too")
        rises = self._comparison.measure(items) if self._comparison else []
        results = []
        for row, decision in enumerate(self._decide(outputs)):
            raised = flags.input_flags(levels[row]) + self._standing_flags
            tones.revise(decision, levels[row])
            withheld = flags.COARSE in raised and rounding.revise(
                decision, levels[row], self._layout.field(items[row], "spectrum")
            )
            if flags.SILENT in raised:
                decision = self._silence()
            elif self._comparison:
                raised += self._comparison.revise(decision, rises[row], returns[row])
            elif self._needs_background(decision, levels[row]) or withheld:
                raised.append(flags.NEEDS_BACKGROUND)
            pull_off = None
            if flags.SILENT not in raised:
                pull_off = self._pull_offs.revise(
                    decision, findings[row], returns[row], origins[row] or 0.0
                )
            if decision.label == NONE and decision.candidate in PULL_OFF_TYPES:
                raised.append(flags.NEEDS_HISTORY)
            if decision.suspected in self._without_jnr:
                decision.jnr_db = math.nan
            record = self._record(decision, places[row], raised)
            record["range_origin"] = "cpi" if origins[row] is None else "transmit"
            record["returns"] = listed[row]
            record["pull_off"] = pull_off
            results.append(record)
            results += self._debouncer.push(places[row], decision, raised)
        return results

    def reset(self) -> None:
        """After a gap or a retune. An open spell goes on if the jamming does."""
        self._lock.reset()
        self._pull_offs.reset()
        self._lowest_floor = math.inf

    def finish(self) -> list[Record]:
        """The events that the end of the stream settles. The judge is then as new."""
        self.reset()
        return self._debouncer.finish()

    def _origins(self, returns: np.ndarray, places: list[Frame]) -> list[float | None]:
        """Samples from each CPI's start to a transmit time. Gated data hides its window's delay."""
        origins: list[float | None] = []
        for row, place in enumerate(places):
            origin = place.pulse_origin
            if math.isnan(origin):
                origin = self._lock.origin(returns[row], place.sample_start)
            origins.append(None if self._gated or math.isnan(origin) else origin)
        return origins

    def _needs_background(self, decision: Decision, levels: list[float]) -> bool:
        # Samples that were zeroed lower the floor, which must not mark the CPIs that follow.
        if not levels[_NON_FINITE]:
            self._lowest_floor = min(self._lowest_floor, levels[_FLOOR] or math.inf)
        if decision.candidate in NOISE_TYPES:
            return levels[_KURTOSIS] > MAX_FM_KURTOSIS
        return decision.label == NONE and levels[_FLOOR] > FLOOR_STEP * self._lowest_floor

    def _silence(self) -> Decision:
        scores = [float(name == NONE) for name in self._names]
        return Decision(scores, [NONE] * len(HEADS), NONE, NONE, 1.0, -math.inf, False, 0.0)

    def _record(self, decision: Decision, place: Frame, raised: list[str]) -> Record:
        return records.build(
            "cpi",
            seq=place.seq,
            sample_start=place.sample_start,
            sample_count=place.sample_count,
            time=place.time,
            label=decision.label,
            confidence=round(decision.confidence, 4),
            candidate=decision.candidate,
            jnr_db=records.decibels(decision.jnr_db),
            flags=raised,
            votes=dict(zip(HEADS, decision.votes, strict=True)),
            scores=dict(zip(self._names, decision.scores, strict=True)),
        )
