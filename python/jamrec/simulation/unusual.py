"""Rarer readings of the types, near the lines between them. Only the hard mix draws these."""

import numpy as np

from .._sim import phasor
from . import repeaters, suppressors, unusual_copies
from .canvas import Canvas
from .dice import Rng, any_phase, chance, either_sign, log_uniform, pick, whole
from .jammer import Jammer, PulsedNoise, Repeater
from .noise import Band, convolve_rows, normalised
from .raj import sliced_or_shifted, sub_chirps
from .targets import EXTENT
from .unusual_slices import irregular_slices
from .wide_noise import product_noise
from .wide_repeaters import COMB_SHIFT

#: How often each type is drawn.
WEIGHTS = {"ISDR": 7, "ISRR": 6, "CI": 4.5, "NC": 4, "DFT": 4, "NP": 2, "COMB": 2, "SMSP": 0.7}


def unusual_jammer(rng: Rng, canvas: Canvas, label: str, room: float) -> Jammer:
    match label:
        case "NC":
            return _coloured_convolution(rng, canvas, room)
        case "NP" if chance(rng, 0.5):
            return _band_pass_product(rng, canvas)
        case "NP":
            return product_noise(rng, canvas, repeated=canvas.pulses > 1)
        case "ISRR" if chance(rng, 0.28):
            return unusual_copies.cyclic_slices(rng, canvas, room)
        case "ISRR" if chance(rng, 0.12):
            return unusual_copies.leading_slice(rng, canvas)
        case "DFT" if chance(rng, 0.25):
            return unusual_copies.partial_false_targets(rng, canvas)
        case "DFT" if chance(rng, 0.2):
            return unusual_copies.many_false_targets(rng, canvas, room)
        case "DFT":
            return _compact_false_targets(rng, canvas)
        case "COMB":
            return _scattered_comb(rng, canvas)
        case "SMSP":
            return _mistuned_smear(rng, canvas)
    return irregular_slices(rng, canvas, label)


def _coloured_convolution(rng: Rng, canvas: Canvas, room: float) -> PulsedNoise:
    """Equation 5 on a burst of noise that may be narrow, real-valued or shorter than the pulse."""
    pulse, band = canvas.pulse.samples(), canvas.bandwidth
    repeated = canvas.pulses > 1 and chance(rng, 0.35)
    shortest = canvas.width * (1 if repeated else pick(rng, (0.25, 1)))
    length = int(log_uniform(rng, shortest, max(min(room, 5 * canvas.width), canvas.width)))
    width = band * pick(rng, (log_uniform(rng, 0.05, 1), rng.uniform(0.8, 2)))
    noise = Band(max(width, 8 / length), canvas.style.noise_order)
    draw = noise.real_noise if chance(rng, 0.45) else noise.noise
    tuning = phasor(canvas.centre * np.arange(length))
    # Narrow noise passes only a part of the chirp, so that much less is on at all.
    passed = min(noise.width / band, 1) * len(pulse)
    skipped, lasts = max(int(len(pulse) / 2 - passed), 0), (length + passed) / canvas.width

    def rows(rng: Rng, count: int) -> np.ndarray:
        bursts = draw(rng, count * length).reshape(count, length) * tuning
        whole_rows = convolve_rows(bursts, pulse, length + len(pulse))
        return normalised(whole_rows[:, skipped : length + len(pulse) - skipped].copy())

    return PulsedNoise(
        types=frozenset({"NC", "NP"} if 0.85 < lasts < 1.15 else {"NC"}),
        rows=rows,
        start=skipped - pick(rng, (0, 0, 0.5, rng.random())) * length,
        length=length + len(pulse) - 2 * skipped,
        repeated=repeated,
        mimics="clutter" if repeated and noise.width > 0.7 * band else None,
        tags={"bursts": "each pulse", "repeated": repeated, "noise_bandwidths": noise.width / band},
    )


def _band_pass_product(rng: Rng, canvas: Canvas) -> PulsedNoise:
    """Equation 4 on real noise around a frequency of its own, which gives two sidebands."""
    pulse, band = canvas.pulse.samples(), canvas.bandwidth
    noise = Band(max(log_uniform(rng, 0.05, 0.6) * band, 6 / canvas.width))
    carrier = phasor(rng.uniform(0.1, 0.5) * band * np.arange(len(pulse)))

    def rows(rng: Rng, count: int) -> np.ndarray:
        shifted = noise.noise(rng, count * len(pulse)).reshape(count, -1) * carrier
        return normalised(suppressors.np_(pulse, shifted.real))

    repeated = canvas.pulses > 1 and chance(rng, 0.4)
    return PulsedNoise(
        types=frozenset({"NP"}),
        rows=rows,
        start=0.1 * rng.random() * canvas.width,
        length=len(pulse),
        repeated=repeated,
        tags={"repeated": repeated, "noise_bandwidths": noise.width / band},
    )


def _scattered_comb(rng: Rng, canvas: Canvas) -> Repeater:
    """Teeth of any size, anywhere."""
    reach, count = log_uniform(rng, 1.2 * COMB_SHIFT, 0.6) * canvas.bandwidth, whole(rng, 2, 12)
    teeth = rng.uniform(pick(rng, (-1, 0)), 1, count) * reach
    teeth[0] = reach
    parts = repeaters.comb(canvas.pulse, teeth * either_sign(rng))
    parts = [part.scaled(rng.uniform(0.5, 1)) for part in parts]
    return sliced_or_shifted(rng, canvas.style, frozenset({"COMB"}), parts)


def _compact_false_targets(rng: Rng, canvas: Canvas) -> Repeater:
    """Copies that are resolved, in about the length of an extended target."""
    closest = pick(rng, (2, 2.5)) / canvas.bandwidth
    span = max(log_uniform(rng, 0.5, 2.5) * EXTENT * canvas.width, 3 * closest)
    count = whole(rng, 4, max(min(int(span / closest) + 1, pick(rng, (6, 20))), 4))
    jitter = pick(rng, (0, 0, 0.25)) * rng.uniform(-1, 1, count)
    delays = span / (count - 1) * (np.arange(count) + jitter + pick(rng, (1, 1, -count / 2)))
    sizes = rng.uniform(pick(rng, (1, 0.7, 0.5)), 1, count)
    parts = repeaters.dft(canvas.pulse, delays, [size * any_phase(rng) for size in sizes])
    return Repeater(types=frozenset({"DFT"}), parts=parts, spread=count, tags={"copies": count})


def _mistuned_smear(rng: Rng, canvas: Canvas) -> Repeater:
    """Sub-chirps that start, rather than centre, on the radar's frequency, or anything between."""
    shift = either_sign(rng) * pick(rng, (0.5, rng.uniform(0.1, 0.5))) * canvas.bandwidth
    parts = [part.shifted(shift) for part in sub_chirps(canvas, whole(rng, 2, 10))]
    return sliced_or_shifted(rng, canvas.style, frozenset({"SMSP"}), parts)
