"""The three ways in which a jammer's signal reaches a CPI, and how plain each is to a receiver."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy.fft

from .._sim import phasor
from .canvas import Canvas, Path
from .dice import Rng, any_phase, to_db
from .noise import Band, white
from .waveform import Waveform, superpose

# What a detector needs: of a coherent return, and of an excess of power in standard deviations.
DETECTABLE_DB = 17.0
_DETECTABLE_SIGMAS = 8.0
# A receiver's own filter may fall away outside this frequency, and ripple by this ratio inside.
_PASSBAND_EDGE = 0.375
_PASSBAND = np.linspace(-_PASSBAND_EDGE, _PASSBAND_EDGE, 151)
_NYQUIST_BAND = np.linspace(-0.5, 0.5, 200, endpoint=False)
_RIPPLE = 0.6


@dataclass(kw_only=True)
class Jammer(ABC):
    """`types` are all the names that its signal could fairly be given."""

    types: frozenset[str]
    tags: dict[str, Any] = field(default_factory=dict)
    needs_echo: bool = False
    doppler_offset: float = 0.0
    #: What it could be mistaken for: "clutter" if at clutter's Doppler, or a "target".
    mimics: str | None = None

    @property
    def span(self) -> tuple[float, float]:
        """When it is on, counted from the start of the echo."""
        return 0.0, 0.0

    @property
    def coherent(self) -> bool:
        """Whether it gathers in one Doppler bin."""
        return False

    def needs_background(self, doppler: float, pulses: int) -> bool:
        """Whether, however strong, it could as well be clutter or the receiver's own noise."""
        return self.mimics == "clutter" and abs(math.remainder(doppler, 1)) < 0.01 + 0.5 / pulses

    @abstractmethod
    def add(self, rng: Rng, canvas: Canvas, path: Path, power: float) -> None:
        """Adds it with that mean power over the samples where it is on."""

    @abstractmethod
    def margin_db(self, canvas: Canvas, ratio: float) -> float:
        """How far from undetectable it is, at that ratio of its power to the floor around it."""


@dataclass(kw_only=True)
class Repeater(Jammer):
    """The same waveform on every pulse."""

    parts: list[Waveform]
    #: New phases on each pulse: "never", for the "whole" waveform, or for "each" part.
    rephased: str = "never"
    part_dopplers: list[float] | None = None
    #: How many resolution cells share its energy, as a number of clean copies.
    spread: float = 1.0
    #: The noise that its amplifier adds while it is on, as a share of its power.
    hiss: float = 0.0
    #: On which of a number of pulses it answers, if not on all.
    bursts: Callable[[Rng, int], np.ndarray] | None = None

    def __post_init__(self) -> None:
        self.waveform = superpose(self.parts)
        power = abs(self.waveform.samples()) ** 2
        self.on_samples = max(np.count_nonzero(power), 1)
        self.unit_power = max(float(power.sum()) / self.on_samples, 1e-9)

    @property
    def span(self) -> tuple[float, float]:
        return self.waveform.start, self.waveform.stop

    @property
    def coherent(self) -> bool:
        return self.rephased == "never" and self.part_dopplers is None

    def add(self, rng: Rng, canvas: Canvas, path: Path, power: float) -> None:
        amplitude = math.sqrt(power / self.unit_power)
        apart = self.rephased == "each" or self.part_dopplers is not None
        count = len(canvas.numbers)
        answers = self.bursts(rng, count) if self.bursts else np.ones(count, bool)
        if self.hiss:
            on = self.waveform.samples() != 0
            noise = white(rng, count, len(on)) * np.outer(answers, on)
            arrival = Path(path.delay + self.waveform.start, walk=path.walk)
            canvas.add_rows(noise, arrival, math.sqrt(power * self.hiss))
        for i, part in enumerate(self.parts if apart else [self.waveform]):
            cycles = np.zeros(count)
            if self.rephased != "never":
                cycles = rng.random(count)
            elif self.part_dopplers is not None:
                cycles = self.part_dopplers[i] * canvas.numbers
            canvas.add(part, path, amplitude * answers * phasor(cycles))

    def margin_db(self, canvas: Canvas, ratio: float) -> float:
        gain = canvas.pulses if self.rephased == "never" else math.sqrt(canvas.pulses)
        gain /= 4 if self.bursts else 1
        return to_db(ratio * self.on_samples * gain / self.spread) - DETECTABLE_DB


@dataclass(kw_only=True)
class PulsedNoise(Jammer):
    """Noise tied to the pulses: `rows(rng, count)` gives that many, each `length` long."""

    rows: Callable[[Rng, int], np.ndarray]
    start: float
    length: int
    #: One row serves every pulse, as from a memory.
    repeated: bool = False

    @property
    def coherent(self) -> bool:
        return self.repeated

    @property
    def span(self) -> tuple[float, float]:
        return self.start, self.start + self.length

    def add(self, rng: Rng, canvas: Canvas, path: Path, power: float) -> None:
        arrival = Path(path.delay + self.start, path.doppler, path.walk)
        count, amplitude = len(canvas.numbers), math.sqrt(power)
        if self.repeated:
            row = np.zeros((1, scipy.fft.next_fast_len(self.length + 16)), np.complex64)
            row[:, : self.length] = self.rows(rng, 1)
            canvas.add_mixture(np.full((count, 1), amplitude), row, arrival)
        else:
            canvas.add_rows(self.rows(rng, count), arrival, amplitude)

    def margin_db(self, canvas: Canvas, ratio: float) -> float:
        if self.repeated:
            return to_db(ratio * canvas.pulses * math.sqrt(self.length) / _DETECTABLE_SIGMAS)
        off = max(1 - self.length / canvas.stride, 0.01)
        return to_db(ratio * math.sqrt(self.length * canvas.pulses * off) / _DETECTABLE_SIGMAS)


@dataclass(kw_only=True)
class Barrage(Jammer):
    """Noise that pays no heed to the pulses: `noise(rng, count)`, on where `bursts` says."""

    noise: Callable[[Rng, int], np.ndarray]
    band: Band
    constant_envelope: bool = False
    bursts: Callable[[Rng, int], np.ndarray] | None = None

    def needs_background(self, doppler: float, pulses: int) -> bool:
        plain = not (self.constant_envelope or self.bursts)
        return plain and self.band.response(_PASSBAND).min() ** 2 >= 0.5

    def add(self, rng: Rng, canvas: Canvas, path: Path, power: float) -> None:
        noise = self.noise(rng, len(canvas.iq))
        if self.bursts:
            noise *= self.bursts(rng, len(noise))
        noise *= np.complex64(math.sqrt(power) * any_phase(rng))
        canvas.iq += noise

    def margin_db(self, canvas: Canvas, ratio: float) -> float:
        """By the best of three signs: its spectrum, its envelope, and its going on and off."""
        root = math.sqrt(len(canvas.iq)) / _DETECTABLE_SIGMAS
        share = max(np.mean(self.band.response(_NYQUIST_BAND) ** 2.0), 1e-3)
        passed = 1 + ratio * self.band.response(_PASSBAND) ** 2.0 / share
        contrast = passed.max() / passed.min() - 1
        margins = [min(contrast / _RIPPLE, float(passed.std() / passed.mean()) * root)]
        if self.band.order < 3 and self.band.width > 2 * _PASSBAND_EDGE:
            margins = [0.0]  # as smooth as a receiver's droop
        if self.constant_envelope:
            margins.append((ratio / (1 + ratio)) ** 2 * root / 2)
        if self.bursts:
            margins.append(ratio / (1 + ratio) * root / 3)
        return to_db(max(margins))
