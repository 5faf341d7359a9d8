"""Random signals of unit power, and the filters that colour them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.fft

from .. import _sim
from .dice import Rng

BRICK_WALL = math.inf


def white(rng: Rng, *shape: int) -> np.ndarray:
    """Circular Gaussian noise."""
    return _sim.gaussian(math.prod(shape), int(rng.integers(2**63))).reshape(shape)


def mean_power(samples: np.ndarray) -> float:
    return float(np.vdot(samples, samples).real) / samples.size


def normalised(samples: np.ndarray) -> np.ndarray:
    """The same array, scaled in place to unit power."""
    samples *= np.float32(1 / math.sqrt(mean_power(samples)))
    return samples


def on_and_off(period: float, duty: float, jitter: float) -> Callable[[Rng, int], np.ndarray]:
    """A gate that starts anywhere in its cycle, and whose spells vary by that fraction."""

    def gate(rng: Rng, count: int) -> np.ndarray:
        cycles = math.ceil(count / (period * (1 - jitter))) + 2
        spells = (
            period * np.array([duty, 1 - duty]) * rng.uniform(1 - jitter, 1 + jitter, (cycles, 2))
        )
        on = np.repeat(np.tile([True, False], cycles), np.ceil(spells).astype(int).ravel())
        return on[int(rng.random() * period) :][:count]

    return gate


def wrapped(frequency: np.ndarray) -> np.ndarray:
    """The alias between -0.5 and 0.5."""
    return frequency - np.rint(frequency)


def filter_taps(response: Callable[[np.ndarray], np.ndarray], count: int) -> np.ndarray:
    """`count` centred taps with about that response."""
    frequency = scipy.fft.fftfreq(count)
    taps = scipy.fft.fftshift(scipy.fft.ifft(response(frequency).astype(np.complex64)))
    return (taps * np.cos(np.pi * scipy.fft.fftshift(frequency)) ** 2).astype(np.complex64)


def convolve_rows(rows: np.ndarray, pulse: np.ndarray, length: int) -> np.ndarray:
    """The linear convolution of each row with a pulse, padded with zeros to `length`."""
    padded = np.zeros((len(rows), length), np.complex64)
    # The filter is centred, so each row starts half a pulse in.
    padded[:, len(pulse) // 2 : len(pulse) // 2 + rows.shape[1]] = rows
    return _sim.filter(padded.ravel(), pulse).reshape(padded.shape)


@dataclass(frozen=True)
class Band:
    """A Butterworth shape of some order, `width` wide between its -3 dB points."""

    width: float
    order: float = BRICK_WALL
    centre: float = 0.0

    def response(self, frequency: np.ndarray) -> np.ndarray:
        away = abs(wrapped(frequency - self.centre)) / (self.width / 2)
        if self.order == BRICK_WALL:
            return away <= 1
        return (1 + np.minimum(away, 1e3) ** (2 * self.order)) ** -0.5

    def noise(self, rng: Rng, count: int) -> np.ndarray:
        """Gaussian noise of this shape."""
        if self.width >= 1 and self.order == BRICK_WALL:
            return white(rng, count)
        length = 2 ** min(max(math.ceil(math.log2(12 / self.width)), 8), 13)
        # The filter is circular, so a draw shorter than its taps would be a few lines, not a band.
        source = white(rng, max(count, length))
        return normalised(_sim.filter(source, filter_taps(self.response, length))[:count])

    def real_noise(self, rng: Rng, count: int) -> np.ndarray:
        """Real Gaussian noise of this shape, which must be centred."""
        both = self.noise(rng, (count + 1) // 2)
        return normalised(np.concatenate((both.real, both.imag))[:count])
