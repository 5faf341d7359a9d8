"""The radar whose signal we receive: one description for blocks, commands and training."""

from __future__ import annotations

import dataclasses
import math
import os
from typing import Any

import numpy as np

from .errors import InputError

LIGHT_MPS = 299_792_458.0
MAX_PULSES = 8192
MAX_STRIDE = 2**22
MAX_CPI_SAMPLES = 2**25
MIN_PULSE_SAMPLES = 4
MIN_STRIDE = 16
# Decimal times are not exact in binary: 16e-6 * 250e6 must still be 4000 samples.
_ROUNDING_SAMPLES = 1e-6


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class Radar:
    """A pulsed radar in SI units, with the keys of a profile (docs/profile.md).

    Impossible values raise `InputError`. Checks that need the sample rate wait until it is known.
    """

    sample_rate: float | None = None
    bandwidth: float
    pulse_width: float
    pri: float
    pulses: int
    sweep: str = "up"
    offset: float = 0.0
    carrier: float | None = None
    window: int | None = None
    first_pulse: float | None = None
    reference: np.ndarray | None = dataclasses.field(default=None, repr=False)

    def __post_init__(self) -> None:
        for key, convert in _CONVERTERS.items():
            value = getattr(self, key)
            if value is not None or key not in _OPTIONAL:
                object.__setattr__(self, key, convert(key, value))
        self._check_pulse()
        if self.sample_rate is not None:
            self._check_band(self.sample_rate)
            self._check_sizes(self.sample_rate)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Radar:
        """Reads a TOML profile."""
        from .profile import load_profile

        return load_profile(path)

    def replace(self, **changes: Any) -> Radar:
        """A checked copy with some keys changed."""
        return dataclasses.replace(self, **changes)

    @property
    def rate(self) -> float:
        """The sample rate, for code that cannot go on without one."""
        if self.sample_rate is None:
            raise InputError("the sample rate is unknown: add sample_rate to the radar profile")
        return self.sample_rate

    @property
    def stride(self) -> float:
        """Samples from one pulse to the next in the stream; not always a whole number."""
        if self.window is not None:
            return float(self.window)
        samples = self.pri * self.rate
        whole = round(samples)
        return float(whole) if abs(samples - whole) < _ROUNDING_SAMPLES else samples

    @property
    def cpi_samples(self) -> int:
        """Contiguous samples that one CPI reads."""
        return math.floor(self.pulses * self.stride + _ROUNDING_SAMPLES)

    def first_cpi(self, pulse: float | None = None) -> float:
        """Where a stream's CPIs begin, from -0.5 on, if one begins at `pulse` or `first_pulse`."""
        if pulse is None:
            pulse = self.first_pulse or 0.0
        return (pulse + 0.5) % (self.pulses * self.stride) - 0.5

    def native(self) -> Any:
        """The same radar as the C++ kernels take it."""
        from . import _dsp

        return _dsp.Radar(
            sample_rate=self.rate,
            bandwidth=self.bandwidth,
            pulse_width=self.pulse_width,
            pri=self.pri,
            pulses=self.pulses,
            sweep=1 if self.sweep == "up" else -1,
            offset=self.offset,
            carrier=self.carrier or 0.0,
            window=self.window or 0,
            first_pulse=self.first_pulse,
            reference=np.empty(0, np.complex64) if self.reference is None else self.reference,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Radar) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def _values(self) -> tuple[object, ...]:
        values = (getattr(self, key) for key in _CONVERTERS)
        return tuple(v.tobytes() if isinstance(v, np.ndarray) else v for v in values)

    def _check_pulse(self) -> None:
        if self.pulses > MAX_PULSES:
            raise InputError(f"pulses = {self.pulses} is over the limit of {MAX_PULSES} per CPI")
        if self.pulse_width > self.pri * (1 + 1e-9):
            raise InputError(
                f"pulse_width ({self.pulse_width:g} s) is longer than pri ({self.pri:g} s): "
                "both are in seconds, so 20 µs is 20e-6"
            )
        if self.bandwidth * self.pulse_width < 0.5:
            raise InputError(
                f"bandwidth ({self.bandwidth:g} Hz) is narrower than any pulse of "
                f"{self.pulse_width:g} s: it is in hertz, so 10 MHz is 10e6"
            )
        if self.carrier is not None and self.carrier < self.bandwidth / 2:
            raise InputError(
                f"carrier ({self.carrier:g} Hz) is below half the bandwidth: "
                "it is in hertz, so 3 GHz is 3e9"
            )

    def _check_band(self, rate: float) -> None:
        if self.bandwidth > rate * (1 + 1e-9):
            raise InputError(
                f"bandwidth ({self.bandwidth:g} Hz) is wider than sample_rate ({rate:g} S/s): "
                "correct one of them, or record faster"
            )
        if abs(self.offset) > rate / 2:
            raise InputError(
                f"offset ({self.offset:g} Hz) is outside the baseband (±{rate / 2:g} Hz): "
                "give the chirp's centre relative to the tuned frequency"
            )

    def _check_sizes(self, rate: float) -> None:
        period = self.pri * rate
        if not math.isfinite(period) or self.stride > MAX_STRIDE:
            raise InputError(
                f"{'window' if self.window else 'pri'} makes {self.window or period:.4g} samples "
                f"per pulse, over the limit of {MAX_STRIDE}: times are in seconds, "
                "so 200 µs is 200e-6"
            )
        if self.cpi_samples > MAX_CPI_SAMPLES:
            raise InputError(
                f"a CPI of {self.cpi_samples} samples is over the limit of {MAX_CPI_SAMPLES}: "
                f"lower pulses to {int(MAX_CPI_SAMPLES // self.stride)} or fewer"
            )
        if self.window is not None and self.window > period + 1:
            raise InputError(
                f"window ({self.window} samples) is longer than pri ({period:.6g} samples): "
                "it is the number of samples stored per pulse"
            )
        pulse = self.pulse_width * rate if self.reference is None else len(self.reference)
        name = "pulse_width" if self.reference is None else "reference"
        if pulse < MIN_PULSE_SAMPLES or self.stride < MIN_STRIDE:
            raise InputError(
                f"{name} is {pulse:.3g} samples in {self.stride:.3g} per pulse, and at least "
                f"{MIN_PULSE_SAMPLES} in {MIN_STRIDE} are needed: check sample_rate and the units"
            )
        if pulse > self.stride + 1:
            raise InputError(
                f"{name} ({pulse:.6g} samples) is longer than "
                f"{'window' if self.window else 'pri'} ({self.stride:.6g} samples): "
                "one whole pulse must fit"
            )


