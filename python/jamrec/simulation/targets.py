"""Real targets: points, extended bodies, fluctuating ones and formations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._sim import phasor
from ..labels import COMPARABLE_DB, DENSE_COPIES
from .canvas import Canvas, Path
from .dice import Rng, any_phase, chance, from_db, log_uniform, pick, to_db, weighted, whole, within
from .noise import white
from .waveform import superpose

#: The longest extended target, in pulse widths.
EXTENT = 0.1
#: More returns than this, in one Doppler bin and of about one strength, are dense false targets.
MOST_COMPARABLE = DENSE_COPIES - 1
_SNRS_DB = {(-25.0, -5.0): 3, (-5.0, 20.0): 5, (20.0, 45.0): 1.5}


@dataclass(frozen=True)
class Echo:
    """A target's return, of that mean power while it is on."""

    path: Path
    power: float
    extent: float = 0.0
    #: "steady", "pulse" (Swerling II), "drifting" (slow fading) or "rotor" (micro-Doppler).
    motion: str = "steady"
    #: How many of its scatterers move each by itself, if it does not move as one.
    loose_parts: int = 0

    def add(self, rng: Rng, canvas: Canvas) -> None:
        if self.loose_parts:
            for delay in self.path.delay + self.extent * rng.random(self.loose_parts):
                part = Echo(replace(self.path, delay=delay), self.power / self.loose_parts)
                replace(part, motion=self.motion).add(rng, canvas)
            return
        body = canvas.pulse
        if self.extent:
            count = whole(rng, 2, pick(rng, (5, 8, 24)))
            gains = white(rng, count) if chance(rng, 0.7) else phasor(rng.random(count))
            gains /= np.linalg.norm(gains)
            delays = np.linspace(0, 1, count) if chance(rng, 0.25) else rng.random(count)
            body = superpose(
                [
                    body.delayed(d * self.extent).scaled(g)
                    for d, g in zip(delays, gains, strict=True)
                ]
            )
        gain = math.sqrt(self.power) * any_phase(rng)
        canvas.add(body, self.path, gain * self._fluctuation(rng, canvas.numbers))

    def _fluctuation(self, rng: Rng, numbers: np.ndarray) -> np.ndarray:
        match self.motion:
            case "pulse":
                gains = white(rng, len(numbers))
                return gains if chance(rng, 0.6) else abs(gains)
            case "drifting":
                dopplers = rng.normal(0, log_uniform(rng, 0.1, 3) / len(numbers), 6)
                return phasor(np.outer(numbers, dopplers)) @ white(rng, 6) / math.sqrt(6)
            case "rotor":
                swing = np.sin(math.tau * (log_uniform(rng, 0.01, 0.4) * numbers + rng.random()))
                return 1 + log_uniform(rng, 0.05, 1) * phasor(log_uniform(rng, 0.05, 1.5) * swing)
        return np.ones(len(numbers))


def draw_formation(rng: Rng, canvas: Canvas) -> list[Echo]:
    """As near to dense false targets as real ones come: evenly spaced, and all alike."""
    first, doppler = rng.random() * (canvas.stride - canvas.width), rng.uniform(-0.5, 0.5)
    gap = log_uniform(rng, 2 / canvas.bandwidth, canvas.width / 2)
    snr_db = rng.uniform(15, 55) - to_db(canvas.width * canvas.pulses)
    return [
        Echo(canvas.path(first + i * gap, doppler), from_db(snr_db + rng.uniform(-3, 3)))
        for i in range(MOST_COMPARABLE)
    ]


def draw_loose_target(rng: Rng, canvas: Canvas) -> Echo:
    """An extended target whose scatterers fluctuate apart, much as narrow NP does."""
    return Echo(
        canvas.path(rng.random() * (canvas.stride - canvas.width), rng.uniform(-0.5, 0.5)),
        from_db(within(rng, _SNRS_DB)),
        extent=rng.uniform(0.2, 1) * EXTENT * canvas.width,
        motion=pick(rng, ("pulse", "pulse", "drifting")),
        loose_parts=whole(rng, 3, pick(rng, (8, 24))),
    )


def draw_targets(rng: Rng, canvas: Canvas, count: int, beside: Sequence[Echo] = ()) -> list[Echo]:
    """Up to `count` more: those that would make the scene dense false targets are left out."""
    echoes = list(beside)
    fastest = pick(rng, (0.1, 0.5, 0.5))
    typical_db = within(rng, _SNRS_DB) if chance(rng, 0.5) else None
    for _ in range(min(count, MOST_COMPARABLE) if canvas.pulses == 1 else count):
        snr_db = within(rng, _SNRS_DB) if typical_db is None else typical_db + rng.uniform(-8, 8)
        early = canvas.width * 0.7 * canvas.gated
        delay, doppler = (
            rng.uniform(-early, canvas.stride - early / 2),
            rng.uniform(-1, 1) * fastest,
        )
        if echoes and chance(rng, 0.2):
            leader = echoes[-1]
            delay = leader.path.delay + log_uniform(rng, 1 / canvas.bandwidth, canvas.width)
            doppler, snr_db = leader.path.doppler, to_db(leader.power) + rng.uniform(-3, 3)
        power = from_db(min(snr_db, 45))
        if chance(rng, 0.25):
            power *= rng.exponential()  # Swerling I
        echo = Echo(
            canvas.path(delay, doppler),
            power,
            extent=rng.uniform(0.1, 1) * EXTENT * canvas.width if chance(rng, 0.25) else 0.0,
            motion=weighted(rng, {"steady": 75, "pulse": 10, "drifting": 8, "rotor": 7}),
        )
        if sum(_comparable(echo, other, canvas.pulses) for other in echoes) < MOST_COMPARABLE:
            echoes.append(echo)
    return echoes[len(beside) :]


def _comparable(one: Echo, other: Echo, pulses: int) -> bool:
    bins = abs(math.remainder(one.path.doppler - other.path.doppler, 1)) * pulses
    together = bins < 1.5 or one.motion == other.motion == "pulse"
    return together and abs(to_db(one.power) - to_db(other.power)) < COMPARABLE_DB
