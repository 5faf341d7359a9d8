"""One CPI under construction, and how a waveform sent on every pulse lands in it."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.fft

from .. import _sim
from ..radar import Radar
from .dice import Rng
from .noise import white, wrapped
from .style import Style
from .waveform import Waveform, imperfect, transmitted

# No echo or repeat ends more than this many PRIs after its pulse was sent.
_EARLIER_PULSES = 4
_SINC_TAIL = 24
# Past this rank a matrix product beats adding one shape at a time.
_LOW_RANK = 8
_TONE_BLOCK = 512


@dataclass(frozen=True)
class Path:
    """Delay at pulse zero, Doppler, and the change of delay from one pulse to the next."""

    delay: float
    doppler: float = 0.0
    walk: float = 0.0


class Canvas:
    """CPI number `index` of a radar, which starts as receiver noise of unit power."""

    def __init__(self, rng: Rng, radar: Radar, style: Style, index: int = 0) -> None:
        self.radar, self.style = radar, style
        self.pulse = transmitted(radar)
        if style.pulse_errors:
            self.pulse = imperfect(self.pulse, *style.pulse_errors)
        self.pulses, self.stride = radar.pulses, radar.stride
        self.width = self.pulse.stop
        self.bandwidth = radar.bandwidth / radar.rate
        self.centre = radar.offset / radar.rate
        self.period = radar.pri * radar.rate
        self.gated = radar.window is not None
        first = index * self.pulses
        self.sample_start = round(first * self.stride)
        self.iq = white(rng, round((first + self.pulses) * self.stride) - self.sample_start)
        earlier = _EARLIER_PULSES if style.steady_state and not self.gated else 0
        #: The pulses that can reach this CPI; per-pulse arrays have one row for each.
        self.numbers = np.arange(first - earlier, first + self.pulses + (not self.gated))
        #: The Doppler of everything that stands still.
        self.still = style.doppler_offset + style.free_running_mixer * self.centre * self.period

    def path(self, delay: float, doppler: float) -> Path:
        """The path of a real object, whose range follows its Doppler if the style says so."""
        carrier = self.radar.carrier
        if self.style.range_walk and carrier:
            return Path(delay, doppler, -doppler * self.radar.rate / carrier)
        return Path(delay, doppler)

    def times(self) -> np.ndarray:
        """When each sample was taken; a gated radar skips between its windows."""
        if self.gated:
            return np.add.outer(self.numbers * self.period, np.arange(self.stride)).ravel()
        return np.arange(self.sample_start, self.sample_start + len(self.iq), dtype=float)

    def add(self, waveform: Waveform, path: Path, gain: complex | np.ndarray) -> None:
        """Adds a waveform once for each pulse, times one gain or a gain for each of `numbers`."""
        if self.style.intra_pulse_doppler and path.doppler:
            waveform = waveform.shifted(path.doppler / self.period)
        starts, fractions = self._arrivals(path)
        nodes, weights = _interpolation(fractions)
        band_limited = self.style.delays == "band-limited" or self.radar.reference is not None
        margin = _SINC_TAIL if band_limited else 2
        first = math.floor(waveform.start) - margin
        length = math.ceil(waveform.stop) + margin - first
        if band_limited:
            t = np.arange(first, first + scipy.fft.next_fast_len(length), dtype=float)
            shapes = self._delayed(scipy.fft.fft(waveform.at(t)), nodes)
        else:
            shapes = waveform.at(np.arange(first, first + length) - nodes[:, None])
        self._add_outer(weights * (gain * self._phases(path))[:, None], shapes, starts + first)

    def add_rows(self, rows: np.ndarray, path: Path, gain: float) -> None:
        """Adds a different row for each of `numbers`, at the nearest sample."""
        starts, _ = self._arrivals(path)
        _sim.add_rows(self.iq, rows, gain, starts, self.radar.window or 0)

    def add_mixture(self, weights: np.ndarray, shapes: np.ndarray, path: Path) -> None:
        """Adds `weights @ shapes`, a row for each of `numbers`. Shapes end in zeros."""
        starts, fractions = self._arrivals(path)
        weights = (weights * self._phases(path)[:, None]).astype(np.complex64)
        if np.ptp(fractions) < 1e-4:
            self._add_outer(weights, shapes, starts)
        else:
            rows = self._delayed(weights @ scipy.fft.fft(shapes), fractions)
            _sim.add_rows(self.iq, rows, 1.0, starts, self.radar.window or 0)

    def add_tone(self, frequency: float, amplitude: complex) -> None:
        size = self.radar.window or _TONE_BLOCK
        starts = np.arange(0, len(self.iq), size)
        times = self.numbers * self.period if self.gated else starts + self.sample_start
        weights = amplitude * _sim.phasor(frequency * times % 1)[:, None]
        _sim.add_outer(self.iq, weights, _sim.phasor(frequency * np.arange(size))[None], starts)

    def blank(self, delay: float, length: float) -> None:
        """Zeroes that part of every PRI."""
        for start in self._arrivals(Path(delay))[0].tolist():
            self.iq[max(start, 0) : max(start + math.ceil(length), 0)] = 0

    def _add_outer(self, weights: np.ndarray, shapes: np.ndarray, starts: np.ndarray) -> None:
        window = self.radar.window or 0
        if len(shapes) <= _LOW_RANK:
            _sim.add_outer(self.iq, weights, shapes, starts, window)
        else:
            _sim.add_rows(self.iq, weights @ shapes, 1.0, starts, window)

    def _phases(self, path: Path) -> np.ndarray:
        return _sim.phasor((path.doppler + self.still) % 1 * self.numbers % 1)

    def _arrivals(self, path: Path) -> tuple[np.ndarray, np.ndarray]:
        """Whole and fractional sample of each arrival; the fractions lie as close as they can."""
        step = self.stride + path.walk + self.style.clock_drift * self.period
        arrivals = self.numbers * step + (path.delay - self.sample_start)
        if self.style.delays == "whole" and step.is_integer():
            arrivals = np.rint(arrivals)
        middle = arrivals[len(arrivals) // 2]
        starts = np.rint(arrivals - middle) + round(middle)
        return starts.astype(np.int64), arrivals - starts

    def _delayed(self, spectra: np.ndarray, delays: np.ndarray) -> np.ndarray:
        frequency = self.centre + wrapped(scipy.fft.fftfreq(spectra.shape[-1]) - self.centre)
        ramps = _sim.phasor(np.outer(-delays, frequency))
        ramps *= spectra
        return scipy.fft.ifft(ramps, overwrite_x=True)


def _interpolation(delays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A few Chebyshev nodes, and weights that give a waveform at every delay from those.

    A fractional PRI or range walk delays each pulse differently, and this spares evaluating the
    waveform for each of them. The error is under -75 dB up to half the sample rate.
    """
    low, high = delays.min(), delays.max()
    if high - low < 1e-4:
        return delays[:1], np.ones((len(delays), 1))
    count = math.ceil(2.5 + 4.5 * math.sqrt(high - low))
    orders = np.arange(count)
    angles = np.pi * (orders + 0.5) / count
    projection = np.cos(np.outer(orders, angles)) * (2 / count)
    projection[0] /= 2
    wanted = np.arccos((2 * (delays - low) / (high - low) - 1).clip(-1, 1))
    nodes = low + (high - low) * (1 + np.cos(angles)) / 2
    return nodes, np.cos(np.outer(wanted, orders)) @ projection
