"""A quick look at whether the pulses in a recording are those of its profile."""

import math

import numpy as np

from ..radar import Radar
from ..recordings import Recording
from ..units import si
from .estimate import lone_pulse
from .excerpts import loudest_excerpt
from .leakage import MAX_DRIFT
from .repetition import Autocorrelation, Repetition, common_pulse, fast_size
from .shape import Pulse, periodic_pulse

_EXCERPT_PULSES = 12
_EXCERPT_SAMPLES = (2**16, 2**20)


def describe_misfit(recording: Recording) -> str | None:
    """One line if pulses are visible and are not the profile's, else None."""
    radar = recording.radar
    size = int(np.clip(_EXCERPT_PULSES * radar.stride, *_EXCERPT_SAMPLES))
    samples = loudest_excerpt(recording, size)
    if len(samples) < max(128, radar.stride) or not samples.any():
        return None
    differences = _differences(samples, radar)
    if not differences:
        return None
    return (
        f"{recording.path}: the pulses seen do not fit the profile ({'; '.join(differences)}): "
        "unless they are a jammer's, correct it with the help of `jamrec inspect`"
    )


def _differences(samples: np.ndarray, radar: Radar) -> list[str]:
    differences, period = [], radar.stride
    if radar.pulses > 1 and (repetition := _other_repetition(samples, radar)):
        period = repetition.period
        differences.append(
            f"{period:.6g} samples per pulse, not {radar.window}"
            if radar.window
            else f"PRI {si(period / radar.rate, 's', 7)}, not {si(radar.pri, 's', 7)}"
        )
    common = common_pulse(samples, period).two_pris
    if _holds_own_pulse(common, radar):
        return differences
    if radar.pulses > 1:
        pulse = periodic_pulse(common, min(int(period), len(common)))
    else:
        pulse = lone_pulse(samples, int(period))
    return differences + (_pulse_differences(pulse, radar) if pulse else [])


def _other_repetition(samples: np.ndarray, radar: Radar) -> Repetition | None:
    correlation = Autocorrelation(samples)
    seen = correlation.repetition()
    if seen is None:
        return None
    # Harmless while the pulses walk by no more than a few range cells in a CPI.
    allowed = 3 * radar.rate / radar.bandwidth / radar.pulses + MAX_DRIFT * radar.stride
    if abs(seen.period - radar.stride) <= allowed + 4 * seen.error:
        return None
    # A repeater's copies have an interval of their own, but come again with the radar's pulses.
    ratio = radar.stride / seen.period
    own_too = correlation.height(radar.stride) > 0.3 * correlation.height(seen.period)
    unseen = 2 * radar.stride >= len(samples) and ratio > 1
    return None if unseen or (own_too and abs(ratio - round(ratio)) > 1e-3) else seen


def _holds_own_pulse(samples: np.ndarray, radar: Radar) -> bool:
    """Whether something compresses with all four quarters of the profile's pulse alike."""
    own = _own_pulse(radar)
    if len(samples) < len(own):
        return False
    size = fast_size(len(samples) + len(own))
    compressed = np.fft.ifft(np.fft.fft(samples, size) * np.fft.fft(own, size).conj())
    power = np.abs(compressed[: len(samples) - len(own) + 1]) ** 2
    edges = np.linspace(0, len(own), 5).astype(int)[:-1]
    for delay in np.argsort(power)[::-1][:32]:
        quarters = np.add.reduceat(samples[delay : delay + len(own)] * own.conj(), edges)
        total = quarters.sum()
        alike = np.abs(quarters - total / 4).max() < 0.12 * abs(total)
        if alike and power[delay] > 20 * np.median(power) and not _runs_on(samples, delay, radar):
            return True
    return False


def _runs_on(samples: np.ndarray, delay: int, radar: Radar) -> bool:
    """Whether the chirp at `delay` goes on beyond the profile's pulse, being a longer one."""
    if radar.reference is not None:
        return False
    length = round(radar.pulse_width * radar.rate)
    index = np.arange(max(-length // 4, -delay), min(length * 5 // 4, len(samples) - delay))
    flat = samples[delay + index] * _chirp(radar, index).conj()
    within, before, after = (
        flat[(index >= 0) & (index < length)],
        flat[index < 0],
        flat[index >= length],
    )
    return max(abs(before.sum()), abs(after.sum())) > 0.18 * abs(within.sum())


def _own_pulse(radar: Radar) -> np.ndarray:
    if radar.reference is not None:
        return radar.reference
    return _chirp(radar, np.arange(round(radar.pulse_width * radar.rate)))


def _chirp(radar: Radar, index: np.ndarray) -> np.ndarray:
    time = index / radar.rate - radar.pulse_width / 2
    return np.exp(2j * np.pi * (radar.offset + _slope(radar) * time / 2) * time)


def _slope(radar: Radar) -> float:
    return radar.bandwidth / radar.pulse_width * (1 if radar.sweep == "up" else -1)


def _pulse_differences(pulse: Pulse, radar: Radar) -> list[str]:
    rate, width = radar.rate, pulse.length / radar.rate
    seen = f"{si(pulse.bandwidth * rate, 'Hz')} in {si(width, 's')}"
    if pulse.measured is not None or radar.reference is not None:
        # Jamming leaves the width alone while it scrambles the modulation.
        wrong_width = abs(width * rate / len(_own_pulse(radar)) - 1) > 0.2
        return [f"pulses of {seen}, not {si(radar.pulse_width, 's')}"] if wrong_width else []
    slope, own_slope = pulse.slope * rate**2, _slope(radar)
    differences = []
    if slope * own_slope < 0 and abs(slope) * width**2 > 4:
        differences.append(
            f"sweep {'up' if slope > 0 else 'down'}, not {radar.sweep}; or I/Q swapped"
        )
    # A phase error of π at the pulse's ends is where compression fails.
    defocused = abs(abs(slope) - abs(own_slope)) * min(width, radar.pulse_width) ** 2 > 4
    if defocused or width > 1.2 * radar.pulse_width:
        differences.append(
            f"{seen}, not {si(radar.bandwidth, 'Hz')} in {si(radar.pulse_width, 's')}"
        )
    shift = math.remainder(pulse.centre * rate - radar.offset, rate)
    if width > 0.9 * radar.pulse_width and abs(shift) > 0.15 * radar.bandwidth:
        differences.append(f"offset {si(pulse.centre * rate, 'Hz')}, not {si(radar.offset, 'Hz')}")
    return differences
