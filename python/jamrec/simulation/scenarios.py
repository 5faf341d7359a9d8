"""Ready-made streams, sized to any radar."""

import math

import numpy as np

from ..labels import PULL_OFF_TYPES, TYPES, UNKNOWN
from ..radar import LIGHT_MPS, Radar
from .dice import Rng, chance, either_sign, to_db, whole
from .recipes import BUSY_TYPES
from .stream import PullOff, SceneStream, Spell, Target
from .targets import MOST_COMPARABLE

SCENARIOS = ("tour", "clean", "crossing", "formation", UNKNOWN, *TYPES)
PULL_START_CPI = 20
_FOREVER = 2**62
_CROSSING_CPI = 30


def scenario(
    name: str,
    radar: Radar,
    seed: int,
    busy: bool = False,
    *,
    spell_cpis: int = 12,
    jnr_db: float = 10.0,
) -> SceneStream:
    """A stream by name.

    "tour" goes round the nine types that one CPI can show, with a quiet spell before each. A
    type's name gives that jammer throughout, except that a pull-off starts at `PULL_START_CPI`.
    `jnr_db` counts from the clutter, where there is any.
    """
    if name not in SCENARIOS:
        raise ValueError(f"no scenario is called {name!r}: choose from {', '.join(SCENARIOS)}")
    rng = np.random.default_rng((seed, SCENARIOS.index(name)))
    stream = SceneStream(radar, seed, busy=busy)
    lead = _target(rng, stream, rng.uniform(0.25, 0.5), either_sign(rng) * rng.uniform(0.15, 0.35))
    stream.targets = [lead]
    jnr_db += to_db(stream.surroundings.floor(stream.doppler(lead.closing_mps)))
    if name == "tour":
        quiet = math.ceil(spell_cpis / 2)
        stream.period_cpis = len(BUSY_TYPES) * (quiet + spell_cpis)
        stream.jamming = [
            Spell(label, quiet + i * (quiet + spell_cpis), spell_cpis, jnr_db)
            for i, label in enumerate(BUSY_TYPES)
        ]
    elif name == "crossing":
        closing_mps = -lead.closing_mps * rng.uniform(0.3, 1.2)
        gained_m = (closing_mps - lead.closing_mps) * _CROSSING_CPI * radar.pulses * radar.pri
        stream.targets += [
            Target(lead.range_m + gained_m, closing_mps, lead.snr_db + rng.uniform(-5, 10))
        ]
    elif name == "formation":
        gap_m = rng.uniform(3, 30) * LIGHT_MPS / (2 * radar.bandwidth)
        stream.targets += [
            Target(lead.range_m + i * gap_m, lead.closing_mps, lead.snr_db + rng.uniform(-3, 3))
            for i in range(1, whole(rng, 2, MOST_COMPARABLE))
        ]
    elif name in PULL_OFF_TYPES:
        rate_mps, acceleration_mps2 = rng.uniform(50, 600), either_sign(rng) * rng.uniform(10, 100)
        pull = PullOff(
            name, PULL_START_CPI, _FOREVER, 0, rate_mps, acceleration_mps2, rng.uniform(3, 20)
        )
        stream.jamming = [pull]
    elif name != "clean":
        stream.jamming = [Spell(name, 0, _FOREVER, jnr_db)]
    if any(isinstance(jamming, Spell) for jamming in stream.jamming):
        # A comb of one tooth is told from a target only by the echo beside it.
        stream.targets = [Target(lead.range_m, lead.closing_mps, max(lead.snr_db, jnr_db - 12))]
    if busy:
        _add_bystanders(rng, stream)
    return stream


def _target(rng: Rng, stream: SceneStream, place: float, doppler: float) -> Target:
    """At that share of the PRI and of the PRF, and 22 to 35 dB clear after processing."""
    radar = stream.radar
    gain_db = to_db(
        radar.pulse_width * radar.rate * radar.pulses / stream.surroundings.floor(doppler)
    )
    span = radar.stride - radar.pulse_width * radar.rate * (radar.window is not None)
    return Target(
        range_m=place * span / radar.rate * LIGHT_MPS / 2,
        closing_mps=doppler / stream.doppler(1.0),
        snr_db=rng.uniform(22, 35) - gain_db,
    )


def _add_bystanders(rng: Rng, stream: SceneStream) -> None:
    """Further targets, each in a Doppler bin of its own."""
    for _ in range(whole(rng, 0, 7)):
        doppler = rng.uniform(-0.5, 0.5)
        taken = (stream.doppler(target.closing_mps) for target in stream.targets)
        if all(
            abs(math.remainder(doppler - other, 1)) * stream.radar.pulses > 1 for other in taken
        ):
            new = _target(rng, stream, rng.random(), doppler)
            snr_db = new.snr_db + rng.uniform(-8, 15)
            stream.targets.append(Target(new.range_m, new.closing_mps, snr_db, chance(rng, 0.4)))
