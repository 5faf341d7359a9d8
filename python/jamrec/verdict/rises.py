"""How far each CPI's levels have risen over a background's."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .. import views
from ..radar import Radar
from .background import BANDS, DOPPLER_BANDS, FLOOR, POWER, SPECTRUM_BANDS, Background
from .levels import levels_db, noise_spread_db
from .reflectors import POINT_CONTRAST_DB, are_fixed

# A receiver's gain and noise figure wander by tenths of a decibel with temperature.
RECEIVER_DRIFT_DB = 0.5
RECEIVER_MARGIN_DB = 1.5
# Backscatter changes by a factor of about four with wind, terrain and where the beam points.
CLUTTER_DRIFT_DB = 6.0
CLUTTER_SHAPE_DB = 3.0
# A return's peak understates its energy by the tapers' losses and its sidelobes.
RETURN_ENERGY_DB = 6.0
# Under the heaviest taper a return reaches this far in Doppler.
SKIRT_BINS = 3
SPUR_GROWTH = 1.15  # with the receiver's gain

_FLOOR, _TONES = map(views.LEVELS.index, ("floor", "tones"))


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
    excess_db: float  # of whichever level is furthest over its allowance, known spurs aside
    lenient_excess_db: float  # the same, less moving points and a wider drift of gain
    # Of the Doppler bands where clutter is or may be, the one that is furthest over its margin.
    clutter_excess_db: float
    clutter_added: float  # power, with that of the bands beside it, since a line may straddle two
    clutter_band: float
    tones: float  # their power, and not a rise


class Gauge:
    def __init__(self, background: Background, radar: Radar, layout: views.Layout) -> None:
        self._layout, self._radar, self._spurs = layout, radar, background.tones
        self._clutter_limited = background.clutter_limited
        self._mean_db = background.mean_db.astype(np.float64)
        self.mean = linear(self._mean_db).tolist()
        spread_db = np.maximum(background.spread_db, noise_spread_db(radar))
        if background.clutter_limited:
            allowance_db = CLUTTER_DRIFT_DB + CLUTTER_SHAPE_DB + spread_db
            allowance_db[: POWER + 1] = margin_db(background, radar)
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
        excesses_db = self._excesses_db(items, rise_db)
        bands_db = rise_db[:, DOPPLER_BANDS] - np.maximum(rise_db[:, [FLOOR]], 0)
        over_db = bands_db - self._clutter_margin_db
        band = over_db.argmax(axis=1)
        added = np.maximum(linear(bands_db) - 1, 0) * self.mean[DOPPLER_BANDS] / BANDS
        around = np.take_along_axis(added, np.add.outer(band, (-1, 0, 1)) % BANDS, axis=1)
        clutter = over_db.max(axis=1), around.sum(axis=1), band
        tones = self._layout.field(items, "levels")[:, _TONES]
        rows = np.column_stack((rise_db[:, : POWER + 1], *excesses_db, *clutter, tones))
        return list(map(Rise._make, rows.tolist()))

    def _excesses_db(self, items: np.ndarray, rise_db: np.ndarray) -> list[np.ndarray]:
        """The strict one and the lenient one."""
        now = linear(rise_db + self._mean_db)
        # A spur that drifts by a few hertz takes its power from one Doppler band to another.
        moved = np.zeros_like(now)
        left = np.maximum(self.mean - now, 0)[:, DOPPLER_BANDS].sum(axis=1, keepdims=True)
        moved[:, DOPPLER_BANDS] = np.minimum(left, BANDS * self._spurs) * SPUR_GROWTH
        # More gain lifts every band of the spectrum, where a jammer's noise lifts its own.
        room_db = (rise_db + self._allowance_db / 2)[:, SPECTRUM_BANDS].min(axis=1, keepdims=True)

        def excess_db(most_gain_db: Any, explained: np.ndarray) -> np.ndarray:
            gain_db = rise_db[:, [FLOOR]].clip(0, most_gain_db) * (not self._clutter_limited)
            allowed = linear(self._mean_db + self._allowance_db + gain_db) + explained
            return 10 * np.log10((now / allowed).max(axis=1))

        wider_db = room_db.clip(RECEIVER_DRIFT_DB, RECEIVER_MARGIN_DB)
        traffic = self._traffic(items)
        return [excess_db(RECEIVER_DRIFT_DB, moved), excess_db(wider_db, moved + traffic)]

    def _traffic(self, items: np.ndarray) -> np.ndarray:
        """The most that moving points can add to each level."""
        levels, returns = (self._layout.field(items, name) for name in ("levels", "returns"))
        moving = (returns[..., 2] > POINT_CONTRAST_DB) & ~are_fixed(returns, self._radar)
        points = self.powers(returns, levels[:, [_FLOOR]]) * moving
        near = self.near(returns[:, None, :, 1], np.arange(BANDS)[:, None], 0.5)
        added = np.zeros((len(items), len(self.mean)))
        added[:, DOPPLER_BANDS] = BANDS * (points[:, None] * near).sum(axis=2)
        added[:, POWER] = points.sum(axis=1)
        return added

    def powers(self, returns: np.ndarray, floor: Any) -> np.ndarray:
        """The most that each return can add to the mean power."""
        return linear(returns[..., 3] + RETURN_ENERGY_DB) * floor / self._radar.cpi_samples

    def near(self, dopplers: np.ndarray, band: Any, bands: float) -> np.ndarray:
        """Whether the skirts of returns reach within so many bands of the middle of one."""
        apart = np.abs((dopplers - (band + 0.5) / BANDS) % 1 - 0.5)
        return apart < bands / BANDS + SKIRT_BINS / self._radar.pulses


def linear(db: Any) -> Any:
    return 10 ** (db / 10)
