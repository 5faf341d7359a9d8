"""The jammers of the RAJ benchmark (docs/simulation.md), scaled to any radar."""

from ..labels import PULL_OFF_TYPES
from . import repeaters, suppressors
from .canvas import Canvas
from .dice import Rng, any_phase, either_sign, whole
from .jammer import Barrage, Jammer, PulsedNoise, Repeater
from .noise import Band
from .style import Style
from .waveform import Waveform

JNRS_DB = tuple(range(-20, 3, 2))
JSRS_DB = tuple(range(-2, 14))
# 300 m/s, 1000 m/s and 2000 m on the benchmark's radar, in PRFs and PRIs.
TARGET_DOPPLER = 0.096
DOPPLER_PULL = 0.32
RANGE_PULL = 0.834


def raj_jammer(rng: Rng, canvas: Canvas, label: str, scaled: bool = True) -> Jammer:
    """If `scaled`, the table's times go as T / 6 µs and its frequencies as B / 150 MHz."""
    us = canvas.width / 6 if scaled else canvas.radar.rate / 1e6
    mhz = canvas.bandwidth / 150 if scaled else 1e6 / canvas.radar.rate
    pulse, style = canvas.pulse, canvas.style
    lag = rng.uniform(0, 0.5) * us
    match label:
        case "SN":
            modulation = Band(2 * rng.uniform(1, 12) * mhz, style.modulation_order)
            return spot_noise(rng.uniform(100, 400) * mhz, modulation, canvas.centre)
        case "NP":
            band = Band(rng.uniform(50, 200) * mhz, style.noise_order)
            samples = pulse.samples()
            noise = band.real_noise if style.real_noise else band.noise
            return PulsedNoise(
                types=frozenset({"NP"}),
                rows=lambda rng, rows: suppressors.np_(samples, noise(rng, rows * len(samples))),
                start=lag,
                length=len(samples),
            )
        case "NC":
            return noise_convolution(canvas)
        case "DFT":
            count, spacing = whole(rng, 5, 10), rng.uniform(1, 2) * us
            gains = [rng.uniform(0.7, 1) * any_phase(rng) for _ in range(count)]
            parts = repeaters.dft(pulse, [spacing * (i + 1) for i in range(count)], gains)
            return Repeater(types=frozenset({label}), parts=parts, spread=count)
        case "ISDR":
            parts = slice_repeater(pulse, style, rng.uniform(0.5, 1.5) * us, repeats=1)
        case "ISRR":
            repeats = whole(rng, 2, 5)
            width = rng.uniform(0.5, min(1.5, 6 / (repeats + 1))) * us
            parts = slice_repeater(pulse, style, width, repeats)
        case "CI":
            parts = repeaters.ci(pulse, whole(rng, 2, 5), whole(rng, 2, 5))
        case "SMSP":
            parts = sub_chirps(canvas, whole(rng, 2, 6))
        case "COMB":
            spacing = rng.uniform(10, 15) * mhz
            teeth = [spacing * (i + 1) for i in range(whole(rng, 1, 5))]
            parts = repeaters.comb(pulse, teeth, origin=canvas.width / 2)
        case _:
            return _pull_off(rng, canvas, label)
    if label not in ("ISDR", "ISRR"):
        parts = [part.delayed(lag) for part in parts]
    return sliced_or_shifted(rng, style, frozenset({label}), parts)


def spot_noise(width: float, modulation: Band | None, centre: float) -> Barrage:
    return Barrage(
        types=frozenset({"SN"}),
        noise=lambda rng, count: suppressors.sn(rng, count, width, modulation, centre),
        band=Band(width, 2 if modulation else 1, centre),
        constant_envelope=True,
    )


def noise_convolution(canvas: Canvas) -> Barrage:
    samples = canvas.pulse.samples()
    return Barrage(
        types=frozenset({"NC"}),
        noise=lambda rng, count: suppressors.nc(rng, samples, count),
        band=Band(canvas.bandwidth, centre=canvas.centre),
    )


def slice_repeater(
    pulse: Waveform, style: Style, width: float, repeats: int, idle: float = 0.0
) -> list[Waveform]:
    """ISDR or ISRR, ending as the style has it."""
    period = (repeats + 1) * width + idle
    taken = pulse
    if style.last_slice in ("whole slices", "whole periods"):
        needed = width if style.last_slice == "whole slices" else period
        taken = pulse.cut(0, (max((pulse.stop - needed) // period, 0) + 1) * period)
    parts = repeaters.isrr(taken, width, repeats, idle)
    # Cut down to one slice's repeats, ISRR would be CI.
    if style.last_slice == "cut" and pulse.stop > period + 2 * width:
        return [part.cut(0, pulse.stop) for part in parts]
    return parts


def sub_chirps(canvas: Canvas, count: int, stretch: float = 1.0) -> list[Waveform]:
    sweep = stretch * canvas.bandwidth * (1 if canvas.radar.sweep == "up" else -1)
    continuous = canvas.style.continuous_sub_chirps
    return repeaters.smsp(canvas.width, sweep, canvas.centre, count, continuous)


def sliced_or_shifted(
    rng: Rng, style: Style, types: frozenset[str], parts: list[Waveform]
) -> Repeater:
    """A repeater whose parts are pieces or shifts of the pulse, which compress less than a copy."""
    if style.random_phases:
        parts = [part.scaled(any_phase(rng)) for part in parts]
    spread = min(len(parts), 6) + (5 if "SMSP" in types else 2)
    one_tooth = "COMB" in types and len(parts) == 1
    return Repeater(types=types, parts=parts, spread=spread, needs_echo=one_tooth)


def _pull_off(rng: Rng, canvas: Canvas, label: str) -> Repeater:
    if label not in PULL_OFF_TYPES:
        raise ValueError(f"{label!r} is not one of the twelve types")
    reach = RANGE_PULL * canvas.period
    if canvas.gated:
        reach = min(reach, canvas.stride - 0.8 * canvas.width)
    delay = 0.0 if label == "VGPO" else rng.uniform(0, reach)
    doppler = 0.0 if label == "RGPO" else either_sign(rng) * rng.uniform(0, DOPPLER_PULL)
    pulled = {"range_cells": delay * canvas.bandwidth, "doppler_bins": abs(doppler) * canvas.pulses}
    return Repeater(
        types=frozenset({label}),
        parts=repeaters.pull_off(canvas.pulse, delay),
        doppler_offset=doppler,
        needs_echo=True,
        tags=pulled,
    )
