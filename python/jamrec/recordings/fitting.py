"""Making a radar profile and a recording agree, or saying why they cannot."""

import math

from ..errors import InputError
from ..radar import Radar
from .segments import Segment

# A rate typed to seven digits still names the rate that a radio's clock divider gave.
_RATE_TOLERANCE = 1e-6


def agreed_rate(stated: float | None, profile: float | None, mend: str) -> float | None:
    """The sample rate, given the one that the file states and the profile's."""
    if stated is None or profile is None:
        return stated or profile
    if stated.is_integer() and abs(stated - profile) < 1:
        return profile  # WAV holds whole hertz only
    if not math.isclose(stated, profile, rel_tol=_RATE_TOLERANCE):
        raise InputError(
            f"the file's sample rate ({stated:.10g} S/s) contradicts the profile's sample_rate "
            f"({profile:.10g} S/s): correct the profile, or {mend}"
        )
    return profile if math.isclose(stated, profile, rel_tol=1e-12) else stated


def fit_radar(radar: Radar, rate: float | None, pulse_length: int | None) -> Radar:
    """The profile at the recording's rate. A matrix of pulses has a whole number in each."""
    if rate is None:
        raise InputError("does not state its sample rate: add sample_rate to the radar profile")
    radar = radar.replace(sample_rate=rate)
    if pulse_length is not None and pulse_length != radar.stride:
        return radar.replace(window=pulse_length)
    return radar


def stream_rate(radar: Radar | None, rate: float | None) -> float | None:
    """Stored samples per second: fewer than the sample rate for range-gated data."""
    return radar.window / radar.pri if radar and radar.window else rate


def sample_at(seconds: float, option: str, radar: Radar | None, rate: float | None) -> int:
    """The samples in a span of time; whole pulses for range-gated data."""
    if not 0 <= seconds < 1e9:
        raise InputError(f"{option} must be a time in seconds, from 0, not {seconds:g}")
    if radar and radar.window:
        return round(seconds / radar.pri) * radar.window
    if rate is None:
        raise InputError(f"{option} is in seconds, so it needs --sample-rate for this file")
    return round(seconds * rate)


def radar_from(radar: Radar, start: int, skipped: list[Segment]) -> Radar:
    """The profile for a stream that starts at sample `start`, after the segments `skipped`."""
    if radar.first_pulse is None or start == 0:
        return radar
    if radar.first_pulse >= start:
        return radar.replace(first_pulse=radar.first_pulse - start)
    losses = [segment.lost_samples for segment in skipped if segment.offset > radar.first_pulse]
    if None in losses:
        return radar.replace(first_pulse=None)
    elapsed = start + sum(filter(None, losses))
    return radar.replace(first_pulse=(radar.first_pulse - elapsed) % radar.stride)
