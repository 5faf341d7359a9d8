"""Judges against a background both ways: it reveals white noise, and it excuses clutter."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .. import views
from ..labels import NOISE_TYPES, NONE, PULL_OFF_TYPES, UNKNOWN
from ..radar import Radar
from . import flags
from .background import DIFFUSE, FLOOR, LEVEL_COUNT, POWER, Background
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
MEASURED_CONFIDENCE = 0.99
CONTINUOUS_TYPES = ("SN", "NC")


def margin_db(background: Background, radar: Radar) -> float:
    """How far the floor must rise to be jamming, whatever the model says."""
    noise_db = noise_spread_db(radar)
    if background.clutter_limited:
        return max(CLUTTER_DRIFT_DB, 3 * float(background.spread_db[FLOOR])) + noise_db
    return RECEIVER_MARGIN_DB + 5 * max(float(background.spread_db[FLOOR]), noise_db)


class Comparison:
    def __init__(
        self, background: Background, radar: Radar, classes: Sequence[str], layout: views.Layout
    ) -> None:
        background.check(radar)
        self._layout = layout
        self._classes = list(classes)
        self._mean_db = background.mean_db.astype(np.float64)
        self._mean = (10 ** (self._mean_db / 10)).tolist()
        spread_db = np.maximum(background.spread_db, noise_spread_db(radar))
        self._power_spread_db = float(background.spread_db[POWER])
        self._margin_db = margin_db(background, radar)
        if background.clutter_limited:
            self._drift_db = CLUTTER_DRIFT_DB
            self._allowance_db = np.full(LEVEL_COUNT, CLUTTER_SHAPE_DB) + 2 * spread_db
            self._allowance_db[FLOOR] = noise_spread_db(radar)
        else:
            self._drift_db = RECEIVER_DRIFT_DB
            self._allowance_db = 0.1 + 5 * spread_db
            # A few CPIs say little about how far a fluctuating scene can swing.
            self._allowance_db *= 1 + 2 / background.cpis

    def measure(self, items: np.ndarray) -> list[list[float]]:
        """For each CPI: the rise in dB of floor, diffuse and total power, and the worst excess."""
        rise_db = levels_db(items, self._layout) - self._mean_db
        excess_db = (rise_db - self._allowance_db).max(axis=1, keepdims=True)
        return np.concatenate((rise_db[:, : POWER + 1], excess_db), axis=1).tolist()

    def revise(self, decision: Decision, measured: list[float]) -> list[str]:
        """Changes `decision` where the background knows better, and returns the flags for it."""
        floor_db, diffuse_db, power_db, excess_db = measured
        if floor_db > self._margin_db and self._added_noise(floor_db, power_db):
            if decision.label == NONE:
                self._name_noise(decision)
            if decision.label in CONTINUOUS_TYPES:
                added = self._mean[DIFFUSE] * (_linear(diffuse_db) - 1) / self._mean[FLOOR]
                decision.jnr_db = 10 * math.log10(max(added, _linear(floor_db) - 1))
            decision.firm = True
            return [flags.ABOVE_BACKGROUND]
        if floor_db < -self._margin_db:
            return [flags.BELOW_BACKGROUND]
        within = excess_db <= min(max(floor_db, 0.0), self._drift_db)
        if within and (decision.label in NOISE_TYPES or decision.label == UNKNOWN):
            decision.label, decision.confidence, decision.firm = NONE, MEASURED_CONFIDENCE, False
            return [flags.WITHIN_BACKGROUND]
        return []

    def _added_noise(self, floor_db: float, power_db: float) -> bool:
        """Rather than more gain, which lifts the returns too, or a strong return's skirt."""
        added = self._mean[FLOOR] * (_linear(floor_db) - 1) / self._mean[POWER]
        doubt_db = 1 + 3 * self._power_spread_db
        told_apart = floor_db - 10 * math.log10(1 + added) > 2 * doubt_db
        if told_apart and abs(power_db - floor_db) < doubt_db:
            return False
        return _linear(power_db) - _linear(doubt_db) < added * _linear(SKIRT_DB)

    def _name_noise(self, decision: Decision) -> None:
        # Pulse-length noise shows in the views, so what the model missed altogether is continuous.
        names = NOISE_TYPES if decision.candidate in NOISE_TYPES else CONTINUOUS_TYPES
        scores = {name: decision.scores[self._classes.index(name)] for name in names}
        total = sum(scores.values())
        decision.label = max(scores, key=scores.__getitem__)
        decision.confidence = MEASURED_CONFIDENCE * scores[decision.label] / total
        if decision.candidate == NONE or decision.candidate in PULL_OFF_TYPES:
            decision.candidate = decision.label
            decision.scores = [
                (1 - MEASURED_CONFIDENCE) * score
                + MEASURED_CONFIDENCE * scores.get(name, 0.0) / total
                for name, score in zip([*self._classes, NONE], decision.scores, strict=True)
            ]


def _linear(db: float) -> float:
    return 10 ** (db / 10)