def _number(key: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        raise InputError(f"{key} must be a number in SI units, without quotes, not {value!r:.60}")
    if not -1e300 < value < 1e300:
        raise InputError(f"{key} must be a finite number, not {value!r:.60}")
    return float(value)


def _positive(key: str, value: Any) -> float:
    number = _number(key, value)
    if number <= 0:
        mend = '; for a down-chirp write sweep = "down"' if key == "bandwidth" else ""
        raise InputError(f"{key} must be above zero, not {number:g}{mend}")
    return number


def _count(key: str, value: Any) -> int:
    number = _positive(key, value)
    if not number.is_integer():
        raise InputError(f"{key} must be a whole number, not {number:g}")
    return int(number)


def _sample_index(key: str, value: Any) -> float:
    number = _number(key, value)
    if not 0 <= number < 2**53:
        raise InputError(f"{key} must be a sample of the recording, from 0, not {number:g}")
    return number


def _sweep(key: str, value: Any) -> str:
    word = str(value).strip().lower()
    if word not in ("up", "down"):
        raise InputError(f'{key} must be "up" or "down", not {value!r:.60}')
    return word


def _pulse(key: str, value: Any) -> np.ndarray:
    if not np.iscomplexobj(value):
        raise InputError(f"{key} must be an array of complex samples")
    samples = np.array(value, np.complex64).ravel()
    if not np.isfinite(samples).all() or not samples.any():
        raise InputError(f"{key} is empty, all zeros or not finite: give one transmitted pulse")
    samples.flags.writeable = False
    return samples


_CONVERTERS = {
    "sample_rate": _positive,
    "bandwidth": _positive,
    "pulse_width": _positive,
    "pri": _positive,
    "pulses": _count,
    "sweep": _sweep,
    "offset": _number,
    "carrier": _positive,
    "window": _count,
    "first_pulse": _sample_index,
    "reference": _pulse,
}
_OPTIONAL = {field.name for field in dataclasses.fields(Radar) if field.default is None}
