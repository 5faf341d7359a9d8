"""Pulses as functions of time, so that a jammer reads like its equation and any delay is exact."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.fft

from .._sim import phasor
from ..radar import Radar

_OVERSAMPLING = 16


@dataclass(frozen=True)
class Waveform:
    """`at(t)` is complex64, and zero outside `start <= t < stop`.

    `t` rises by one along its last axis, and its rows differ by at most one sample.
    """

    start: float
    stop: float
    at: Callable[[np.ndarray], np.ndarray]

    def samples(self) -> np.ndarray:
        return self.at(np.arange(math.ceil(self.start), math.ceil(self.stop), dtype=float))

    def delayed(self, delay: float) -> Waveform:
        return Waveform(self.start + delay, self.stop + delay, lambda t: self.at(t - delay))

    def times(self, factor: Callable[[np.ndarray], np.ndarray]) -> Waveform:
        return Waveform(self.start, self.stop, lambda t: self.at(t) * factor(t))

    def scaled(self, gain: complex) -> Waveform:
        return Waveform(self.start, self.stop, lambda t: self.at(t) * np.complex64(gain))

    def shifted(self, frequency: float, origin: float = 0.0) -> Waveform:
        """Times a tone whose phase is zero at `origin`."""
        return self.times(lambda t: phasor(frequency * (t - origin)))

    def cut(self, start: float, stop: float) -> Waveform:
        kept = self.times(lambda t: (t >= start) & (t < stop))
        return Waveform(max(start, self.start), min(stop, self.stop), kept.at)

    def sliced(self, width: float, period: float) -> Waveform:
        """The first `width` of every `period`, counted from time zero."""
        last = (math.ceil(self.stop / period - 1e-9) - 1) * period
        kept = self.times(lambda t: t - np.floor(t / period) * period < width)
        return Waveform(self.start, min(self.stop, last + width), kept.at)

    def quantised(self, bits: int, phase_only: bool) -> Waveform:
        """As stored by a repeater's memory that keeps `bits` of I and of Q, or of the phase."""
        levels = 2**bits

        def at(t: np.ndarray) -> np.ndarray:
            x = self.at(t)
            if phase_only:
                turns = np.rint(np.angle(x) * (levels / math.tau)) / levels
                return phasor(turns) * (x != 0)
            steps = np.floor(x.view(np.float32) * (0.499 * levels)) + 0.5
            return (steps * (2 / levels)).view(np.complex64) * (x != 0)

        return Waveform(self.start, self.stop, at)


def superpose(parts: Sequence[Waveform]) -> Waveform:
    """The sum of the parts, each evaluated only where it is on."""
    if len(parts) == 1:
        return parts[0]

    def at(t: np.ndarray) -> np.ndarray:
        total = np.zeros(t.shape, np.complex64)
        first = t.flat[0]
        for part in parts:
            on = slice(max(int(part.start - first) - 2, 0), max(int(part.stop - first) + 3, 0))
            if t[..., on].size:
                total[..., on] += part.at(t[..., on])
        return total

    return Waveform(min(part.start for part in parts), max(part.stop for part in parts), at)


def chirp(width: float, sweep: float, centre: float = 0.0) -> Waveform:
    """Equation 1: rect(t / T) exp(j 2 pi (f0 t + k t^2 / 2)), k = sweep / T, starting at 0."""

    def at(t: np.ndarray) -> np.ndarray:
        u = t - width / 2
        return phasor(u * (centre + sweep / (2 * width) * u)) * ((t >= 0) & (t < width))

    return Waveform(0.0, width, at)


def interpolated(samples: np.ndarray, centre: float = 0.0) -> Waveform:
    """A measured pulse, scaled to unit power, whose spectrum lies around `centre`."""
    count = len(samples)
    size = scipy.fft.next_fast_len(count + 32)
    baseband = samples * phasor(-centre * np.arange(count)) / np.sqrt(np.mean(abs(samples) ** 2))
    spectrum = np.zeros(size * _OVERSAMPLING, np.complex64)
    spectrum[np.arange(size) - size // 2] = scipy.fft.fftshift(scipy.fft.fft(baseband, size))
    table = scipy.fft.ifft(spectrum) * _OVERSAMPLING

    def at(t: np.ndarray) -> np.ndarray:
        index = np.floor(t * _OVERSAMPLING).astype(np.intp)
        past = (t * _OVERSAMPLING - index).astype(np.float32)
        before, after = table.take(index, mode="wrap"), table.take(index + 1, mode="wrap")
        return (before + past * (after - before)) * ((t >= 0) & (t < count))

    return Waveform(0.0, count, at).shifted(centre)


def imperfect(pulse: Waveform, rise: float, droop: float, bend: float) -> Waveform:
    """As a real transmitter sends it.

    Its edges take the share `rise` of its width, its amplitude falls by the share `droop`, and an
    error in its slope leaves `bend` cycles of phase at each end.
    """

    def error(t: np.ndarray) -> np.ndarray:
        u = t / pulse.stop - 0.5
        size = np.minimum((0.5 - abs(u)) / rise + 0.05, 1) * (1 - droop * u)
        return phasor(4 * bend * u**2) * size.astype(np.float32)

    return pulse.times(error)


def transmitted(radar: Radar) -> Waveform:
    """The pulse that a radar sends."""
    centre = radar.offset / radar.rate
    if radar.reference is not None:
        return interpolated(radar.reference, centre)
    sweep = radar.bandwidth / radar.rate * (1 if radar.sweep == "up" else -1)
    return chirp(radar.pulse_width * radar.rate, sweep, centre)
