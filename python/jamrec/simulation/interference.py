"""Signals that are not aimed at the radar, each of unit power while it is on."""

import math
from collections.abc import Callable

import numpy as np
import scipy.fft

from .. import _sim
from .canvas import Canvas
from .dice import Rng, chance, either_sign, log_uniform, pick, whole
from .noise import Band, filter_taps, normalised, on_and_off, white
from .waveform import chirp

Family = Callable[[Rng, Canvas], np.ndarray]


def tones(rng: Rng, canvas: Canvas) -> np.ndarray:
    times = canvas.times()
    count = pick(rng, (1, 1, 1, 2, 3, 6))
    lines = (_sim.phasor(rng.uniform(-0.5, 0.5) * times + rng.random()) for _ in range(count))
    return normalised(sum((line * rng.uniform(0.3, 1) for line in lines), np.zeros_like(canvas.iq)))


def sweep(rng: Rng, canvas: Canvas) -> np.ndarray:
    """A sawtooth or triangular sweep that never stops, and is not in step with the pulses."""
    period = log_uniform(rng, 0.05 * canvas.width + 8, 2 * len(canvas.iq))
    cycles = canvas.times() / period + rng.random()
    ramp = (cycles - np.rint(cycles)).astype(np.float32)
    ramp = 2 * abs(ramp) - 0.5 if chance(rng, 0.3) else ramp
    return _sim.frequency_modulate(ramp, either_sign(rng) * rng.uniform(0.05, 1), _centre(rng))


def other_radar(rng: Rng, canvas: Canvas) -> np.ndarray:
    """Chirps of another slope, plain pulses, or a sister radar's, at another PRI."""
    width = min(max(log_uniform(rng, 0.05, 3) * canvas.width, 8), 0.6 * canvas.stride)
    band = 0.0 if chance(rng, 0.3) else either_sign(rng) * rng.uniform(0.03, 0.9)
    if 0.8 < abs(band / width) / (canvas.bandwidth / canvas.width) < 1.25:
        band /= 2
    if canvas.pulses >= 8 and chance(rng, 0.15):
        return _pulse_train(rng, canvas, canvas.pulse.samples())
    return _pulse_train(rng, canvas, chirp(width, band, _centre(rng)).samples())


