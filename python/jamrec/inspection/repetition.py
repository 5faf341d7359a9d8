"""The pulse repetition interval, from the peaks of the samples' autocorrelation."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..radar import MIN_STRIDE

_CANDIDATES = 4
_MAX_DIVISOR = 64
_MULTIPLES = 12
_MOST_ROWS = 1024
# Over the local median of a Rayleigh magnitude: noise gets there once in 2^25 lags.
_SIGNIFICANT = 5.0


class Repetition(NamedTuple):
    """In samples."""

    period: float
    error: float


class Train(NamedTuple):
    """What the PRIs have most in common, how many of them hold it, and how many are loud."""

    two_pris: np.ndarray
    holding: int
    loud: int


class Autocorrelation:
    """Its magnitude peaks at every multiple of the PRI, whatever the pulses' Doppler."""

    def __init__(self, samples: np.ndarray) -> None:
        spectrum = np.fft.fft(samples, fast_size(len(samples) * 3 // 2 + 1))
        self._values = np.fft.ifft(spectrum.real**2 + spectrum.imag**2)[: len(samples) // 2]
        self._power = samples.real**2 + samples.imag**2
        magnitude = np.abs(self._values)
        # White noise adds to lag 0 only, so lag 1 is where the signal's own peak is measured.
        self._lobe = int(np.argmax(magnitude[1:4096] < 0.5 * magnitude[1])) + 1
        block = min(max(256, 32 * self._lobe), len(magnitude))
        blocks = magnitude[: len(magnitude) // block * block].reshape(-1, block)
        floor = np.median(blocks[:, :: max(block // 64, 1)], axis=1, keepdims=True)
        threshold = np.maximum(_SIGNIFICANT * floor, 1e-4 * magnitude[0])
        self._peaks = np.where(blocks > threshold, blocks, 0).ravel()
        self._shortest = max(MIN_STRIDE, 4 * self._lobe)
        self._peaks[: self._shortest] = 0

    def height(self, lag: float, reach: int = 1) -> float:
        """Of the peak within `reach` of a lag; 0 where nothing stands out."""
        nearby = self._peaks[max(round(lag) - reach, 0) : round(lag) + reach + 1]
        return float(nearby.max(initial=0))

    def repetition(self) -> Repetition | None:
        """None unless the signal comes back again and again at one interval."""
        remaining = self._peaks.copy()
        for _ in range(_CANDIDATES):
            lag = int(remaining.argmax())
            if remaining[lag] == 0:
                break
            period = self._fundamental(self._refined(lag))
            fits_twice = 2 * period < len(self._peaks) - 1
            if fits_twice and self._repeats(period, range(1, _MULTIPLES), 0.05 * remaining[lag]):
                return self._followed(period)
            remaining[max(lag - self._shortest, 0) : lag + self._shortest] = 0
        return None

    def _repeats(self, period: float, multiples: Iterable[int], least: float) -> bool:
        """Whether many are peaks: unlike Dopplers, or random phases, can cancel at any one."""
        lags = [k * period for k in multiples if k * period < len(self._peaks) - 1]
        found = sum(self.height(lag, 1 + self._lobe // 4) > least for lag in lags)
        return found >= max(0.4 * len(lags), min(2, len(lags)), 1)

    def _fundamental(self, lag: float) -> float:
        least = 0.05 * self.height(lag)
        for divisor in range(min(_MAX_DIVISOR, int(lag / self._shortest)), 1, -1):
            period = lag / divisor
            own = [k for k in range(1, max(2 * divisor, _MULTIPLES)) if math.gcd(k, divisor) == 1]
            if self._repeats(period, own, least) and self._same_envelope(period, lag):
                return period
        return lag

    def _same_envelope(self, period: float, lag: float) -> bool:
        """Two targets half a PRI apart make a peak there too, but the envelope tells."""
        # In eighths of the period, which hides the fringes of overlapping echoes; folded at `lag`.
        eighths = 8 * round(lag / period)
        edges = np.arange(int(len(self._power) / lag) * eighths + 1) * period / 8
        sums = np.diff(np.interp(edges, np.arange(len(self._power)), np.cumsum(self._power)))
        folds = sums.reshape(-1, eighths // 8, 8)
        folded, by_chance = folds.mean(axis=0), folds.var(axis=0).mean() / max(len(folds) - 1, 1)
        unlike = np.mean((folded - folded.mean(axis=0)) ** 2) - by_chance  # as echoes fluctuate
        return bool(unlike < 0.3 * folded.var() + (0.05 * folded.mean()) ** 2)

    def _followed(self, period: float) -> Repetition:
        """A peak's place is equally sure at any multiple, so the furthest gives the PRI best."""
        multiple, reach, least = 1, 1 + self._lobe // 2, 0.1 * self.height(period, self._lobe)
        trial = 2
        while (lag := round(trial * period)) + reach < len(self._peaks) and trial <= 4 * multiple:
            if self.height(lag, reach) > least:
                top = lag - reach + int(self._peaks[lag - reach : lag + reach + 1].argmax())
                multiple, period = trial, self._refined(top) / trial
            trial = math.ceil(trial * 1.3)
        return Repetition(period, 0.05 * self._lobe / multiple)

    def _refined(self, lag: int) -> float:
        """Band-limited interpolation about the signal's own centre, which may be at Nyquist."""
        taps = np.arange(-min(16, lag), min(17, len(self._values) - lag))
        centre = np.angle(self._values[1])
        nearby = self._values[lag + taps] * np.exp(-1j * centre * taps)
        shifts = np.linspace(-1, 1, 401)
        distance = shifts[:, None] - taps
        kernel = np.sinc(distance) * np.cos(np.pi * distance / 36) ** 2
        return lag + float(shifts[np.abs(kernel @ nearby).argmax()])


def fast_size(least: int) -> int:
    """A length from `least` up that the FFT is quick at."""
    return min(odd << max(math.ceil(math.log2(least / odd)), 0) for odd in (1, 3, 5, 9))


def common_pulse(samples: np.ndarray, period: float) -> Train:
    """The principal component of the PRIs, which integrates pulses of any Doppler or phase."""
    length = min(math.ceil(2 * period), len(samples))
    starts = np.arange(0, len(samples) - length + 0.5, period)
    if len(starts) > _MOST_ROWS:
        sums = np.cumsum(np.abs(samples) ** 2)[starts.astype(int)]
        starts = starts[np.argmax(sums[_MOST_ROWS:] - sums[:-_MOST_ROWS]) :][:_MOST_ROWS]
    whole = starts.astype(int)
    rows = np.lib.stride_tricks.sliding_window_view(samples, length)[whole]
    if np.abs(starts - np.rint(starts)).max() > 0.02 or np.any(whole != np.rint(starts)):
        rows = _advanced(rows, starts - whole, np.angle(np.vdot(samples[:-1], samples[1:])))
    norms = np.linalg.norm(rows, axis=1)
    pulse = rows[norms.argmax()]
    for _ in range(8):
        weights = rows @ pulse.conj()
        pulse = weights.conj() @ rows / np.linalg.norm(weights)
    holding = np.count_nonzero(np.abs(weights) > 0.5 * np.abs(weights).max())
    return Train(pulse, int(holding) + 1, int(np.count_nonzero(norms > 0.8 * norms.max())) + 1)


def _advanced(rows: np.ndarray, fractions: np.ndarray, centre_rad: float) -> np.ndarray:
    size = fast_size(rows.shape[1])
    about_centre = (2 * np.pi * np.fft.fftfreq(size) - centre_rad + np.pi) % (2 * np.pi) - np.pi
    spectra = np.fft.fft(rows, size) * np.exp(1j * np.outer(fractions, about_centre))
    return np.fft.ifft(spectra)[:, : rows.shape[1]]
