"""Repeaters as others build them, well past the benchmark's ranges."""

import dataclasses
import math

import numpy as np

from . import repeaters
from .canvas import Canvas
from .dice import Rng, any_phase, chance, either_sign, from_db, log_uniform, pick, weighted, whole
from .jammer import Repeater
from .noise import on_and_off
from .raj import slice_repeater, sliced_or_shifted, sub_chirps
from .targets import EXTENT
from .waveform import Waveform

# The least shift, in bandwidths, that tells a comb from echoes at other ranges.
COMB_SHIFT = 0.06


def wide_repeater(rng: Rng, canvas: Canvas, label: str, room: float) -> Repeater:
    """A jammer that fits, as far as its type allows, in `room` samples."""
    pulse = canvas.pulse
    bits = whole(rng, 1, 4) if chance(rng, 0.15) else 0
    if bits:
        pulse = pulse.quantised(bits, phase_only=chance(rng, 0.4))
    if label == "DFT":
        jammer = _false_targets(rng, canvas, pulse, room)
    elif label == "COMB":
        jammer = _comb(rng, canvas, pulse)
    elif label == "SMSP":
        # As printed, equation 12 sweeps twice the band, and some follow it.
        stretch = 2.0 if chance(rng, 0.06) else 1.0
        parts = sub_chirps(canvas, whole(rng, 2, 10), stretch)
        if bits:
            parts = [part.quantised(bits, phase_only=False) for part in parts]
        elif canvas.radar.reference is not None and chance(rng, 0.5):
            parts = repeaters.decimated(pulse, len(parts))
        jammer = _lagging(rng, canvas, {label}, parts)
    else:
        jammer = _slices(rng, canvas, pulse, label, room)
    if bits > 1 and label in ("DFT", "COMB") and not jammer.part_dopplers and chance(rng, 0.3):
        # A saturated amplifier keeps only the phase of the sum.
        jammer = dataclasses.replace(jammer, parts=[jammer.waveform.quantised(bits, True)])
    if canvas.pulses > 1 and jammer.part_dopplers is None:
        jammer.rephased = weighted(rng, {"never": 88, "whole": 6, "each": 6})
    if chance(rng, 0.05):
        jammer.hiss = from_db(rng.uniform(-40, -12))
    if canvas.pulses >= 12 and chance(rng, 0.04):
        period = rng.uniform(0.3, 1) * canvas.pulses
        jammer.bursts = on_and_off(period, rng.uniform(0.5, 0.9), jitter=0)
    jammer.tags |= {"repeater_bits": bits, "rephased": jammer.rephased}
    return jammer


def _lagging(rng: Rng, canvas: Canvas, types: set[str], parts: list[Waveform]) -> Repeater:
    lag = weighted(rng, {0.0: 3, 0.1: 5, 1.0: 2}) * rng.random() * canvas.width
    if canvas.gated:
        lag = min(lag, 0.3 * (canvas.stride - canvas.width))
    parts = [part.delayed(lag) for part in parts]
    style = dataclasses.replace(canvas.style, random_phases=chance(rng, 0.45))
    return sliced_or_shifted(rng, style, frozenset(types), parts)


def _false_targets(rng: Rng, canvas: Canvas, pulse: Waveform, room: float) -> Repeater:
    cell = 1 / canvas.bandwidth
    reach = room - 0.6 * canvas.width if room < canvas.period else 0.95 * room
    count = min(weighted(rng, {4: 2, 5: 1, whole(rng, 6, 20): 8}), max(int(reach / cell / 4), 4))
    closest = max(3 * cell, 1.3 * EXTENT * canvas.width / (count - 1))
    farthest = reach / count if chance(rng, 0.2) else min(canvas.width, reach / count)
    spacing = log_uniform(rng, closest, max(farthest, closest))
    steps = np.ones(count)
    if chance(rng, 0.45):
        steps = rng.uniform(0.4, 1.6, count) if chance(rng, 0.5) else rng.exponential(1, count)
        steps = np.maximum(steps / steps[1:].mean(), 2 * cell / spacing)
        steps[0] = min(steps[0], 2)
    delays = spacing * np.cumsum(steps)
    delays -= weighted(rng, {0: 6, 1: 1, 2: 2}) / 2 * (delays[-1] + spacing) * rng.uniform(0.9, 1)
    sizes = rng.uniform(pick(rng, (1, 0.7, 0.5, 0.5)), 1, count)
    if chance(rng, 0.12):
        sizes = rng.uniform(0.8, 0.97) ** np.arange(count)
    in_phase = chance(rng, 0.15)
    gains = [size * (1 if in_phase else any_phase(rng)) for size in sizes]
    return Repeater(
        types=frozenset({"DFT"}),
        parts=repeaters.dft(pulse, delays, gains),
        spread=count,
        tags={"copies": count, "spacing_pulses": spacing / canvas.width},
    )


