"""The front end's returns in the units that records give them in."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..radar import LIGHT_MPS, Radar

LISTED_RETURNS = 8


class ReturnLister:
    def __init__(self, radar: Radar) -> None:
        metres_per_sample = LIGHT_MPS / 2 / radar.rate
        self._stride = radar.stride
        # Leakage measured a hair before the transmit time is at zero range, not at the furthest.
        self._early_samples = radar.rate / radar.bandwidth
        self._has_doppler = radar.pulses > 1
        self._has_velocity = self._has_doppler and radar.carrier is not None
        mps_per_hz = LIGHT_MPS / 2 / (radar.carrier or np.inf)
        # From delay, Doppler and strength to hundredths of m, m/s, Hz and dB.
        self._to_hundredths = 100 * np.array(
            [
                [metres_per_sample, 0, 0, 0],
                [0, mps_per_hz / radar.pri, 1 / radar.pri, 0],
                [0, 0, 0, 1],
                [0, 0, 0, 0],
            ]
        )

    def __call__(self, returns: np.ndarray, origins: list[float]) -> list[list[dict[str, Any]]]:
        """For (batch, rows, 4) returns, with ranges counted from each CPI's origin, in samples."""
        rows = returns.astype(np.float64)
        delays = rows[..., 0]
        delays += np.subtract(self._early_samples, origins)[:, None]
        delays %= self._stride
        delays -= self._early_samples
        has_doppler, has_velocity = self._has_doppler, self._has_velocity
        return [
            [
                {
                    "range_m": range_m,
                    "velocity_mps": velocity_mps if has_velocity else None,
                    "doppler_hz": doppler_hz if has_doppler else None,
                    "snr_db": snr_db,
                }
                for range_m, velocity_mps, doppler_hz, snr_db in cpi
                if snr_db > 0
            ]
            for cpi in (np.rint(rows @ self._to_hundredths) / 100).tolist()
        ]
