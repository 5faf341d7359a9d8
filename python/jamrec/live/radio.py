"""What is asked of a radio, and what an opened radio turns out to deliver."""

import math
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..radar import Radar

# Radios report their rate through a clock division, so the last digits are noise.
RATE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Tuning:
    """Receiver settings in SI units. None leaves the radio's own default."""

    sample_rate: float
    frequency: float
    gain_db: float | None = None
    antenna: str | None = None
    channel: int = 0
    lo_offset: float = 0.0
    clock_source: str | None = None
    time_source: str | None = None


@dataclass(frozen=True)
class Radio:
    """An opened source block that is not yet streaming. Its last output carries the samples."""

    name: str
    block: Any
    sample_rate: float
    frequency: float | None
    outputs: int = 1


def require_choice(option: str, wanted: str, offered: list[str]) -> str:
    """The radio's own spelling of `wanted`; drivers answer a wrong one with an opaque error."""
    for choice in offered:
        if choice.lower() == wanted.lower():
            return choice
    raise InputError(f"{option} {wanted}: this radio offers {', '.join(offered) or 'no choice'}")


def require_tuned(wanted_hz: float, actual_hz: float, sample_rate: float) -> None:
    """Drivers clip an unreachable frequency silently, which would classify some other band."""
    if abs(actual_hz - wanted_hz) > 0.01 * sample_rate:
        raise InputError(
            f"the radio tuned to {actual_hz:.9g} Hz, not {wanted_hz:.9g} Hz; "
            "give a --frequency within its range"
        )


def at_delivered_rate(radar: Radar, sample_rate: float) -> Radar:
    """The profile at the rate that the radio really runs at; the same object if that is its own."""
    if radar.sample_rate is not None:
        if math.isclose(radar.sample_rate, sample_rate, rel_tol=RATE_TOLERANCE):
            return radar
        if radar.reference is not None or radar.first_pulse:
            raise InputError(
                f"the radio runs at {sample_rate:.9g} S/s, but the profile's reference and "
                f"first_pulse count samples at {radar.sample_rate:.9g} S/s; "
                "choose a rate that the radio can deliver"
            )
    try:
        return radar.replace(sample_rate=sample_rate)
    except InputError as error:
        raise InputError(f"with the radio at {sample_rate:.9g} S/s, {error}") from None
