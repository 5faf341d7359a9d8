"""How the strength of clutter varies from cell to cell."""

import math

import numpy as np

from .dice import Rng, any_phase, chance, from_db, log_uniform, pick, weighted, whole
from .noise import mean_power, white
from .targets import MOST_COMPARABLE


def range_profile(rng: Rng, kind: str, cells: int, bandwidth: float, width: float) -> np.ndarray:
    """Mean power by range sample: a texture, a decay with range, and patches."""
    grain = max(round(pick(rng, (1, 1, log_uniform(rng, 1, 40))) / bandwidth), 1)
    level = np.repeat(_texture(rng, kind, cells // grain + 1), grain)[:cells]
    if chance(rng, 0.5):
        nearest = log_uniform(rng, 0.02, 1) * cells
        decay = (1 + np.arange(cells) / nearest) ** -rng.uniform(1, 4)
        level *= np.roll(decay, 0 if chance(rng, 0.6) else whole(rng, 0, cells - 1))
    if chance(rng, 0.75 if kind == "rain" else 0.4):
        patches = np.full(cells, pick(rng, (0, 0, 1e-3, 0.05)), float)
        for _ in range(pick(rng, (1, 1, 2, 3))):
            length = int(log_uniform(rng, max(0.3 * width, 0.04 * cells), 0.9 * cells)) + 2
            shape = np.hanning(length + 2)[1:-1] if chance(rng, 0.4) else np.ones(length)
            start = 0 if chance(rng, 0.25) else whole(rng, 0, max(cells - length, 0))
            patches[start : start + length] += log_uniform(rng, 0.1, 1) * shape[: cells - start]
        level *= patches
    return level + 1e-12


def imaged_scene(rng: Rng, tones: int, cells: int, bandwidth: float) -> np.ndarray:
    """Mean power by Doppler and range from orbit: dark water, and bright, spiky land."""
    rows, columns = whole(rng, 1, 8), whole(rng, 2, 24)
    height = rng.normal(size=(rows, columns)).cumsum(axis=1) / math.sqrt(columns)
    land = height > np.quantile(height, rng.random())
    coarse = np.where(land, from_db(rng.uniform(3, 20)), 1) * rng.lognormal(0, 0.5, land.shape)
    enlarge = np.ix_(np.arange(tones) * rows // tones, np.arange(cells) * columns // cells)
    # The real part of white noise has a variance of one half.
    spikes = np.exp(white(rng, tones, cells).real * np.float32(rng.uniform(0, 2.4)))
    streaks = np.repeat(_texture(rng, "sea", cells), math.ceil(2 / bandwidth))[:cells] ** 0.5
    level = coarse.astype(np.float32)[enlarge] * np.where(land[enlarge], spikes, np.float32(1))
    return level * streaks.astype(np.float32)


def add_discretes(rng: Rng, field: np.ndarray, bandwidth: float, anywhere: bool) -> None:
    """Masts and buildings: a few that stand well out, and more that barely do."""
    tones, cells = field.shape
    cell_power = mean_power(field) * tones / bandwidth
    for i in range(whole(rng, 1, pick(rng, (3, 15)))):
        over_db = rng.uniform(10, 35 if i < MOST_COMPARABLE else 20)
        tone = tones // 2 + anywhere * whole(rng, -(tones // 5), tones // 5)
        size = math.sqrt(cell_power * from_db(over_db))
        field[tone, whole(rng, 0, cells - 1)] += size * any_phase(rng)


def add_ships(rng: Rng, field: np.ndarray, bandwidth: float) -> None:
    """Bright bodies of several scatterers, some of them moored in a row at one Doppler."""
    tones, cells = field.shape
    cell_power, tone = mean_power(field) / bandwidth, 0
    brightest_db = rng.uniform(20, 45)
    for i in range(whole(rng, 0, pick(rng, (3, 10, 25)))):
        tone = tone if i % MOST_COMPARABLE and chance(rng, 0.3) else whole(rng, 0, tones - 1)
        count = whole(rng, 1, 8)
        length = math.ceil(log_uniform(rng, 1, 40) / bandwidth)
        places = (whole(rng, 0, cells - 1) + rng.integers(0, length, count)) % cells
        size = math.sqrt(cell_power * from_db(rng.uniform(12, brightest_db)) / count)
        field[tone, places] += size * white(rng, count)


def _texture(rng: Rng, kind: str, count: int) -> np.ndarray:
    """What multiplies the power of Rayleigh speckle to give each amplitude law."""
    laws = {"rayleigh": 12 if kind == "rain" else 3, "k": 3, "weibull": 2, "log-normal": 2}
    match weighted(rng, laws):
        case "k":
            return rng.gamma(log_uniform(rng, 0.1, 10), 1, count)
        case "weibull":
            return rng.exponential(1, count) ** (2 / rng.uniform(0.6, 1.8) - 1)
        case "log-normal":
            return rng.lognormal(0, rng.uniform(0.5, 2.2), count)
    return np.ones(count)
