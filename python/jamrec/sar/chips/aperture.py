"""A SAR's impulse response as a filter on complex images: band, taper and focus."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from ..windows import speckle_correlation


@dataclass(frozen=True)
class Aperture:
    """The passband along one image axis."""

    band: float  # share of the sampling rate that passes
    pedestal: float = 1.0  # gain at the band's edge: 1 is flat, 0.08 Hamming, 0 Hann
    defocus_rad: float = 0.0  # quadratic phase at the band's edge

    def response(self, length: int) -> np.ndarray:
        """Gain at each FFT bin, scaled to keep the power of white noise."""
        edge = 2 * fft.fftfreq(length) / self.band
        taper = self.pedestal + (1 - self.pedestal) * np.cos(np.pi / 2 * edge) ** 2
        gain = taper * (np.abs(edge) <= 1)
        gain /= np.sqrt(np.mean(gain**2))
        return (gain * np.exp(1j * self.defocus_rad * edge**2)).astype(np.complex64)


def image_through(scatterers: np.ndarray, apertures: tuple[Aperture, Aperture]) -> np.ndarray:
    """The complex image of `scatterers`, with one aperture down the rows and one across."""
    rows, columns = scatterers.shape
    shape = fft.next_fast_len(rows), fft.next_fast_len(columns)
    spectrum = fft.fft2(scatterers.astype(np.complex64, copy=False), shape)
    spectrum *= np.outer(apertures[0].response(shape[0]), apertures[1].response(shape[1]))
    return fft.ifft2(spectrum, overwrite_x=True)[:rows, :columns]


def sensor_bands(chip: np.ndarray) -> np.ndarray:
    """Per axis, the flat band whose speckle has the same grain as the chip's."""
    bands = np.linspace(1, 0.1, 46)
    # Speckle intensity one pixel apart correlates as sinc²(band).
    return np.interp([*speckle_correlation(chip)], np.sinc(bands) ** 2, bands)
