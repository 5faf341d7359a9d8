"""Judges against a background both ways: it reveals white noise, and it excuses clutter."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .. import views
from ..labels import NOISE_TYPES, NONE, PULL_OFF_TYPES, REPEATER_TYPES, UNKNOWN
from ..radar import Radar
from . import flags
from .background import DIFFUSE, FLOOR, POWER, Background
from .decision import Decision
from .reflectors import only_the_known
from .rises import SPUR_GROWTH, Gauge, Rise, linear, margin_db

# Phase noise and quantisation raise the floor under a strong return, but this far below it.
SKIRT_DB = 30.0
MEASURED_CONFIDENCE = 0.99
CONTINUOUS_TYPES = ("SN", "NC")


class Comparison:
    def __init__(
        self, background: Background, radar: Radar, classes: Sequence[str], layout: views.Layout
    ) -> None:
        background.check(radar)
        self._classes, self._radar = list(classes), radar
        self._gauge = Gauge(background, radar, layout)
        self.measure, self._mean = self._gauge.measure, self._gauge.mean
        self._clutter_limited = background.clutter_limited
        self._spurs, self._reflectors = background.tones, background.reflectors
        self._margin_db = margin_db(background, radar)
        self._power_spread_db = float(background.spread_db[POWER])

    def revise(self, decision: Decision, rise: Rise, returns: np.ndarray) -> list[str]:
        """Changes `decision` where the background knows better, and returns the flags for it."""
        if self._added_noise(rise):
            if decision.label == NONE:
                # Pulse-length noise shows in the views, so what the model missed is continuous.
                seen = decision.candidate in NOISE_TYPES
                self._name(decision, NOISE_TYPES if seen else CONTINUOUS_TYPES)
            if decision.label in CONTINUOUS_TYPES:
                # The floor is a density in the radar's band, which overstates narrow noise.
                added = self._added(DIFFUSE, rise.diffuse_db)
                added = added if added > 0 else self._added(FLOOR, rise.floor_db)
                decision.jnr_db = _decibels(added / self._mean[FLOOR])
            decision.firm = True
            return [flags.ABOVE_BACKGROUND]
        if rise.floor_db < -self._margin_db:
            return [flags.BELOW_BACKGROUND]
        if decision.label == NONE and (added := self._added_clutter(rise, returns)):
            seen = decision.candidate in REPEATER_TYPES
            self._name(decision, (decision.candidate, "NC") if seen else ("NC",))
            decision.jnr_db = _decibels(added / self._mean[FLOOR])
            return [flags.ABOVE_BACKGROUND]
        if self._within(rise, decision.suspected, returns):
            decision.label, decision.confidence, decision.firm = NONE, MEASURED_CONFIDENCE, False
            return [flags.WITHIN_BACKGROUND]
        return []

    def _added(self, level: int, rise_db: float) -> float:
        return self._mean[level] * (linear(rise_db) - 1)

    def _within(self, rise: Rise, label: str, returns: np.ndarray) -> bool:
        # Aircraft come and go, but narrow NP compresses into points too.
        excess_db = rise.excess_db if label == "NP" else rise.lenient_excess_db
        if label == "DFT":
            return excess_db <= 0 and only_the_known(returns, self._radar, self._reflectors)
        new_tones = rise.tones > SPUR_GROWTH * self._spurs + self._mean[FLOOR] / 10
        if label not in (*NOISE_TYPES, UNKNOWN) or (label == UNKNOWN and new_tones):
            return False
        if not self._clutter_limited:
            return excess_db <= 0
        # Noise that lasts one pulse adds less to the mean than drifting clutter may.
        duty = self._radar.pulse_width * self._radar.rate / self._radar.stride
        most = duty * (linear(self._margin_db) - 1) if label == "NP" else math.inf
        return excess_db <= 0 and linear(rise.power_db) - 1 <= most

    def _added_clutter(self, rise: Rise, returns: np.ndarray) -> float:
        """The power of repeated NC at clutter's Doppler: what no returns or spurs explain."""
        if rise.clutter_excess_db <= 0:
            return 0.0
        gain_db, added = max(rise.floor_db, 0.0), rise.clutter_added
        near = (returns[:, 2] > 0) & self._gauge.near(returns[:, 1], rise.clutter_band, 1.5)
        in_returns = self._gauge.powers(returns[near], self._mean[FLOOR] * linear(gain_db)).sum()
        return added if added > in_returns + rise.tones + self._mean[FLOOR] / 4 else 0.0

    def _added_noise(self, rise: Rise) -> bool:
        """Rather than more gain, which lifts the returns too, or a strong return's skirt."""
        floor_db, power_db = rise.floor_db, rise.power_db
        # The lowest of uneven clutter swings further than its mean.
        if min(floor_db, rise.diffuse_db if self._clutter_limited else math.inf) <= self._margin_db:
            return False
        added = self._added(FLOOR, floor_db) / self._mean[POWER]
        doubt_db = 1 + 3 * self._power_spread_db
        told_apart = floor_db - _decibels(1 + added) > 2 * doubt_db
        if told_apart and abs(power_db - floor_db) < doubt_db:
            return False
        return linear(power_db) - linear(doubt_db) < added * linear(SKIRT_DB)

    def _name(self, decision: Decision, names: Sequence[str]) -> None:
        scores = {name: decision.scores[self._classes.index(name)] for name in names}
        total = sum(scores.values())
        decision.label = max(scores, key=scores.__getitem__)
        decision.confidence = MEASURED_CONFIDENCE * scores[decision.label] / total
        decision.firm = True
        if decision.candidate == NONE or decision.candidate in PULL_OFF_TYPES:
            decision.candidate = decision.label
            decision.scores = [
                (1 - MEASURED_CONFIDENCE) * score
                + MEASURED_CONFIDENCE * scores.get(name, 0.0) / total
                for name, score in zip([*self._classes, NONE], decision.scores, strict=True)
            ]


def _decibels(ratio: float) -> float:
    return 10 * math.log10(ratio)
