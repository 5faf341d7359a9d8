"""What focusing needs to know beyond the radar's profile."""

from dataclasses import dataclass
from math import ceil, isfinite, sqrt

from ...errors import InputError
from ...radar import LIGHT_MPS, Radar


@dataclass(frozen=True)
class Geometry:
    """A stripmap pass along a straight line."""

    velocity_mps: float  # effective: for a satellite, between its own and its footprint's
    near_range_m: float  # slant range of an echo that begins at a pulse's first stored sample
    doppler_centroid_hz: float | None = None  # with its ambiguity; None: estimate it

    def __post_init__(self) -> None:
        if not 0 < self.velocity_mps < 1e9:
            raise InputError(f"velocity_mps must be above zero, not {self.velocity_mps:g}")
        if not 0 <= self.near_range_m < 1e9:  # `Grid` refuses zero, and can say what to do
            raise InputError(f"near_range_m must be above zero, not {self.near_range_m:g}")
        if not isfinite(self.doppler_centroid_hz or 0):
            raise InputError("doppler_centroid_hz must be a finite number")


@dataclass(frozen=True)
class Grid:
    """An image's pixels: a row for each pulse and a column for each sample.

    A target lies at the pulse when the beam's centre crossed it, and at the sample where the
    middle of its echo then was.
    """

    radar: Radar
    geometry: Geometry

    def __post_init__(self) -> None:
        if self.radar.carrier is None:
            raise InputError("focusing needs the wavelength: add carrier to the radar profile")
        if not self.radar.stride.is_integer():
            raise InputError(
                f"focusing needs whole samples a pulse, not {self.radar.stride:g}: resample the "
                "recording or, if it is range-gated already, add window to the profile"
            )
        if self.range_m(0) <= 0:
            raise InputError(
                f"a near range of {self.geometry.near_range_m:g} m lies within the transmitted "
                "pulse: give it in metres or, for a stream that includes that pulse, add "
                f"{self.pulse_samples} to first_pulse and "
                f"{self.pulse_samples * self.column_m:.1f} m to the range"
            )
        band_edge_hz = abs(self.geometry.doppler_centroid_hz or 0) + 0.5 / self.radar.pri
        if band_edge_hz * self.wavelength_m / 2 >= 0.9 * self.geometry.velocity_mps:
            raise InputError(
                f"a velocity of {self.geometry.velocity_mps:g} m/s cannot make Doppler shifts of "
                f"{band_edge_hz:g} Hz: give it in metres a second, or presum the pulses"
            )

    @property
    def columns(self) -> int:
        return int(self.radar.stride)

    @property
    def wavelength_m(self) -> float:
        assert self.radar.carrier is not None
        return LIGHT_MPS / self.radar.carrier

    @property
    def row_m(self) -> float:
        return self.geometry.velocity_mps * self.radar.pri

    @property
    def column_m(self) -> float:
        return LIGHT_MPS / (2 * self.radar.rate)

    @property
    def pulse_samples(self) -> int:
        radar = self.radar
        ideal = ceil(round(radar.pulse_width * radar.rate, 6))
        return ideal if radar.reference is None else len(radar.reference)

    @property
    def squint_sine(self) -> float:
        """Positive when the beam looks ahead."""
        centroid_hz = self.geometry.doppler_centroid_hz or 0.0
        return centroid_hz * self.wavelength_m / (2 * self.geometry.velocity_mps)

    @property
    def squint_cosine(self) -> float:
        return sqrt(1 - self.squint_sine**2)

    def range_m(self, column: float) -> float:
        """Slant range at the beam's centre."""
        return self.geometry.near_range_m + (column - self.pulse_samples // 2) * self.column_m

    def aperture_pulses(self, column: float) -> float:
        """The pulses over which a target's Doppler sweeps one PRF."""
        return (
            self.wavelength_m * self.range_m(column) / (2 * (self.row_m * self.squint_cosine) ** 2)
        )
