"""A deception jammer's echoes (the paper's equation 7), offline, to be added to recorded ones."""

from dataclasses import dataclass, fields

import numpy as np
from scipy import fft

from ...radar import LIGHT_MPS
from ..chips.draws import phasor
from .geometry import Grid

# The share of the PRF within the antenna's half-power beam, as on RADARSAT-1.
_BEAM_BAND = 0.7
# The processor's two tapers pass about this share of an echo's energy.
_FOCUSED_ENERGY = 0.55
_GUARD_SAMPLES = 64


@dataclass(frozen=True)
class Mismatch:
    """Relative errors in what the jammer believes: the seven of the paper's Table 1."""

    velocity: float = 0.0
    prf: float = 0.0
    height: float = 0.0
    look_angle: float = 0.0
    carrier: float = 0.0
    bandwidth: float = 0.0
    pulse_width: float = 0.0


MISMATCH_NAMES = tuple(each.name for each in fields(Mismatch))


@dataclass(frozen=True)
class Jammer:
    """A jammer at a pixel of the image.

    One that repeats the pulse it hears inherits the true curve of its own range, as in equation
    7, and its errors only move and stretch the false target. One that `synthesises` the curve
    from its beliefs also defocuses it.
    """

    row: float
    column: float
    mismatch: Mismatch = Mismatch()
    synthesises: bool = False
    look_angle_deg: float = 36.6  # from the vertical

    @property
    def range_error(self) -> float:
        """Believed over true slant range, which is height / cos(look angle)."""
        angle = np.radians(self.look_angle_deg)
        tilt = np.cos(angle) / np.cos(angle * (1 + self.mismatch.look_angle))
        return float((1 + self.mismatch.height) * tilt)


def _pulse_spectrum(grid: Grid, mismatch: Mismatch, length: int) -> np.ndarray:
    """The part of the radar's pulse that the jammer's band and gate let through."""
    radar, count = grid.radar, grid.pulse_samples
    time_s = np.arange(count) / radar.rate - radar.pulse_width / 2
    slope = (1 if radar.sweep == "up" else -1) * radar.bandwidth / radar.pulse_width
    chirp = np.exp(1j * np.pi * time_s * (slope * time_s + 2 * radar.offset))
    pulse = chirp if radar.reference is None else radar.reference
    gate = np.arange(count) < count * (1 - abs(mismatch.pulse_width))
    from_centre_hz = fft.fftfreq(length, 1 / radar.rate) - radar.offset
    band = np.abs(from_centre_hz) <= radar.bandwidth * (1 - abs(mismatch.bandwidth)) / 2
    return fft.fft(pulse * gate, length) * band


def _phasor(angle: np.ndarray) -> np.ndarray:
    return phasor(angle % (2 * np.pi))


def _response(
    scatterers: np.ndarray,
    x_m: np.ndarray,
    y_m: np.ndarray,
    wavenumber: np.ndarray,
    travelled_m: np.ndarray,
    range_m: float,
) -> np.ndarray:
    """Equation 7, [pulse, frequency]: Σ σ exp(−j 2ω/c (y + x²/2R − x v t/R))."""
    lines = scatterers @ _phasor(-np.outer(y_m, wavenumber))
    lines = (lines * _phasor(-np.outer(x_m**2 / (2 * range_m), wavenumber))).astype(np.complex64)
    turn = np.outer(travelled_m / range_m, wavenumber)
    # The rows are evenly spaced in x, so their sum is a polynomial: Horner's rule.
    step = _phasor(turn * (x_m[-1] - x_m[0]) / max(len(x_m) - 1, 1))
    total = np.zeros_like(step)
    for line in lines[::-1]:
        total *= step
        total += line
    return total * _phasor(turn * x_m[0])


def plant(
    echoes: np.ndarray, grid: Grid, jammer: Jammer, scatterers: np.ndarray, row: int, column: int
) -> None:
    """Adds to `echoes` a false target that the jammer aims at (`row`, `column`) of the image.

    `scatterers` holds a complex amplitude for each pixel, and comes out about as bright.
    """
    radar, errors, pulse_samples = grid.radar, jammer.mismatch, grid.pulse_samples
    aperture = grid.aperture_pulses(jammer.column)
    pulses = np.arange(len(echoes))
    pulses = pulses[np.abs(pulses - jammer.row) <= 0.6 * aperture]
    # The radar lights the jammer, not the false target.
    beam = np.sinc(0.886 * (pulses - jammer.row) / (_BEAM_BAND * aperture)) ** 2

    centre_m = grid.range_m(jammer.column)
    closest_m = centre_m * grid.squint_cosine
    from_centre_m = (pulses - jammer.row) * grid.row_m
    along_m = from_centre_m - centre_m * grid.squint_sine
    history_m = np.hypot(closest_m, along_m)
    travel_error = (1 + errors.velocity) / (1 + errors.prf)
    if jammer.synthesises:
        curve_error = travel_error**2 * (1 + errors.carrier) / jammer.range_error - 1
        history_m += curve_error * (from_centre_m * grid.squint_cosine) ** 2 / (2 * centre_m)

    reach = int(np.ptp(history_m) / grid.column_m) + scatterers.shape[1] // 2 + _GUARD_SAMPLES
    first = column - pulse_samples // 2 - reach
    length = fft.next_fast_len(pulse_samples + 2 * reach)
    baseband = 4 * np.pi / LIGHT_MPS * fft.fftfreq(length, 1 / radar.rate)
    carrier = 4 * np.pi / grid.wavelength_m
    delay_m = history_m - grid.geometry.near_range_m - first * grid.column_m
    heard = _phasor(-np.outer(delay_m, baseband) - carrier * history_m[:, None])
    heard *= np.outer(beam, _pulse_spectrum(grid, errors, length))

    rows, columns = (np.arange(count) - count // 2 for count in scatterers.shape)
    heard *= _response(
        scatterers,
        x_m=(row + rows - jammer.row) * grid.row_m,
        y_m=(column + columns - jammer.column) * grid.column_m,
        wavenumber=carrier * (1 + errors.carrier) + baseband,
        travelled_m=along_m * travel_error,
        range_m=closest_m * jammer.range_error,
    )
    sent = fft.ifft(heard, overwrite_x=True)
    sent *= np.linalg.norm(scatterers) / np.linalg.norm(sent) / np.sqrt(_FOCUSED_ENERGY)
    start, stop = max(first, 0), min(first + length, echoes.shape[1])
    echoes[pulses, start:stop] += sent[:, start - first : stop - first]
