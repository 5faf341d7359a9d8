"""Looking for the profile's own pulse among stronger things, by matched filtering."""

import math

import numpy as np

from ..radar import Radar
from .repetition import fast_size
from .shape import Pulse

_TRIED_PEAKS = 24


def holds_own_pulse(samples: np.ndarray, radar: Radar, least_match: float = 0.0) -> bool:
    """Whether something compresses with all four quarters of the profile's pulse alike."""
    own = own_pulse(radar)
    if len(samples) < len(own):
        return False
    power = _compressed_power(samples, own)
    edges = np.linspace(0, len(own), 5).astype(int)[:-1]
    least, cell = 20 * np.median(power), math.ceil(radar.rate / radar.bandwidth)
    for _ in range(_TRIED_PEAKS):
        delay = int(power.argmax())
        if power[delay] <= least:
            break
        power[max(delay - 3 * cell, 0) : delay + 3 * cell] = 0
        products = samples[delay : delay + len(own)] * own.conj()
        quarters = np.add.reduceat(products, edges)
        total = quarters.sum()
        alike = np.abs(quarters - total / 4).max() < 0.15 * abs(total)
        match = abs(total) ** 2 / (len(own) * np.vdot(products, products).real)
        if alike and match > least_match and not _runs_on(samples, delay, radar):
            return True
    return False


def like_pulses(two_periods: np.ndarray, period: float, pulse: Pulse) -> int:
    """How many pulses of one strength share out the period, as those of a staggered PRI do."""
    own = two_periods[pulse.start : pulse.start + pulse.length]
    power = _compressed_power(two_periods, own)[: int(period)]
    # A peak between two samples loses up to 4 dB.
    peaks = np.flatnonzero(power > 0.4 * power.max())
    gaps = np.diff(peaks, append=peaks[0] + period)
    gaps = gaps[gaps > pulse.length]
    return len(gaps) if len(gaps) and gaps.max() < 2 * gaps.min() else 1


def _compressed_power(samples: np.ndarray, pulse: np.ndarray) -> np.ndarray:
    size = fast_size(len(samples) + len(pulse))
    compressed = np.fft.ifft(np.fft.fft(samples, size) * np.fft.fft(pulse, size).conj())
    return np.abs(compressed[: len(samples) - len(pulse) + 1]) ** 2


def _runs_on(samples: np.ndarray, delay: int, radar: Radar) -> bool:
    """Whether the chirp at `delay` goes on beyond the profile's pulse, being a longer one."""
    if radar.reference is not None:
        return False
    length = round(radar.pulse_width * radar.rate)
    index = np.arange(max(-length // 4, -delay), min(length * 5 // 4, len(samples) - delay))
    flat = samples[delay + index] * _chirp(radar, index).conj()
    before, within, after = np.split(flat, np.searchsorted(index, [0, length]))
    return max(abs(before.sum()), abs(after.sum())) > 0.18 * abs(within.sum())


def own_pulse(radar: Radar) -> np.ndarray:
    """The measured pulse, or else the ideal chirp."""
    if radar.reference is not None:
        return radar.reference
    return _chirp(radar, np.arange(round(radar.pulse_width * radar.rate)))


def _chirp(radar: Radar, index: np.ndarray) -> np.ndarray:
    time = index / radar.rate - radar.pulse_width / 2
    return np.exp(2j * np.pi * (radar.offset + chirp_slope(radar) * time / 2) * time)


def chirp_slope(radar: Radar) -> float:
    """In hertz per second."""
    return radar.bandwidth / radar.pulse_width * (1 if radar.sweep == "up" else -1)
