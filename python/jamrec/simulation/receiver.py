"""The marks that a real receiver leaves on everything it hears."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .. import _sim
from .canvas import Canvas
from .dice import Rng, any_phase, chance, from_db, log_uniform, pick, whole, within
from .noise import BRICK_WALL, Band, filter_taps, mean_power, white

#: The least share of the sample rate that a receiver passes.
NARROWEST_PASSBAND = 0.75


@dataclass(frozen=True)
class Receiver:
    """The defaults are an ideal receiver."""

    phase_noise_rad: float = 0.0
    #: The width of the phase noise; zero for an oscillator whose phase wanders without bound.
    phase_noise_width: float = 0.0
    taps: np.ndarray | None = None
    late_noise: float = 0.0  # added after the filter
    image: complex = 0.0  # of I/Q imbalance
    dc: complex = 0.0
    spurs: tuple[tuple[float, complex], ...] = ()
    gain_step_db: float = 0.0  # of an automatic gain control, between two pulses
    bits: int = 0
    truncates: bool = False  # as a shift of a wider word does, in place of rounding
    #: Full scale over the largest I or Q; under one, it clips.
    headroom: float = 1.0
    gain: float = 1.0

    @classmethod
    def draw(cls, rng: Rng, canvas: Canvas) -> Receiver:
        """Each mark is on or off by itself, in a receiver that has few of them or most."""
        often = pick(rng, (0.25, 0.5, 0.85))
        wanders, filtered = chance(rng, 0.5), chance(rng, often + 0.1)
        phase_rad = log_uniform(rng, 0.003, 0.5) if wanders else log_uniform(rng, 0.002, 0.08)
        spurs = [
            (rng.uniform(-0.5, 0.5), _level(rng, within(rng, {(-25, 8): 9, (8, 18): 1})))
            for _ in range(whole(rng, 1, 5) * chance(rng, often))
        ]
        return cls(
            phase_noise_rad=phase_rad * chance(rng, 0.7 * often),
            phase_noise_width=0.0
            if wanders
            else min(log_uniform(rng, 0.1, 3e3) / canvas.stride, 1),
            taps=_passband(rng, canvas) if filtered else None,
            late_noise=from_db(rng.uniform(-40, -8)) * (filtered and chance(rng, 0.4)),
            image=_level(rng, rng.uniform(-50, -20)) * chance(rng, often),
            dc=_level(rng, rng.uniform(-20, 30)) * chance(rng, often),
            spurs=tuple(spurs),
            bits=pick(rng, (8, 8, 8, 12)) * chance(rng, often),
            headroom=pick(rng, (1, rng.uniform(0.8, 1), log_uniform(rng, 1, 8))),
            gain=log_uniform(rng, 1e-5, 1e4),
        )

    @property
    def marks(self) -> list[str]:
        names = ("phase_noise_rad", "image", "dc", "spurs", "bits")
        return [name for name in names if getattr(self, name)] + ["filter"] * (
            self.taps is not None
        )

    def analogue(self, rng: Rng, canvas: Canvas) -> None:
        """Everything ahead of the converter."""
        iq = canvas.iq
        if self.phase_noise_rad:
            iq *= self._oscillator(rng, len(iq))
        if self.taps is not None:
            iq = canvas.iq = _sim.filter(iq, self.taps)
        if self.late_noise:
            iq += white(rng, len(iq)) * np.float32(math.sqrt(self.late_noise))
        if self.gain_step_db:
            pulse = whole(rng, 0, canvas.pulses - 1)
            iq[round(pulse * canvas.stride) :] *= np.float32(math.sqrt(from_db(self.gain_step_db)))
        if self.image:
            iq += np.complex64(self.image) * iq.conj()
        if self.dc:
            iq += np.complex64(self.dc)
        for frequency, amplitude in self.spurs:
            canvas.add_tone(frequency, amplitude)

    def convert(self, iq: np.ndarray, full_scale: float) -> float:
        """Clips, rounds and scales in place, and returns the power of the rounding's noise."""
        parts, step = iq.view(np.float32), 0.0
        if self.bits:
            steps = 2 ** (self.bits - 1) - 1
            step = full_scale / steps
            parts *= np.float32(1 / step)
            (np.floor if self.truncates else np.rint)(parts, out=parts).clip(
                -steps, steps, out=parts
            )
        if self.bits or self.gain != 1:
            parts *= np.float32(self.gain * (step or 1))
        # Too little noise to dither the converter, and weak signals vanish altogether.
        return step**2 / 6 if step < 2 else step**2

    def _oscillator(self, rng: Rng, count: int) -> np.ndarray:
        if not self.phase_noise_width:
            steps = white(rng, (count + 1) // 2).view(np.float32)[:count]
            return _sim.frequency_modulate(
                steps, self.phase_noise_rad * math.sqrt(2 / count) / math.tau, 0
            )
        phase = Band(self.phase_noise_width, order=1).real_noise(rng, count)
        return _sim.phasor(phase * (self.phase_noise_rad / math.tau))


def peak(iq: np.ndarray) -> float:
    parts = iq.view(np.float32)
    return float(max(parts.max(), -parts.min()))


def loading(iq: np.ndarray, sigmas: float) -> float:
    """The full scale that an automatic gain control sets at so many deviations of I or Q."""
    return sigmas * math.sqrt(mean_power(iq) / 2)


def _level(rng: Rng, level_db: float) -> complex:
    return math.sqrt(from_db(level_db)) * any_phase(rng)


def _passband(rng: Rng, canvas: Canvas) -> np.ndarray:
    """Roll-off from gentle to sheer, with ripple, droop and tilt; it passes the radar's band."""
    narrowest = max(NARROWEST_PASSBAND, min(canvas.bandwidth + 2 * abs(canvas.centre), 0.97))
    width = narrowest if chance(rng, 0.15) else rng.uniform(narrowest, 1)
    edge = Band(width, pick(rng, (2, 3, 4, 6, 8, 12, 20, 40, BRICK_WALL, BRICK_WALL)))
    ripple_db, droop_db, tilt_db = rng.random(3) * (0.7, 3, 1.5) * (rng.random(3) < 0.35)
    ripples, turn, dispersion = (
        whole(rng, 2, 14),
        rng.random(),
        chance(rng, 0.3) * rng.uniform(0, 4),
    )

    def response(f: np.ndarray) -> np.ndarray:
        level_db = ripple_db * np.cos(math.tau * (ripples * f + turn)) - droop_db * (2 * f) ** 2
        level_db += tilt_db * f * math.cos(math.tau * turn)
        return edge.response(f) * 10 ** (level_db / 20) * _sim.phasor(dispersion * f**3)

    return filter_taps(response, pick(rng, (48, 64, 128, 512)))
