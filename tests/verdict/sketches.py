"""Lists of returns as the front end would give them, without the cost of making the samples."""

import dataclasses

import numpy as np
from gnuradio.jamrec.radar import Radar

LIGHT_MPS = 299_792_458.0
RADAR = Radar(
    sample_rate=25e6, bandwidth=10e6, pulse_width=20e-6, pri=200e-6, pulses=64, carrier=3e9
)
FINE_RADAR = Radar(
    sample_rate=250e6, bandwidth=150e6, pulse_width=6e-6, pri=16e-6, pulses=64, carrier=3e9
)
THRESHOLD_DB = 13


@dataclasses.dataclass
class Flight:
    """Range and closing speed in each CPI, which need not agree."""

    range_m: np.ndarray
    closing_mps: np.ndarray
    level_db: np.ndarray


def flight(radar, cpis, range_m, closing_mps, level_db=30.0, acceleration_mps2=0.0):
    t = np.arange(cpis) * radar.pulses * radar.pri
    return Flight(
        range_m - closing_mps * t - acceleration_mps2 * t**2 / 2,
        closing_mps + acceleration_mps2 * t,
        np.full(cpis, float(level_db)),
    )


def pulled(radar, target, start, rate_mps=0.0, acceleration_mps2=0.0, jsr_db=10.0):
    """A copy that leaves the target at CPI `start`, which may be before the first."""
    t = (np.arange(len(target.range_m)) - start) * radar.pulses * radar.pri
    return Flight(
        target.range_m + rate_mps * t,
        target.closing_mps + acceleration_mps2 * t,
        np.where(t >= 0, target.level_db + jsr_db, -99),
    )


def sketch(radar, flights, rng, clutter=0, drift=0.0):
    """(CPIs, 32, 4), with `clutter` stray returns in each CPI and a clock that is `drift` fast."""
    cell, carrier = radar.rate / radar.bandwidth, radar.carrier or 3e9
    periods = np.array([radar.stride / cell, radar.pulses])
    level_db = np.array([each.level_db for each in flights]).T
    cpis = len(level_db)
    delays = np.array([each.range_m for each in flights]).T * 2 / LIGHT_MPS * radar.rate
    delays += drift * radar.cpi_samples * np.arange(cpis)[:, None]
    dopplers = np.array([each.closing_mps for each in flights]).T * 2 * carrier / LIGHT_MPS
    cells = np.stack([delays / cell, dopplers * radar.pri * radar.pulses], axis=-1)
    level_db = level_db + rng.normal(0, 6 * 10 ** (-np.maximum(level_db, 10) / 20))

    # A stronger return hides a weaker one nearby, which in turn makes it glint.
    apart = (cells[:, :, None] - cells[:, None] + periods / 2) % periods - periods / 2
    lead_db = level_db[:, None] - level_db[:, :, None]
    hides = (lead_db > 0) & (np.abs(apart).max(axis=-1) < 1.5 + np.minimum(lead_db, 30) / 14)
    glint = hides * 10 ** (-np.abs(lead_db) / 20) * np.cos(rng.uniform(0, 7, lead_db.shape))
    cells += 0.3 * np.einsum("cij,cijk->cjk", glint, apart)
    cells += rng.normal(0, 0.015 + 0.7 * 10 ** (-level_db[..., None] / 20), cells.shape)
    level_db = np.where(hides.any(axis=2) | (level_db < THRESHOLD_DB), 0, level_db)

    strays = np.stack(
        [rng.uniform(0, periods[0] / 4, (cpis, clutter)), rng.normal(0, 0.5, (cpis, clutter))], -1
    )
    cells = np.concatenate([cells, strays], axis=1)
    level_db = np.concatenate([level_db, rng.uniform(14, 30, (cpis, clutter))], axis=1)
    rows = np.stack(
        [cells[..., 0] * cell % radar.stride, (cells[..., 1] / radar.pulses + 0.5) % 1 - 0.5]
        + [level_db] * 2,
        axis=-1,
    )
    rows = np.take_along_axis(rows, np.argsort(-level_db)[:, :32, None], axis=1)
    returns = np.zeros((cpis, 32, 4), np.float32)
    returns[:, : rows.shape[1]] = rows * (rows[..., 2:3] > 0)
    return returns
