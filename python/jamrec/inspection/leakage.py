"""Pulse timing from the transmitter's leakage into the receiver, for absolute ranges."""

import math

import numpy as np

from ..radar import Radar

# Leakage stands far above the noise in every single sample, where an echo needs the processing
# gain to be seen at all. One pulse shows no Doppler, so there strength alone has to tell.
MIN_SAMPLE_SNR_DB = 25.0
MIN_SINGLE_PULSE_SNR_DB = 30.0
MIN_LEAD_DB = 10.0  # over every other stationary return
MAX_DOPPLER_BINS = 0.04
MAX_CHANGE_DB = 3.0
MAX_DRIFT = 20e-6
CONFIRMING_CPIS = 3
COASTING_CPIS = 50
_AVERAGED_CPIS = 16
_NOTHING = (0.0, 0.0, 0.0)


class LeakageLock:
    """Follows the one return that is stationary, steady and far too strong for an echo."""

    def __init__(self, radar: Radar) -> None:
        self._stride = radar.stride
        self._cell = radar.rate / radar.bandwidth
        gain_db = 10 * math.log10(radar.bandwidth * radar.pulse_width * radar.pulses)
        least_db = MIN_SAMPLE_SNR_DB if radar.pulses > 1 else MIN_SINGLE_PULSE_SNR_DB
        # A range gate opens after the transmission, so what is strong in it is an echo.
        self._least_db = math.inf if radar.window else gain_db + least_db
        # Drift in the sample clock also shifts a chirp that is off centre in frequency.
        drift_doppler = MAX_DRIFT * abs(radar.offset) * radar.pri
        self._max_doppler = (
            MAX_DOPPLER_BINS / radar.pulses + drift_doppler if radar.pulses > 1 else math.inf
        )
        self._half_bin = 0.5 / radar.pulses
        self.reset()

    def reset(self) -> None:
        """Forgets the timing, as after a gap or a retune."""
        self._sightings = self._misses = self._seen_at = 0
        self._delay = self._drift = self._level_db = 0.0

    def origin(self, returns: np.ndarray, sample_start: int) -> float:
        """Samples from this CPI's start to a transmit time; NaN while there is no lock.

        `returns` is the front end's field of that name. Call it for each CPI in order.
        """
        if self._sightings < CONFIRMING_CPIS:
            self._acquire(returns, int(sample_start))
        else:
            self._follow(returns, int(sample_start))
        return (
            self._predicted(int(sample_start)) if self._sightings >= CONFIRMING_CPIS else math.nan
        )

    def _acquire(self, returns: np.ndarray, sample: int) -> None:
        strong = returns[:, 3].max() >= self._least_db
        slow = sorted(self._slow(returns), reverse=True) if strong else []
        (level_db, delay, doppler), (next_db, _, _) = [*slow, _NOTHING, _NOTHING][:2]
        if level_db < max(self._least_db, next_db + MIN_LEAD_DB) or doppler > self._max_doppler:
            self._sightings = 0
            return
        error = self._error(delay, sample)
        gate = self._cell + MAX_DRIFT * (sample - self._seen_at)
        if (
            self._sightings
            and abs(error) <= gate
            and abs(level_db - self._level_db) < MAX_CHANGE_DB
        ):
            self._update(error, sample)
        else:
            self._sightings, self._seen_at, self._delay, self._drift = 1, sample, delay, 0.0
        self._level_db = level_db

    def _follow(self, returns: np.ndarray, sample: int) -> None:
        # Noise jamming can bury the leakage, so place alone identifies it from here on.
        errors = [self._error(delay, sample) for _, delay, _ in self._slow(returns)]
        error = min(errors, key=abs, default=math.inf)
        if abs(error) <= 2 * self._cell + MAX_DRIFT / 10 * (sample - self._seen_at):
            self._update(error, sample)
            return
        self._misses += 1
        if self._misses > COASTING_CPIS:
            self.reset()

    def _slow(self, returns: np.ndarray) -> list[tuple[float, float, float]]:
        """Level, delay and size of Doppler of the returns in the bin of zero Doppler."""
        return [
            (level_db, delay, abs(doppler))
            for delay, doppler, prominence_db, level_db in returns.tolist()
            if prominence_db > 0 and abs(doppler) <= self._max_doppler + self._half_bin
        ]

    def _predicted(self, sample: int) -> float:
        elapsed = sample - self._seen_at
        return (self._delay - elapsed + self._drift * elapsed) % self._stride

    def _error(self, delay: float, sample: int) -> float:
        return math.remainder(delay - self._predicted(sample), self._stride)

    def _update(self, error: float, sample: int) -> None:
        """The gains of a least-squares line through the sightings, until they settle."""
        self._sightings += 1
        n = min(self._sightings, _AVERAGED_CPIS)
        self._delay = self._predicted(sample) + error * 2 * (2 * n - 1) / (n * (n + 1))
        self._drift += error * 6 / (n * (n + 1)) / max(sample - self._seen_at, 1)
        self._seen_at, self._misses = sample, 0