def squitter(rng: Rng, canvas: Canvas) -> np.ndarray:
    """Short pulse-position bursts from many senders, as from transponders."""
    count, chip = len(canvas.iq), whole(rng, 1, 12)
    iq = np.zeros(count, np.complex64)
    bits = min(pick(rng, (16, 56, 112)), max(count // (6 * chip), 2))
    offset = pick(rng, (0, _centre(rng)))
    for _ in range(min(math.ceil(log_uniform(rng, 0.02, 0.5) * count / (2 * bits * chip)), 60)):
        early = rng.random(bits) < 0.5
        keyed = np.repeat(np.stack((early, ~early), axis=1), chip)[:count]
        start = whole(rng, 0, count - len(keyed))
        cycles = (offset + rng.normal(0, 0.02)) * np.arange(len(keyed)) + rng.random()
        iq[start : start + len(keyed)] += keyed * _sim.phasor(cycles) * log_uniform(rng, 0.2, 1.5)
    return iq


def keyed_carrier(rng: Rng, canvas: Canvas) -> np.ndarray:
    """PSK or QAM, with square or shaped symbols."""
    count, symbol = len(canvas.iq), round(log_uniform(rng, 2, 100))
    symbols = _symbols(rng, count // symbol + 1)
    iq = np.repeat(symbols, symbol)[:count]
    if chance(rng, 0.6):
        iq = _sim.filter(iq, filter_taps(Band(1.1 / symbol, order=4).response, 1024))
    return _packets(rng, normalised(iq) * _sim.phasor(_centre(rng) * np.arange(count)))


def fsk(rng: Rng, canvas: Canvas) -> np.ndarray:
    count, symbol, levels = len(canvas.iq), round(log_uniform(rng, 4, 300)), pick(rng, (2, 2, 4, 8))
    keys = rng.integers(0, levels, count // symbol + 1).astype(np.float32) - (levels - 1) / 2
    shift = min(log_uniform(rng, 0.5, 8) / symbol, 0.7 / levels)
    return _packets(
        rng, _sim.frequency_modulate(np.repeat(keys, symbol)[:count], shift, _centre(rng))
    )


def ofdm(rng: Rng, canvas: Canvas) -> np.ndarray:
    """With a cyclic prefix and pilots, and resource blocks that are not all in use."""
    count, size = len(canvas.iq), 2 ** whole(rng, 6, 11)
    prefix, used = size // pick(rng, (4, 8, 14)), int(rng.uniform(0.1, 0.85) * size)
    rows = count // (size + prefix) + 2
    busy = rng.random((rows // 7 + 1, used // 12 + 1)) < pick(rng, (1, 1, rng.random()))
    active = np.repeat(np.repeat(busy, 7, axis=0), 12, axis=1)[:rows, :used]
    active[:: pick(rng, (1, 4, 7)), ::6] = True
    grid = np.zeros((rows, size), np.complex64)
    grid[:, :used] = _symbols(rng, rows * used).reshape(rows, used) * active
    body = scipy.fft.ifft(
        np.roll(grid, int(pick(rng, (0, _centre(rng))) * size) - used // 2, axis=1)
    )
    stream = np.hstack((body[:, -prefix:], body)).ravel()
    return _packets(rng, normalised(stream[whole(rng, 0, size) :][:count]))


def noise_am(rng: Rng, canvas: Canvas) -> np.ndarray:
    count = len(canvas.iq)
    envelope = 1 + rng.uniform(0.2, 1) * Band(log_uniform(rng, 0.005, 0.5)).real_noise(rng, count)
    return normalised(envelope * _sim.phasor(_centre(rng) * canvas.times()))


def hopper(rng: Rng, canvas: Canvas) -> np.ndarray:
    count = len(canvas.iq)
    dwell = round(log_uniform(rng, 0.05, 5) * canvas.width) + 4
    hops = rng.uniform(-0.45, 0.45, count // dwell + 1).astype(np.float32)
    return _sim.frequency_modulate(np.repeat(hops, dwell)[:count], 1, 0)


def coded_radar(rng: Rng, canvas: Canvas) -> np.ndarray:
    """Pulses with a binary phase code, at another PRI."""
    chips = pick(rng, (13, 31, 63, 127))
    chip = math.ceil(min(log_uniform(rng, 0.2, 2) * canvas.width, canvas.stride / 2) / chips)
    code = np.repeat(rng.choice((-1, 1), chips), chip)
    return _pulse_train(
        rng, canvas, _sim.phasor(_centre(rng) * np.arange(len(code)) + (code < 0) / 2)
    )


def sinusoidal_fm(rng: Rng, canvas: Canvas) -> np.ndarray:
    wobble = _sim.phasor(canvas.times() / (log_uniform(rng, 0.1, 10) * canvas.width)).real
    return _sim.frequency_modulate(wobble, log_uniform(rng, 0.01, 0.3), _centre(rng))


def impulses(rng: Rng, canvas: Canvas) -> np.ndarray:
    """Ringing sparks, as from ignition."""
    count = len(canvas.iq)
    sparks = white(rng, count) * (rng.random(count) < log_uniform(rng, 1, 30) / canvas.stride)
    sparks[whole(rng, 0, count - 1)] = 1
    t = np.arange(64)
    ring = _sim.phasor(_centre(rng) * t) * np.exp(-t / log_uniform(rng, 1, 15))
    return _sim.filter(sparks, ring)


TRAINED: dict[str, Family] = {
    family.__name__: family
    for family in (tones, sweep, other_radar, squitter, keyed_carrier, fsk, ofdm, noise_am)
}
#: Never in the training mix, so that evaluation can ask about families the model has not met.
HELD_OUT: dict[str, Family] = {
    family.__name__: family for family in (hopper, coded_radar, sinusoidal_fm, impulses)
}
NOISE_LIKE = frozenset({"keyed_carrier", "ofdm", "noise_am"})


def _centre(rng: Rng) -> float:
    return rng.uniform(-0.35, 0.35)


def _symbols(rng: Rng, count: int) -> np.ndarray:
    if chance(rng, 0.3):
        return (rng.integers(0, 4, 2 * count).astype(np.float32) - 1.5).view(np.complex64)
    phases = pick(rng, (2, 4, 4, 8))
    return _sim.phasor(rng.integers(0, phases, count) / phases)


def _packets(rng: Rng, iq: np.ndarray) -> np.ndarray:
    if chance(rng, 0.35):
        period = log_uniform(rng, 0.02, 0.5) * len(iq)
        iq *= on_and_off(period, rng.uniform(0.1, 0.8), jitter=0.5)(rng, len(iq))
    return iq


def _pulse_train(rng: Rng, canvas: Canvas, pulse: np.ndarray) -> np.ndarray:
    count = len(canvas.iq)
    pri = max(log_uniform(rng, 0.15, 4) * canvas.stride, 1.3 * len(pulse))
    first = rng.random() * min(pri, max(count - len(pulse), 0))
    starts = np.arange(first, count, pri)
    starts += (
        pick(rng, (0, 0, 0.2)) * (pri - len(pulse)) * rng.random(len(starts)) * (starts > first)
    )
    iq = np.zeros(count, np.complex64)
    cycles = rng.random(len(starts)) if chance(rng, 0.5) else rng.random() * np.arange(len(starts))
    _sim.add_outer(iq, _sim.phasor(cycles)[:, None], pulse[None], starts.astype(np.int64))
    return iq
