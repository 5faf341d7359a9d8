"""Measures of image quality: SSIM, PSNR and the width of an impulse response."""

import numpy as np
from scipy import ndimage

_UPSAMPLING = 32


def psnr_db(first: np.ndarray, second: np.ndarray, span: float = 1.0) -> float:
    error = np.mean((first - second) ** 2, dtype=float)
    return float(10 * np.log10(span**2 / error)) if error else np.inf


def ssim(first: np.ndarray, second: np.ndarray, span: float = 1.0) -> float:
    """Mean structural similarity, with the usual Gaussian window of 1.5 pixels."""

    def mean(image: np.ndarray) -> np.ndarray:
        return ndimage.gaussian_filter(image.astype(float), 1.5, truncate=3.5)

    left, right = mean(first), mean(second)
    covariance = mean(first * second) - left * right
    variances = mean(first**2 + second**2) - left**2 - right**2
    dark, flat = (0.01 * span) ** 2, (0.03 * span) ** 2
    brightness = (2 * left * right + dark) / (left**2 + right**2 + dark)
    return float(np.mean(brightness * (2 * covariance + flat) / (variances + flat)))


def half_power_width(cut: np.ndarray) -> float:
    """Samples between the outermost half-power points of a complex cut through a peak."""
    # Interpolation pads the spectrum's gap, which a Doppler centroid moves off the band's edge.
    carrier = np.angle(np.vdot(cut[:-1], cut[1:]))
    spectrum = np.fft.fftshift(np.fft.fft(cut * np.exp(-1j * carrier * np.arange(len(cut)))))
    power = np.abs(np.fft.ifft(spectrum, _UPSAMPLING * len(cut))) ** 2
    level = power / power.max() - 0.5
    first, last = np.flatnonzero(level >= 0)[[0, -1]]
    before = level[first] / (level[first] - level[first - 1])
    after = level[last] / (level[last] - level[(last + 1) % len(level)])
    return float(last - first + before + after) / _UPSAMPLING


def impulse_widths(image: np.ndarray) -> tuple[float, float]:
    """The half-power widths of the brightest point, in rows and in columns."""
    row, column = np.unravel_index(np.abs(image).argmax(), image.shape)
    return half_power_width(image[:, column]), half_power_width(image[row])
