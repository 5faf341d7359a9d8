"""The strongest pulse in a stretch of samples: a linear chirp, or failing that its envelope."""

from dataclasses import dataclass, field

import numpy as np

from ..radar import MIN_PULSE_SAMPLES
from .repetition import fast_size


@dataclass(frozen=True)
class Pulse:
    """In samples and cycles per sample. `measured` holds a pulse that is no linear chirp."""

    start: int
    length: int
    bandwidth: float
    centre: float
    slope: float
    match: float  # the share of the energy within its span that it explains
    measured: np.ndarray | None = field(default=None, repr=False)


def find_pulse(samples: np.ndarray, longest: int) -> Pulse | None:
    """None where nothing stands out that a radar could have sent."""
    chirp = _best_chirp(samples, longest)
    match = chirp.match
    plain = _flat_topped(samples)
    if plain and plain.length < longest and (match < 0.6 or chirp.length < 0.8 * plain.length):
        return plain
    # Narrow-band noise passes for a chirp of a few cycles, but not for one of many.
    cycles = chirp.bandwidth * chirp.length
    power = np.abs(samples) ** 2
    energy = match * power[chirp.start : chirp.start + chirp.length].sum()
    bright = chirp.length >= 4 * MIN_PULSE_SAMPLES and energy > 10 * chirp.length * np.median(power)
    clear = match * cycles > 25 or match**2 * cycles > 8 or (match > 0.7 and bright)
    return chirp if clear and energy > 40 * power.mean() else None


def periodic_pulse(two_periods: np.ndarray, period: int) -> Pulse | None:
    """Two periods hold one whole pulse, and parts of others that may be taken for it."""
    pulse = find_pulse(two_periods, period)
    if pulse and pulse.start < 2 and pulse.length < 0.9 * period:
        return find_pulse(two_periods[pulse.length :], period)
    if pulse and pulse.start + pulse.length > len(two_periods) - 3 and pulse.length < 0.9 * period:
        return find_pulse(two_periods[: pulse.start], period)
    return pulse


