"""Judges against a background both ways: it reveals white noise, and it excuses clutter."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import views
from ..labels import NOISE_TYPES, NONE, PULL_OFF_TYPES, REPEATER_TYPES, UNKNOWN
from ..radar import Radar
from . import flags
from .background import BANDS, DIFFUSE, DOPPLER_BANDS, FLOOR, POWER, Background
from .decision import Decision
from .levels import levels_db, noise_spread_db

# A receiver's gain and noise figure wander by tenths of a decibel with temperature.
RECEIVER_DRIFT_DB = 0.5
RECEIVER_MARGIN_DB = 1.5
# Backscatter changes by a factor of about four with wind, terrain and where the beam points.
CLUTTER_DRIFT_DB = 6.0
CLUTTER_SHAPE_DB = 3.0
# Phase noise and quantisation raise the floor under a strong return, but this far below it.
SKIRT_DB = 30.0
# A return's peak understates its energy by the tapers' losses and its sidelobes.
RETURN_ENERGY_DB = 6.0
# Under the heaviest taper a return reaches this far in Doppler.
SKIRT_BINS = 3
MEASURED_CONFIDENCE = 0.99
CONTINUOUS_TYPES = ("SN", "NC")

_TONES = views.LEVELS.index("tones")


def margin_db(background: Background, radar: Radar) -> float:
    """How far the floor must rise to be jamming, whatever the model says."""
    noise_db = noise_spread_db(radar)
    if background.clutter_limited:
        return max(CLUTTER_DRIFT_DB, 3 * float(background.spread_db[FLOOR])) + noise_db
    return RECEIVER_MARGIN_DB + 5 * max(float(background.spread_db[FLOOR]), noise_db)


class Rise(NamedTuple):
    """Of one CPI over the background, in dB."""

    floor_db: float
    diffuse_db: float
    power_db: float
    excess_db: float  # of whichever level is furthest over its allowance
    # Of the Doppler bands where clutter is or may be, the one that is furthest over its margin.
    clutter_excess_db: float
    clutter_added: float  # power, with that of the bands beside it, since a line may straddle two
    clutter_band: float
    tones: float  # their power, and not a rise


class Comparison:
    def __init__(
        self, background: Background, radar: Radar, classes: Sequence[str], layout: views.Layout
    ) -> None:
        background.check(radar)
        self._layout, self._classes, self._radar = layout, list(classes), radar
        self._clutter_limited = background.clutter_limited
        self._mean_db = background.mean_db.astype(np.float64)
        self._mean = (10 ** (self._mean_db / 10)).tolist()
        self._margin_db = margin_db(background, radar)
        self._power_spread_db = float(background.spread_db[POWER])
        spread_db = np.maximum(background.spread_db, noise_spread_db(radar))
        if background.clutter_limited:
            allowance_db = CLUTTER_DRIFT_DB + CLUTTER_SHAPE_DB + spread_db
            allowance_db[: POWER + 1] = self._margin_db
        else:
            # A few CPIs say little about how far a fluctuating scene can swing.
            allowance_db = (0.1 + 5 * spread_db) * (1 + 2 / background.cpis)
        bands_db = self._mean_db[DOPPLER_BANDS]
        watched = (bands_db > bands_db.min() + CLUTTER_SHAPE_DB) & (not background.clutter_limited)
        watched[BANDS // 2 - 1 : BANDS // 2 + 1] = True  # either side of zero Doppler
        drift_db = CLUTTER_DRIFT_DB + CLUTTER_SHAPE_DB * background.clutter_limited
        self._allowance_db = allowance_db
        self._clutter_margin_db = np.where(
            watched & (radar.pulses >= BANDS),
            drift_db + 3 * spread_db[DOPPLER_BANDS] * (1 + 2 / background.cpis),
            np.inf,
        )

    def measure(self, items: np.ndarray) -> list[Rise]:
        rise_db = levels_db(items, self._layout) - self._mean_db
        excess_db = (rise_db - self._allowance_db).max(axis=1)
        bands_db = rise_db[:, DOPPLER_BANDS] - np.maximum(rise_db[:, [FLOOR]], 0)
        over_db = bands_db - self._clutter_margin_db
        band = over_db.argmax(axis=1)
        added = np.maximum(_linear(bands_db) - 1, 0) * self._mean[DOPPLER_BANDS] / BANDS
        around = np.take_along_axis(added, np.add.outer(band, (-1, 0, 1)) % BANDS, axis=1)
        clutter = over_db.max(axis=1), around.sum(axis=1), band
        tones = self._layout.field(items, "levels")[:, _TONES]
        rows = np.column_stack((rise_db[:, : POWER + 1], excess_db, *clutter, tones))
        return list(map(Rise._make, rows.tolist()))

    def revise(self, decision: Decision, rise: Rise, returns: np.ndarray) -> list[str]:
        """Changes `decision` where the background knows better, and returns the flags for it."""
        if self._added_noise(rise):
            if decision.label == NONE:
                # Pulse-length noise shows in the views, so what the model missed is continuous.
                seen = decision.candidate in NOISE_TYPES
                self._name(decision, NOISE_TYPES if seen else CONTINUOUS_TYPES)
            if decision.label in CONTINUOUS_TYPES:
                added = max(
                    self._added(DIFFUSE, rise.diffuse_db), self._added(FLOOR, rise.floor_db)
                )
                decision.jnr_db = _decibels(added / self._mean[FLOOR])
            decision.firm = True
            return [flags.ABOVE_BACKGROUND]
        if rise.floor_db < -self._margin_db:
            return [flags.BELOW_BACKGROUND]
        if decision.label == NONE and (added := self._added_clutter(decision, rise, returns)):
            self._name(decision, ("NC",))
            decision.jnr_db = _decibels(added / self._mean[FLOOR])
            return [flags.ABOVE_BACKGROUND]
        suspected = decision.suspected
        if suspected in (*NOISE_TYPES, UNKNOWN) and self._within(rise, suspected):
            decision.label, decision.confidence, decision.firm = NONE, MEASURED_CONFIDENCE, False
            return [flags.WITHIN_BACKGROUND]
        return []

    def _added(self, level: int, rise_db: float) -> float:
        return self._mean[level] * (_linear(rise_db) - 1)

    def _within(self, rise: Rise, label: str) -> bool:
        if not self._clutter_limited:
            return rise.excess_db <= min(max(rise.floor_db, 0.0), RECEIVER_DRIFT_DB)
        # Noise that lasts one pulse adds less to the mean than drifting clutter may.
        duty = self._radar.pulse_width * self._radar.rate / self._radar.stride
        most = duty * (_linear(self._margin_db) - 1) if label == "NP" else math.inf
        return rise.excess_db <= 0 and _linear(rise.power_db) - 1 <= most

    def _added_clutter(self, decision: Decision, rise: Rise, returns: np.ndarray) -> float:
        """The power of repeated NC at clutter's Doppler: what no returns or spurs explain."""
        if rise.clutter_excess_db <= 0 or decision.candidate in REPEATER_TYPES:
            return 0.0
        gain_db, added = max(rise.floor_db, 0.0), rise.clutter_added
        apart = np.abs((returns[:, 1] - (rise.clutter_band + 0.5) / BANDS) % 1 - 0.5)
        near = (returns[:, 2] > 0) & (apart < 1.5 / BANDS + SKIRT_BINS / self._radar.pulses)
        peaks = float(np.sum(_linear(returns[:, 3] + RETURN_ENERGY_DB), where=near))
        in_returns = peaks * self._mean[FLOOR] * _linear(gain_db) / self._radar.cpi_samples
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
        return _linear(power_db) - _linear(doubt_db) < added * _linear(SKIRT_DB)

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


def _linear(db: Any) -> Any:
    return 10 ** (db / 10)


def _decibels(ratio: float) -> float:
    return 10 * math.log10(ratio)
