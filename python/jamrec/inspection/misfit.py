"""A quick look at whether the pulses in a recording are those of its profile."""

import math

import numpy as np

from ..radar import Radar
from ..recordings import Recording
from ..units import si
from .estimate import lone_pulse
from .excerpts import excerpts
from .leakage import MAX_DRIFT
from .matching import chirp_slope, holds_own_pulse, own_pulse
from .repetition import Autocorrelation, Repetition, common_pulse
from .shape import Pulse, periodic_pulse

_REVERSED = {"up": "down", "down": "up"}
_CLEAN_MATCH = 0.5
_EXCERPT_PULSES = 12
_EXCERPT_SAMPLES = (2**16, 2**20)


def describe_misfit(recording: Recording) -> str | None:
    """One line if pulses are visible and are not the profile's, else None."""
    radar = recording.radar
    size = int(np.clip(_EXCERPT_PULSES * radar.stride, *_EXCERPT_SAMPLES))
    seen = (_differences(samples, radar) for samples in excerpts(recording, size))
    differences = next((each for each in seen if each is not None), None)
    if not differences:
        return None
    return (
        f"{recording.path}: the pulses seen do not fit the profile ({'; '.join(differences)}): "
        "unless they are a jammer's, correct it with the help of `jamrec inspect`"
    )


def _differences(samples: np.ndarray, radar: Radar) -> list[str] | None:
    """None where no pulses are visible."""
    if len(samples) < max(128, radar.stride) or not samples.any():
        return None
    other = _other_repetition(samples, radar) if radar.pulses > 1 else None
    period = other.period if other else radar.stride
    common = common_pulse(samples, period).two_pris
    holds_own = holds_own_pulse(common, radar)
    if holds_own and not other:
        return []
    if not other and _holds_reversed_pulse(common, radar):
        return [_other_sweep(radar)]
    if radar.pulses > 1:
        pulse = periodic_pulse(common, min(int(period), len(common)))
    else:
        pulse = lone_pulse(samples, int(period))
    differences = [_other_pri(period, radar)] if other else []
    if pulse is None:
        return differences if holds_own else None
    # Where echoes overlap or noise is mixed in, only a gross difference can be believed.
    gross = abs(pulse.slope * radar.rate**2 / chirp_slope(radar) - 1) > 0.25
    jammed = (pulse.match < _CLEAN_MATCH and not gross) or _is_smeared(pulse, common, radar)
    return differences if holds_own or jammed else differences + _pulse_differences(pulse, radar)


def _other_pri(period: float, radar: Radar) -> str:
    if radar.window:
        return f"{period:.6g} samples per pulse, not {radar.window}"
    return f"PRI {si(period / radar.rate, 's', 6)}, not {si(radar.pri, 's', 6)}"


def _other_sweep(radar: Radar) -> str:
    return f"sweep {_REVERSED[radar.sweep]}, not {radar.sweep}, or I and Q swapped"


def _holds_reversed_pulse(samples: np.ndarray, radar: Radar) -> bool:
    """The commonest mistake, which matched filtering finds even among overlapping echoes."""
    if radar.reference is not None:
        return False
    reverse = radar.replace(sweep=_REVERSED[radar.sweep])
    swapped_iq = reverse.replace(offset=-radar.offset)
    return any(holds_own_pulse(samples, each, least_match=0.15) for each in {reverse, swapped_iq})


def _is_smeared(pulse: Pulse, samples: np.ndarray, radar: Radar) -> bool:
    """Whether the pulse is one of the sub-chirps with which a jammer fills the profile's pulse."""
    length = len(own_pulse(radar))
    if pulse.length > 0.6 * length or len(samples) <= length:
        return False
    sums = np.cumsum(np.abs(samples) ** 2)
    own, seen = ((sums[n:] - sums[:-n]).max() / n for n in (length, pulse.length))
    return bool(own > 0.7 * seen)


def _other_repetition(samples: np.ndarray, radar: Radar) -> Repetition | None:
    correlation = Autocorrelation(samples)
    seen = correlation.repetition()
    if seen is None:
        return None
    # Harmless while the pulses walk by no more than a few range cells in a CPI.
    allowed = 3 * radar.rate / radar.bandwidth / radar.pulses + MAX_DRIFT * radar.stride
    if abs(seen.period - radar.stride) <= allowed + 4 * seen.error:
        return None
    ratio, height = radar.stride / seen.period, correlation.height(seen.period)
    if ratio < 0.6 and abs(1 / ratio - round(1 / ratio)) < 1e-3:
        # Echoes of unlike Doppler can cancel at some multiples of the PRI, but not at all.
        between = [k * radar.stride for k in range(1, 12) if k % round(1 / ratio)]
        return None if max(map(correlation.height, between)) > 0.1 * height else seen
    # A jammer's copies have an interval of their own, but come again with the radar's pulses.
    # A stagger has the profile's interval too, but not its multiples.
    heights = [correlation.height(k * radar.stride) for k in range(1, 5)]
    own_too = heights[0] > 0.3 * height and (ratio > 1 or max(heights[1:]) > 0.1 * height)
    divides = abs(ratio - round(ratio)) < 1e-3
    too_short = seen.period < radar.pulse_width * radar.rate / 2
    unseen = 2 * radar.stride >= len(samples)
    return None if unseen or too_short or (own_too and not divides) else seen


def _pulse_differences(pulse: Pulse, radar: Radar) -> list[str]:
    rate, width = radar.rate, pulse.length / radar.rate
    seen = f"{si(pulse.bandwidth * rate, 'Hz')} in {si(width, 's')}"
    if radar.reference is not None:
        wrong_width = abs(width * rate / len(own_pulse(radar)) - 1) > 0.2
        return [f"pulses of {seen}, not {si(radar.pulse_width, 's')}"] if wrong_width else []
    if pulse.measured is not None:
        return []  # several kinds of jamming are flat-topped and no chirp
    slope, own_slope = pulse.slope * rate**2, chirp_slope(radar)
    differences = []
    if slope * own_slope < 0 and abs(slope) * width**2 > 4:
        differences.append(_other_sweep(radar))
    # A phase error of π at the pulse's ends is where compression fails.
    tolerated = max(4 / min(width, radar.pulse_width) ** 2, 0.02 * abs(own_slope))
    defocused = abs(abs(slope) - abs(own_slope)) > tolerated
    if defocused or width > 1.2 * radar.pulse_width:
        differences.append(
            f"{seen}, not {si(radar.bandwidth, 'Hz')} in {si(radar.pulse_width, 's')}"
        )
    shift = math.remainder(pulse.centre * rate - radar.offset, rate)
    if width > 0.9 * radar.pulse_width and abs(shift) > 0.15 * radar.bandwidth:
        differences.append(f"offset {si(pulse.centre * rate, 'Hz')}, not {si(radar.offset, 'Hz')}")
    return differences