def has_sharp_ends(samples: np.ndarray, pulse: Pulse) -> bool:
    """If not, the fit may have taken one lobe of an extended echo, or the middle of a taper."""
    power = np.abs(samples) ** 2
    power -= np.quantile(power, 0.25)
    before, within, after = np.split(power, [pulse.start, pulse.start + pulse.length])
    sides = [
        side[: max(pulse.length // part, 8)] for side in (before[::-1], after) for part in (2, 8)
    ]
    return all(side.mean() < 0.1 * within.mean() for side in sides if len(side) >= 8)


def _best_chirp(samples: np.ndarray, longest: int) -> Pulse:
    time = np.arange(len(samples)) - len(samples) / 2
    # A chirp times its own conjugate, `lag` earlier, is a tone of frequency slope × lag.
    lags = [lag for lag in (2**k for k in range(1, 21)) if lag <= 0.7 * longest]
    slopes = [_tone(samples[lag:] * samples[:-lag].conj())[0] / lag for lag in lags]
    tones = [(*_tone(samples * np.exp(-1j * np.pi * s * time**2)), s) for s in [0.0, *slopes]]
    frequency, _, slope = max(tones, key=lambda tone: tone[1])
    phase = np.polynomial.Polynomial([0, 2 * np.pi * frequency, np.pi * slope])
    for _ in range(4):
        flat = samples * np.exp(-1j * phase(time))
        start, stop = _best_span(flat, longest)
        phase += _residual_phase(flat[start:stop], time[start:stop])
    span = samples[start:stop] * np.exp(-1j * phase(time[start:stop]))
    match = abs(span.sum()) ** 2 / max(len(span) * np.sum(np.abs(span) ** 2), 1e-300)
    slope = float(phase.deriv(2)(0)) / (2 * np.pi)
    centre = _wrapped(phase.deriv()(time[start] + (len(span) - 1) / 2) / (2 * np.pi))
    bandwidth = min(max(abs(slope) * len(span), 1 / len(span)), 1.0)
    return Pulse(start, len(span), bandwidth, centre, slope, match)


def _tone(samples: np.ndarray) -> tuple[float, float]:
    """Frequency and height of the spectrum's peak."""
    spectrum = np.abs(np.fft.fft(samples, fast_size(2 * len(samples))))
    top = int(spectrum.argmax())
    before, peak, after = spectrum[top - 1], spectrum[top], spectrum[(top + 1) % len(spectrum)]
    shift = 0.5 * (before - after) / min(before - 2 * peak + after, -1e-300)
    return _wrapped((top + shift) / len(spectrum)), peak - 0.25 * (before - after) * shift


def _best_span(values: np.ndarray, longest: int) -> tuple[int, int]:
    """Where a constant best explains the values: the greatest |sum|² / length."""
    sums = np.concatenate([[0], np.cumsum(values)])
    best, start, stop, width = -1.0, 0, len(values), min(longest, len(values))
    while width >= MIN_PULSE_SAMPLES:
        step = max(width // 16, 1)
        scores = np.abs(sums[width::step] - sums[:-width:step]) ** 2 / width
        if scores.max() > best:
            best, start = scores.max(), int(scores.argmax()) * step
            stop = start + width
        width = int(width / 1.4)
    for _ in range(3):
        stops = np.arange(start + MIN_PULSE_SAMPLES, min(start + longest, len(values)) + 1)
        stop = int(stops[np.argmax(np.abs(sums[stops] - sums[start]) ** 2 / (stops - start))])
        starts = np.arange(max(stop - longest, 0), stop - MIN_PULSE_SAMPLES + 1)
        start = int(starts[np.argmax(np.abs(sums[stop] - sums[starts]) ** 2 / (stop - starts))])
    return start, stop


def _residual_phase(flat: np.ndarray, time: np.ndarray) -> np.polynomial.Polynomial:
    edges = np.linspace(0, len(flat), min(len(flat), 12) + 1).astype(int)
    phases = np.unwrap(np.angle(np.add.reduceat(flat, edges[:-1])))
    middles = time[0] + (edges[:-1] + edges[1:] - 1) / 2
    return np.polynomial.Polynomial.fit(middles, phases, 2).convert()


def _flat_topped(samples: np.ndarray) -> Pulse | None:
    """A pulse of any modulation, if it is clean enough to serve as a reference."""
    power = np.abs(samples) ** 2
    on = np.convolve(power > 0.25 * np.quantile(power, 0.999), np.ones(9), "same") > 4
    edges = np.flatnonzero(np.diff(on, prepend=False, append=False)).reshape(-1, 2)
    if len(edges) == 0 or on.mean() > 0.9:
        return None
    start, stop = edges[np.diff(edges).argmax()].tolist()
    top = power[start:stop]
    ripple = np.median(np.abs(top - np.median(top))) / np.median(top)
    alone = len(top) > 0.3 * on.sum() and np.median(power[~on]) < 0.02 * top.mean()
    if len(top) < 4 * MIN_PULSE_SAMPLES or ripple > 0.15 or not alone:
        return None
    pulse = samples[start:stop] / np.sqrt(top.mean())
    bandwidth, centre = occupied_band(pulse)
    return Pulse(start, len(pulse), bandwidth, centre, 0.0, 1.0, pulse.astype(np.complex64))


def occupied_band(samples: np.ndarray) -> tuple[float, float]:
    """Width of the rectangle with the spectrum's area and height, and its centre."""
    spectrum = np.abs(np.fft.fft(samples, 64 * fast_size(len(samples) // 16 + 4))) ** 2
    turns = np.exp(2j * np.pi * np.fft.fftfreq(len(spectrum)))
    centre = float(np.angle(spectrum @ turns)) / (2 * np.pi)
    # Smoothing over a fifth of the band takes the ripple out of the height.
    reach = max(int(spectrum.sum() ** 2 / np.sum(spectrum**2) / 5), 1)
    sums = np.cumsum(np.concatenate([spectrum, spectrum[:reach]]))
    height = (sums[reach:] - sums[:-reach]).max() / reach
    return float(spectrum.sum() / height / len(spectrum)), centre


def _wrapped(cycles: float) -> float:
    return float((cycles + 0.5) % 1 - 0.5)
