"""The noise types of the MDFNet paper, section 3.1.1, each of unit power while it is on."""

import math

import numpy as np

from .. import _sim
from .dice import Rng
from .noise import Band, convolve_rows, normalised, white

# The -3 dB width of a Gaussian, in standard deviations.
_GAUSSIAN_WIDTH = 2 * math.sqrt(2 * math.log(2))


def sn(rng: Rng, count: int, width: float, modulation: Band | None, centre: float) -> np.ndarray:
    """Spot noise, equation 2: exp(j 2 pi (f_j t + K integral of n)), `width` wide at -3 dB.

    Slow modulation gives a spectrum shaped like the density of n (Woodward's theorem). White
    modulation (None) gives a Lorentzian, 2 pi K^2 wide.
    """
    if modulation is None:
        noise = white(rng, (count + 1) // 2).view(np.float32)[:count]
        return _sim.frequency_modulate(noise, math.sqrt(width / math.pi), centre)
    noise = modulation.real_noise(rng, count)
    return _sim.frequency_modulate(noise, width / _GAUSSIAN_WIDTH, centre)


def sn_filtered(rng: Rng, count: int, width: float, modulation: Band) -> np.ndarray:
    """Spot noise behind an anti-alias filter, heard only while it sweeps through the band."""
    frequency = modulation.real_noise(rng, count) * np.float32(width / _GAUSSIAN_WIDTH)
    passed = (np.float32(5) - 10 * abs(frequency)).clip(1e-3, 1)  # falls from 0.4 to 0.5
    return normalised(_sim.frequency_modulate(frequency, 1, 0) * passed)


def np_(pulse: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Noise product, equation 4: n(t) s(t), a row for each pulse's worth of noise."""
    return noise.reshape(-1, len(pulse)) * pulse


def nc(rng: Rng, pulse: np.ndarray, count: int) -> np.ndarray:
    """Noise convolution, equation 5: continuous white n(t), convolved with s(t)."""
    return normalised(_sim.filter(white(rng, count), pulse))


def nc_bursts(rng: Rng, pulse: np.ndarray, rows: int, length: int) -> np.ndarray:
    """Equation 5 where n(t) lasts `length` samples on each of `rows` pulses."""
    return normalised(convolve_rows(white(rng, rows, length), pulse, length + len(pulse)))
