"""Distributed clutter, as a few Doppler tones that each carry a range profile of their own."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.fft

from .._sim import phasor
from . import terrain
from .canvas import Canvas, Path
from .dice import Rng, chance, log_uniform, pick, weighted
from .noise import convolve_rows, mean_power, white, wrapped

# Tones this many bins apart are, over one CPI, as good as a continuous spectrum.
_TONE_SPACING_BINS = 0.8
# A Gaussian spectrum this wide, in PRFs, leaves no Doppler bin free.
_FILLS_DOPPLER = 0.16
# Power against distance from the mean Doppler, in spreads. Wind-blown foliage is exponential, and
# a first-order recursion from pulse to pulse gives a Lorentzian, whose skirts reach every bin.
_LAWS = {
    "gaussian": lambda away: np.exp(-(away**2) / 2),
    "exponential": lambda away: np.exp(-math.sqrt(2) * away),
    "lorentzian": lambda away: 1 / (1 + (5 * away) ** 2),
}


@dataclass(frozen=True)
class Clutter:
    """The same object renders any CPI of its radar, so a stream's clutter stays in place."""

    kind: str
    spread: float
    dopplers: np.ndarray
    powers: np.ndarray
    shapes: np.ndarray
    path: Path
    doppler_rate: float

    def add(self, canvas: Canvas) -> None:
        numbers = canvas.numbers[:, None]
        cycles = numbers * (self.dopplers + self.doppler_rate / 2 * numbers)
        canvas.add_mixture(phasor(cycles), self.shapes, self.path)

    def density(self, dopplers: np.ndarray, pulses: int) -> np.ndarray:
        """The power of the white noise that would fill each of those Doppler bins as much."""
        bins = wrapped(dopplers[:, None] - self.dopplers) * pulses
        window = np.exp(-(bins**2) / 1.3) * max(pulses / 2, 1) + 1e-5 * pulses
        return window @ self.powers

    def fills_doppler(self, pulses: int) -> bool:
        return pulses < 4 or self.spread > _FILLS_DOPPLER or (pulses <= 8 and self.spread > 0.1)


def draw_clutter(rng: Rng, canvas: Canvas, kind: str, power: float) -> Clutter:
    """`kind` is "ground", "sea", "rain", "airborne" or "imaging" (a spaceborne SAR's scene)."""
    mean, spread = _spectrum(rng, kind)
    offsets, shares = _tones(rng, kind, spread, canvas.pulses, power)
    pulse = canvas.pulse.samples()
    early = len(pulse) * canvas.gated
    cells = math.ceil(canvas.stride) + early
    if kind == "imaging":
        level = terrain.imaged_scene(rng, len(offsets), cells, canvas.bandwidth)
    else:
        level = terrain.range_profile(rng, kind, cells, canvas.bandwidth, canvas.width)[None]
    field = white(rng, len(offsets), cells)
    field *= np.sqrt(level, dtype=np.float32) * np.sqrt(shares, dtype=np.float32)[:, None]
    if kind in ("ground", "airborne") and chance(rng, 0.5):
        terrain.add_discretes(rng, field, canvas.bandwidth, anywhere=kind == "airborne")
    if kind == "imaging":
        terrain.add_ships(rng, field, canvas.bandwidth)
    shapes = convolve_rows(field, pulse, scipy.fft.next_fast_len(cells + len(pulse) + 16))
    shapes *= np.float32(math.sqrt(power * cells / (mean_power(shapes) * shapes.size)))
    moving = kind in ("airborne", "imaging") and chance(rng, 0.7)
    walk = rng.uniform(-4, 4) / (canvas.bandwidth * max(canvas.pulses, 64)) if moving else 0.0
    rate = rng.uniform(-10, 10) / max(canvas.pulses, 64) ** 2 if moving else 0.0
    return Clutter(
        kind, spread, mean + offsets, shares * power, shapes, Path(-early, 0, walk), rate
    )


def _spectrum(rng: Rng, kind: str) -> tuple[float, float]:
    """The mean and the standard deviation of the Doppler."""
    match kind:
        case "ground":
            return 0.0, 0.0 if chance(rng, 0.3) else log_uniform(rng, 0.0005, 0.03)
        case "sea":
            return rng.uniform(-1, 1) * pick(rng, (0.03, 0.12)), log_uniform(rng, 0.005, 0.06)
        case "rain":
            return rng.uniform(-1, 1) * pick(rng, (0.2, 0.45)), log_uniform(rng, 0.008, 0.12)
        case "airborne":
            return rng.uniform(-0.5, 0.5), log_uniform(rng, 0.015, 0.25)
    return rng.uniform(-0.5, 0.5), rng.uniform(0.18, 0.45)


def _tones(
    rng: Rng, kind: str, spread: float, pulses: int, power: float
) -> tuple[np.ndarray, np.ndarray]:
    """Offsets from the mean Doppler, out to where they sink into noise, and their shares."""
    if spread == 0 or pulses == 1:
        return np.zeros(1), np.ones(1)
    depth = math.log(10 + 10 * power * pulses)
    laws = {
        "gaussian": 7,
        "exponential": 2 * (kind == "ground"),
        "lorentzian": spread < 0.05 and pulses >= 12,
    }
    law = weighted(rng, laws)
    reach = {
        "gaussian": spread * math.sqrt(2 * depth),
        "exponential": spread * depth / math.sqrt(2),
        "lorentzian": 0.5,
    }[law]
    step = min(_TONE_SPACING_BINS / pulses, 1 if law == "lorentzian" else 1.5 * spread)
    count = math.ceil(min(reach, 0.5) / step)
    offsets = np.arange(-count, count + 1) * (step if reach < 0.5 else 1 / (2 * count + 1))
    # Evenly spaced tones would make a stream's clutter repeat.
    offsets += rng.uniform(-0.25, 0.25, len(offsets)) * step * (offsets != 0)
    shares = _LAWS[law](abs(offsets + np.array([[-1], [0], [1]])) / spread).sum(axis=0)
    if kind == "ground" and chance(rng, 0.5):
        shares[count] += shares.sum() * log_uniform(rng, 0.3, 100)  # what the wind does not move
    return offsets, shares / shares.sum()
