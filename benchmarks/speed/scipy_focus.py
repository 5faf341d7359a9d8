"""Range-Doppler focusing in plain SciPy: the kernel's rival in sar.py and its oracle in tests."""

from typing import Any

import numpy as np
from scipy import fft, special
from scipy.constants import speed_of_light

TAPS = 8
KAISER_BETA = 2.5


def kaiser(edge: np.ndarray) -> np.ndarray:
    """The window at `edge`, which is ±1 at its ends; zero beyond."""
    inside = np.sqrt(np.maximum(1 - edge**2, 0))
    return (np.abs(edge) <= 1) * special.i0(KAISER_BETA * inside) / special.i0(KAISER_BETA)


def interpolate(rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each row at its fractional, circular `places`, by a table of windowed sincs."""
    steps = 32
    offsets = np.arange(TAPS) - (TAPS // 2 - 1)
    distances = offsets[:, None] - np.arange(steps) / steps
    table = (np.sinc(distances) * kaiser(distances / (TAPS / 2))).astype(np.float32)
    table /= table.sum(0)
    whole, step = np.divmod(np.rint(places * steps).astype(np.int32), steps)
    result = np.zeros(places.shape, np.complex64)
    for offset, weights in zip(offsets, table, strict=True):
        result += weights[step] * np.take_along_axis(rows, (whole + offset) % rows.shape[1], 1)
    return result


def focus(echoes: np.ndarray, radar: Any, geometry: Any) -> np.ndarray:
    """The image, on the kernel's grid, for a geometry whose Doppler centroid is given."""
    pulses, samples = echoes.shape
    prf, centroid = 1 / radar.pri, geometry.doppler_centroid_hz
    wavelength, cell = speed_of_light / radar.carrier, speed_of_light / (2 * radar.rate)
    pulse_samples = int(np.ceil(round(radar.pulse_width * radar.rate, 6)))
    ranges = geometry.near_range_m + (np.arange(samples) - pulse_samples // 2) * cell
    middle = ranges[samples // 2]
    sine_per_hz = wavelength / (2 * geometry.velocity_mps)
    aperture = prf**2 * sine_per_hz * ranges[-1] / geometry.velocity_mps
    shape = (
        fft.next_fast_len(pulses + int(aperture / 2)),
        fft.next_fast_len(samples + pulse_samples // 2 + 64),
    )
    from_centroid = (fft.fftfreq(shape[0], radar.pri)[:, None] - centroid + prf / 2) % prf - prf / 2
    cosine = np.sqrt(1 - (sine_per_hz * (centroid + from_centroid)) ** 2)
    squint_sine = sine_per_hz * centroid
    squint_cosine = np.sqrt(1 - squint_sine**2)

    time = np.arange(pulse_samples) / radar.rate - radar.pulse_width / 2
    sweep = (1 if radar.sweep == "up" else -1) * radar.bandwidth / radar.pulse_width
    replica = np.pad(np.exp(1j * np.pi * sweep * time**2), (0, shape[1] - pulse_samples))
    frequency = fft.fftfreq(shape[1], 1 / radar.rate)
    coupling = 2 * middle * (squint_sine / squint_cosine) ** 2 / (speed_of_light * radar.carrier)
    matched = fft.fft(np.roll(replica, -(pulse_samples // 2))).conj()
    matched /= np.sqrt(pulse_samples * radar.rate / radar.bandwidth)
    matched *= kaiser(2 * frequency / radar.bandwidth) * np.exp(
        -1j * np.pi * coupling * frequency**2
    )

    stretch = squint_cosine / cosine - 1
    bulk = (2 * np.pi * stretch * middle / cell * frequency / radar.rate).astype(np.float32)
    spectrum = fft.fft2(echoes.astype(np.complex64), shape) * matched.astype(np.complex64)
    compressed = fft.ifft(spectrum * np.exp(1j * bulk), axis=1)
    straight = interpolate(compressed, np.arange(samples) + stretch * (ranges - middle) / cell)

    slope = -sine_per_hz * squint_sine / squint_cosine
    bend = cosine - squint_cosine - slope * from_centroid
    phase = (4 * np.pi / wavelength * squint_cosine * bend * ranges).astype(np.float32)
    taper = kaiser(2 * from_centroid / prf).astype(np.float32)
    return fft.ifft(straight * taper * np.exp(1j * phase), axis=0)[:pulses]
