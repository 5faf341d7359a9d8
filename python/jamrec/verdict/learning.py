"""Learns a `Background` from unjammed CPIs."""

from __future__ import annotations

import numpy as np

from .. import views
from ..errors import InputError
from ..radar import Radar
from .background import BANDS, DOPPLER_BANDS, FLOOR, LEVEL_COUNT, Background, radar_facts
from .flags import NON_FINITE, SILENT, input_flags
from .levels import levels_db, noise_spread_db
from .reflectors import are_fixed

MAX_KEPT_CPIS = 8192
# A CPI whose floor is this far over the quietest quarter's is taken to be jammed after all.
OUTLIER_DB = 6.0
# One that is this far under it, and beyond the others' scatter, holds a start-up or a dropout.
_FAINT_DB, _FAINT_DEVIATIONS = 1.0, 8
# By this much, the Doppler bands of a floor of clutter differ: in all, and in their quieter ranges.
_SLOPE_DB, _QUIET_SLOPE_DB = 0.5, 0.3


class BackgroundLearner:
    """Memory is bounded: of a long recording it keeps CPIs spread evenly over the whole."""

    def __init__(self, radar: Radar) -> None:
        self.cpis = 0
        self.unusable_cpis = 0
        self.loud_fraction = self.faint_fraction = 0.0
        self._radar = radar
        self._layout = views.layout("cpi")
        self._kept: list[np.ndarray] = []
        self._step = 1

    def add(self, items: np.ndarray) -> None:
        """Takes the output of a front end of format "cpi" that was given no background."""
        layout = self._layout
        picture = np.sort(layout.field(items, "rd_map"))
        quieter_db = picture[..., : picture.shape[-1] // 2].reshape(len(items), BANDS, -1).mean(2)
        tones = layout.field(items, "levels")[:, views.LEVELS.index("tones")]
        fixed = are_fixed(layout.field(items, "returns"), self._radar).sum(axis=1)
        spectra = layout.field(items, "spectrum")
        rows = np.c_[levels_db(items, layout), quieter_db, spectra, tones, fixed]
        for row, levels in zip(rows, layout.field(items, "levels").tolist(), strict=True):
            if {NON_FINITE, SILENT}.intersection(input_flags(levels)):
                self.unusable_cpis += 1
                continue
            if self.cpis % self._step == 0:
                self._kept.append(row.astype(np.float32))
            self.cpis += 1
            if len(self._kept) == MAX_KEPT_CPIS:
                self._kept, self._step = self._kept[::2], 2 * self._step

    def finish(self) -> Background:
        if not self._kept:
            cause = "every CPI is all zeros or holds NaN" if self.unusable_cpis else "no whole CPI"
            raise InputError(f"nothing to learn from ({cause}): give another recording")
        rows = np.array(self._kept, np.float64)
        # One CPI alone does not set the level, unless there are only two.
        floors_db = rows[:, FLOOR]
        usual_db = np.sort(floors_db)[max((len(rows) - 1) // 4, int(len(rows) > 2))]
        loud = floors_db > usual_db + OUTLIER_DB
        deviation_db = np.median(np.abs(floors_db[~loud] - np.median(floors_db[~loud])))
        faint = floors_db < usual_db - _FAINT_DB - _FAINT_DEVIATIONS * deviation_db
        self.loud_fraction, self.faint_fraction = float(loud.mean()), float(faint.mean())
        quiet = ~(loud | faint)
        levels, quieter_db, spectra, tones, fixed = np.hsplit(
            rows[quiet], [LEVEL_COUNT, LEVEL_COUNT + BANDS, -2, -1]
        )
        mean_db, spread_db = levels.mean(axis=0), levels.std(axis=0, ddof=len(levels) > 1)
        return Background(
            radar=radar_facts(self._radar),
            cpis=round(self.cpis * quiet.mean()),
            clutter_limited=self._clutter_limited(mean_db, spread_db, quieter_db),
            spectrum=spectra.mean(axis=0).astype(np.float32),
            mean_db=mean_db.astype(np.float32),
            spread_db=spread_db.astype(np.float32),
            tones=float(np.median(tones)),
            reflectors=round(np.median(fixed)),
        )

    def _clutter_limited(
        self, mean_db: np.ndarray, spread_db: np.ndarray, quieter_db: np.ndarray
    ) -> bool:
        """Receiver noise is steady in time and flat in Doppler. A floor that is not, is clutter.

        Targets raise Doppler bands too, but not the quieter half of their ranges.
        """
        noise_db = noise_spread_db(self._radar)
        unsteady = spread_db[FLOOR] > 0.3 + 3 * noise_db
        band_noise_db = noise_db * np.sqrt(BANDS / len(quieter_db))
        sloping = _slope_db(mean_db[DOPPLER_BANDS]) > _SLOPE_DB + 2 * band_noise_db
        sloping &= _slope_db(quieter_db.mean(axis=0)) > _QUIET_SLOPE_DB
        return bool(unsteady or (sloping and self._radar.pulses > 1))


def _slope_db(bands_db: np.ndarray) -> float:
    ordered = np.sort(bands_db)
    return float(ordered[BANDS * 3 // 8] - ordered[0])


def learn_background(radar: Radar, iq: np.ndarray) -> Background:
    """From unjammed samples in memory."""
    learner = BackgroundLearner(radar)
    learner.add(views.FrontEnd(radar, plan="estimate").process(iq))
    return learner.finish()