def _slices(rng: Rng, canvas: Canvas, pulse: Waveform, label: str, room: float) -> Repeater:
    shortest = max(0.02 * canvas.width, 2 / canvas.bandwidth)
    most_slices = max(int(canvas.width / shortest), 4)
    types = {label}
    repeats = 1 if label == "ISDR" else weighted(rng, {whole(rng, 2, 5): 6, whole(rng, 6, 8): 1})
    width = log_uniform(rng, shortest, max(0.3 * canvas.width, shortest))
    gap = 1.0 if label == "ISDR" else pick(rng, (0.0, 0.5, 1.0, 1.0, 2.0))
    # What outlasts a window is lost, but what outlasts a PRI would fall on the next pulse.
    windowed = canvas.gated or (canvas.pulses == 1 and not canvas.style.steady_state)
    if chance(rng, 0.3) and (repeats + gap) * canvas.width < room * (2 if windowed else 1):
        slices = whole(rng, 3, min(12, most_slices))
        parts = repeaters.stretched(pulse, slices, repeats, gap)
        width = canvas.width / slices
        types = types if label == "ISDR" else {"ISRR", "CI"}
    elif label == "CI":
        copies = min(repeats, most_slices // 2)
        segments: float = whole(rng, 2, max(min(most_slices // copies, pick(rng, (5, 10, 16))), 2))
        # Where the slice is chosen first, the pulse does not hold a whole number of segments.
        segments -= rng.uniform(0, 0.35) * chance(rng, 0.3)
        parts = repeaters.ci(pulse, segments, copies)
        width = canvas.width / (segments * copies)
    else:
        width = max(min(width, min(1.9 * canvas.width, room) / (repeats + 1)), shortest)
        idle = width * rng.uniform(0, 2) if chance(rng, 0.15) else 0.0
        idle = idle if 3.5 * width + idle < canvas.width else 0.0
        # The jammer's clock need not start with the pulse.
        period = (repeats + 1) * width + idle
        late = rng.random() * period if period < canvas.width / 2 and chance(rng, 0.2) else 0.0
        parts = slice_repeater(pulse.delayed(late), canvas.style, width, repeats, idle)
        # Some write equation 7 with no delay at all.
        early = late + width * (label == "ISDR" and chance(rng, 0.15))
        parts = [part.delayed(-early) for part in parts]
    jammer = _lagging(rng, canvas, types, parts)
    jammer.tags |= {"slice_pulses": width / canvas.width, "repeats": repeats}
    return jammer


def _comb(rng: Rng, canvas: Canvas, pulse: Waveform) -> Repeater:
    band, count = canvas.bandwidth, whole(rng, 1, 12)
    closest = max(0.01 * band, 2 / canvas.width)
    widest = min(0.25 * band, 1.3 * band / count, 0.9 / count)
    spacing = log_uniform(rng, closest, max(widest, closest))
    uneven = chance(rng, 0.2)
    teeth = spacing * np.cumsum(rng.uniform(0.5, 1.8, count) if uneven else np.ones(count))
    match weighted(rng, {"one side": 4, "both": 2.5, "gapped": 1, "shifted": 2.5}):
        case "both":
            teeth -= teeth.mean()
        case "gapped":
            teeth[count // 2 :] = -teeth[: count - count // 2]
        case "shifted":
            teeth += rng.uniform(0, 0.5) * band * min(1, 0.6 * band / teeth[-1]) - spacing
    if abs(teeth).max() < COMB_SHIFT * band:
        teeth += rng.uniform(COMB_SHIFT, 0.4) * band - teeth.min()
    teeth *= either_sign(rng)
    parts = repeaters.comb(pulse, teeth, origin=pick(rng, (0.0, canvas.width / 2)))
    if chance(rng, 0.3):
        parts = [part.scaled(rng.uniform(0.5, 1)) for part in parts]
    jammer = _lagging(rng, canvas, {"COMB"}, parts)
    if count > 1 and chance(rng, 0.12):
        # Tones that run on between pulses give each tooth a Doppler of its own.
        jammer.part_dopplers = [math.remainder(f * canvas.period, 1) for f in teeth]
    jammer.tags |= {"teeth": count, "spacing_bandwidths": spacing / band}
    return jammer
