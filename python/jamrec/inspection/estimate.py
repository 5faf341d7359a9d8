"""From visible pulses to a radar profile."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..labels import DENSE_COPIES
from ..radar import MAX_CPI_SAMPLES, Radar
from ..recordings import Recording
from .excerpts import excerpts, without_spurs
from .matching import like_pulses
from .repetition import Autocorrelation, Repetition, common_pulse
from .shape import Pulse, find_pulse, has_sharp_ends, periodic_pulse

USUAL_PULSES = 64
# The second is for PRIs that the first holds too few of.
_EXCERPT_SAMPLES = (2**20, 2**22)
_MIN_SAMPLES = 128
_LONE_PULSE_SAMPLES = 2**15


@dataclass(frozen=True)
class Sighting:
    """What an excerpt shows. Either part is None where it cannot be seen."""

    repetition: Repetition | None = None
    pulse: Pulse | None = None
    count: int = 0
    positions: int = 1  # of what may be a staggered PRI, whose whole frame is the repetition
    sharp: bool = True


def sight_recording(recording: Recording) -> Sighting:
    """Looks where the recording is loudest."""
    for size in _EXCERPT_SAMPLES:
        samples = next(excerpts(recording, size))
        sighting = sight_pulses(samples)
        if sighting.repetition or len(samples) < size:
            break
    return sighting


def sight_pulses(samples: np.ndarray) -> Sighting:
    """Averages the pulses where they repeat, and takes the strongest one where they do not."""
    if len(samples) < _MIN_SAMPLES or not samples.any():
        return Sighting()
    sighting = _sight(samples)
    if (
        not (sighting.repetition and sighting.pulse)
        and (rest := without_spurs(samples)) is not None
    ):
        second = _sight(rest)
        # What is left of a wandering tone, or of a plain pulse, can pass for a narrow chirp.
        if second.repetition and second.pulse and second.sharp and second.pulse.bandwidth > 0.01:
            return second
    return sighting


def _sight(samples: np.ndarray) -> Sighting:
    repetition = Autocorrelation(samples).repetition()
    if repetition is not None:
        if abs(repetition.period - round(repetition.period)) < repetition.error:
            repetition = repetition._replace(period=float(round(repetition.period)))
        train = common_pulse(samples, repetition.period)
        # Otherwise what repeats is a part of one pulse, such as a jammer's sub-chirps.
        if train.holding > min(train.loud / 3, 32):
            pulse = periodic_pulse(train.two_pris, int(repetition.period))
            sighting = Sighting(repetition, pulse, train.holding)
            return _appraised(sighting, train.two_pris, repetition.period)
    return Sighting(pulse=lone_pulse(samples, _LONE_PULSE_SAMPLES))


def _appraised(sighting: Sighting, two_pris: np.ndarray, period: float) -> Sighting:
    if (pulse := sighting.pulse) is None:
        return sighting
    if pulse.length > 0.998 * period:  # back to back
        return replace(sighting, pulse=replace(pulse, length=int(period)))
    sharp = pulse.length > 0.6 * period or has_sharp_ends(two_pris, pulse)
    return replace(sighting, positions=like_pulses(two_pris, period, pulse), sharp=sharp)


def lone_pulse(samples: np.ndarray, reach: int) -> Pulse | None:
    """The chirp within `reach` samples of the loudest spot."""
    loudness = np.add.reduceat(np.abs(samples) ** 2, np.arange(0, len(samples), 64))
    start = max(64 * int(loudness.argmax()) - reach, 0)
    nearby = samples[start : start + 2 * reach]
    pulse = find_pulse(nearby, min(reach, len(nearby)))
    # Any burst is flat-topped; only repetition or a long sweep marks it as a radar's.
    return pulse if pulse and abs(pulse.slope) * pulse.length**2 >= 8 else None


def estimated_radar(sighting: Sighting, rate: float | None) -> Radar:
    """The profile, rounded to the digits that the estimate supports."""
    pulse, repetition = sighting.pulse, sighting.repetition
    if pulse is None or repetition is None:
        unseen = (
            "there are no six pulses at a steady interval" if pulse else "no pulses are visible"
        )
        raise InputError(
            f"{unseen}, so no profile can be estimated: inspect a recording with the "
            "transmitter's leakage or a strong echo in it, or write the profile by hand"
        )
    if sighting.positions >= DENSE_COPIES:
        raise InputError(
            f"each interval holds {sighting.positions} like pulses, which would be called DFT: a "
            "staggered PRI is not supported; if they are echoes, write the profile by hand"
        )
    if rate is None:
        raise InputError("a profile is in seconds and hertz: give --sample-rate for this file")
    most = min(USUAL_PULSES, sighting.count, int(MAX_CPI_SAMPLES // repetition.period))
    pri = float(f"{repetition.period / rate:.15g}")
    if not repetition.period.is_integer():
        pri = float(f"{pri:.9g}")
    centred = abs(pulse.centre) < 0.005 * pulse.bandwidth + abs(pulse.slope)
    return Radar(
        sample_rate=rate,
        bandwidth=min(float(f"{pulse.bandwidth * rate:.5g}"), rate),
        pulse_width=min(float(f"{pulse.length / rate:.6g}"), pri),
        pri=pri,
        pulses=1 << (most.bit_length() - 1),
        sweep="down" if pulse.slope < 0 else "up",
        offset=0.0
        if centred
        else float(np.clip(float(f"{pulse.centre * rate:.4g}"), -rate / 2, rate / 2)),
        reference=pulse.measured,
    )
