"""The deceptive types of the MDFNet paper, section 3.1.2, each as the terms of its sum.

Time zero is the start of the intercepted pulse.
"""

import cmath
import math
from collections.abc import Iterable

from .waveform import Waveform, chirp


def dft(pulse: Waveform, delays: Iterable[float], gains: Iterable[complex]) -> list[Waveform]:
    """Dense false targets, equation 6: sum over i of A_i s(t - tau_i)."""
    return [pulse.delayed(delay).scaled(gain) for delay, gain in zip(delays, gains, strict=True)]


def isdr(pulse: Waveform, slice_width: float) -> list[Waveform]:
    """Interrupted sampling, direct repeater, equation 7: every other slice, one slice late."""
    return isrr(pulse, slice_width, repeats=1)


def isrr(pulse: Waveform, slice_width: float, repeats: int, idle: float = 0.0) -> list[Waveform]:
    """Interrupted sampling, repeated, equation 8: sum over m = 1..M of slices(t - m T_J).

    A slice is taken every (M + 1) T_J, plus the time for which the jammer is `idle`.
    """
    slices = pulse.sliced(slice_width, (repeats + 1) * slice_width + idle)
    return [slices.delayed(m * slice_width) for m in range(1, repeats + 1)]


def ci(pulse: Waveform, segments: float, copies: int) -> list[Waveform]:
    """Chopping and interleaving, equations 9 and 10: sum over k < n of p(t - k T / mn).

    p is the first 1 / n of each of the m segments.
    """
    chip = pulse.stop / (segments * copies)
    chopped = pulse.sliced(chip, copies * chip)
    return [chopped.delayed(k * chip) for k in range(copies)]


def stretched(pulse: Waveform, slices: int, repeats: int, gap: float) -> list[Waveform]:
    """A slice repeater with a memory: no slice is dropped, so the result outlasts the pulse.

    `gap`, in slices, is the silence after the repeats of each slice.
    """
    width = pulse.stop / slices
    return [
        pulse.cut(n * width, (n + 1) * width).delayed((n * (repeats + gap - 1) + m) * width)
        for n in range(slices)
        for m in range(repeats)
    ]


def smsp(
    width: float, sweep: float, centre: float, count: int, continuous: bool = False
) -> list[Waveform]:
    """Smeared spectrum, equations 11 and 12: N chirps, each the whole sweep in T / N."""
    part = width / count
    sub_chirp = chirp(part, sweep, centre)
    # A sub-chirp is symmetric about its centre, so only the centre frequency advances its phase.
    step = cmath.exp(1j * math.tau * centre * part) if continuous else 1
    return [sub_chirp.delayed(i * part).scaled(step**i) for i in range(count)]


def comb(pulse: Waveform, frequencies: Iterable[float], origin: float = 0.0) -> list[Waveform]:
    """Comb spectrum, equation 13: s(t) times the sum over i of exp(j 2 pi f_i t)."""
    return [pulse.shifted(frequency, origin) for frequency in frequencies]


def pull_off(pulse: Waveform, delay: float) -> list[Waveform]:
    """Equations 14 to 16 within one CPI: s(t - t_j). The Doppler offset belongs to the path."""
    return [pulse.delayed(delay)]


def decimated(pulse: Waveform, count: int) -> list[Waveform]:
    """Smeared spectrum of any pulse: every Nth sample of it, sent N times."""
    part = pulse.stop / count
    squeezed = Waveform(0.0, part, lambda t: pulse.at(t * count))
    return [squeezed.delayed(i * part) for i in range(count)]
