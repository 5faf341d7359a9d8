"""A scene that goes on from CPI to CPI, with moving targets and jamming that comes and goes."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._sim import phasor
from ..labels import NONE, UNKNOWN
from ..radar import LIGHT_MPS, Radar
from . import interference
from .canvas import Canvas, Path
from .dice import Rng, chance, from_db, pick
from .raj import raj_jammer
from .scene import Leakage, Scene
from .style import Style
from .targets import Echo

ASSUMED_CARRIER_HZ = 3e9


@dataclass(frozen=True)
class Target:
    """Where it is at time zero. A fluctuating target has a new strength in each CPI."""

    range_m: float
    closing_mps: float
    snr_db: float
    fluctuating: bool = False


@dataclass(frozen=True)
class Spell:
    """One of the benchmark's jammers, on the first target, or "unknown" interference."""

    label: str
    first_cpi: int
    cpis: int
    jnr_db: float = 10.0


@dataclass(frozen=True)
class PullOff:
    """A copy of a target's echo that parts from it in range, in Doppler, or in both."""

    label: str
    first_cpi: int
    cpis: int
    target: int = 0
    rate_mps: float = 200.0
    acceleration_mps2: float = 50.0
    jsr_db: float = 10.0


@dataclass(frozen=True)
class TrueReturn:
    """At mid-CPI: delay in samples after its pulse, and Doppler in cycles per pulse."""

    delay: float
    doppler: float
    snr_db: float
    false: bool = False


@dataclass
class StreamCpi:
    """`iq` runs up to the next CPI. `parted` says that every pulled axis is two cells apart."""

    index: int
    sample_start: int
    iq: np.ndarray
    label: str = NONE
    jnr_db: float = math.nan
    returns: list[TrueReturn] = dataclasses.field(default_factory=list)
    parted: bool = False


class SceneStream:
    """Any CPI can be made by itself, and consecutive ones join without a seam.

    A `busy` stream has clutter, and may have leakage and a receiver's marks. The jamming's
    schedule starts again every `period_cpis`. A target that leaves the PRI comes back at its
    other end.
    """

    def __init__(
        self,
        radar: Radar,
        seed: int,
        targets: Sequence[Target] = (),
        jamming: Sequence[Spell | PullOff] = (),
        busy: bool = False,
        period_cpis: int | None = None,
    ) -> None:
        self.radar, self.seed, self.period_cpis = radar, seed, period_cpis
        self.targets, self.jamming = list(targets), list(jamming)
        self.wavelength_m = LIGHT_MPS / (radar.carrier or ASSUMED_CARRIER_HZ)
        rng = self._rng(0)
        #: What stays the same from one CPI to the next.
        self.surroundings = Scene(rng, radar, Style())
        if busy:
            self.surroundings.add_receiver()
            kind = pick(rng, ("ground", "ground", "sea", "rain"))
            if radar.pulses >= 4:
                self.surroundings.add_clutter(kind, rng.uniform(0, 30))
            if radar.window is None and chance(rng, 0.5):
                self.surroundings.leakage = Leakage(0.0, from_db(rng.uniform(10, 45)), "passes")

    def __iter__(self) -> Iterator[StreamCpi]:
        return map(self.cpi, itertools.count())

    def cpi(self, index: int) -> StreamCpi:
        scene = Scene(self._rng(1, index), self.radar, Style(), index)
        scene.receiver, scene.leakage = self.surroundings.receiver, self.surroundings.leakage
        canvas = scene.canvas
        truth = StreamCpi(index, canvas.sample_start, canvas.iq)
        for clutter in self.surroundings.clutter:
            clutter.add(canvas)
        for number, target in enumerate(self.targets):
            fading = scene.rng.gamma(2, 0.5) if target.fluctuating else 1  # Swerling III
            path = self._path(target, index)
            Echo(path, from_db(target.snr_db) * fading).add(self._rng(2, number), canvas)
            truth.returns.append(self._seen(path, index, target.snr_db))
        cycle, place = divmod(index, self.period_cpis) if self.period_cpis else (0, index)
        for number, jamming in enumerate(self.jamming):
            if 0 <= place - jamming.first_cpi < jamming.cpis:
                truth.label = jamming.label
                if isinstance(jamming, PullOff):
                    self._pull(canvas, jamming, index - place + jamming.first_cpi, truth)
                else:
                    self._jam(scene, jamming, self._rng(3, number, cycle), truth)
        truth.iq = scene.received()
        return truth

    def doppler(self, closing_mps: float) -> float:
        """In cycles per pulse, before aliasing."""
        return 2 * closing_mps / self.wavelength_m * self.radar.pri

    def _rng(self, *purpose: int) -> Rng:
        return np.random.default_rng((self.seed, len(purpose), *purpose))

    def _delay(self, range_m: float) -> float:
        return 2 * range_m / LIGHT_MPS * self.radar.rate

    def _path(self, target: Target, index: int) -> Path:
        walk = -self._delay(target.closing_mps * self.radar.pri)
        path = Path(self._delay(target.range_m), self.doppler(target.closing_mps), walk)
        return self._folded(path, index)

    def _folded(self, path: Path, index: int) -> Path:
        now = path.delay + path.walk * index * self.radar.pulses
        folds = now // self.radar.stride
        return dataclasses.replace(path, delay=path.delay - folds * self.radar.stride)

    def _seen(self, path: Path, index: int, snr_db: float, false: bool = False) -> TrueReturn:
        delay = path.delay + path.walk * (index + 0.5) * self.radar.pulses
        return TrueReturn(delay % self.radar.stride, math.remainder(path.doppler, 1), snr_db, false)

    def _jam(self, scene: Scene, spell: Spell, spell_rng: Rng, truth: StreamCpi) -> None:
        canvas, power = scene.canvas, from_db(spell.jnr_db)
        truth.jnr_db = spell.jnr_db
        if spell.label == UNKNOWN:
            family = pick(spell_rng, (interference.sweep, interference.tones))
            canvas.iq += family(spell_rng, canvas) * np.float32(math.sqrt(power))
            return
        path = self._path(self.targets[0], truth.index) if self.targets else Path(canvas.width / 2)
        raj_jammer(spell_rng, canvas, spell.label).add(scene.rng, canvas, path, power)

    def _pull(self, canvas: Canvas, pull: PullOff, first_cpi: int, truth: StreamCpi) -> None:
        """Equations 14 to 16, with t_j(t) and the Doppler offset growing steadily."""
        radar, target = self.radar, self.targets[pull.target]
        first = first_cpi * radar.pulses
        elapsed = (truth.index + 0.5) * radar.pulses - first
        walk = self._delay(pull.rate_mps * radar.pri) * (pull.label != "VGPO")
        ramp = self.doppler(pull.acceleration_mps2 * radar.pri) * (pull.label != "RGPO")
        echo = self._path(target, truth.index)
        path = self._folded(
            Path(echo.delay - walk * first, echo.doppler, echo.walk + walk), truth.index
        )
        truth.jnr_db = target.snr_db + pull.jsr_db
        gains = phasor(ramp / 2 * (canvas.numbers - first) ** 2.0) * math.sqrt(
            from_db(truth.jnr_db)
        )
        canvas.add(canvas.pulse, path, gains)
        now = dataclasses.replace(path, doppler=path.doppler + ramp * elapsed)
        truth.returns.append(self._seen(now, truth.index, truth.jnr_db, false=True))
        cells_per_pulse = [abs(walk) * canvas.bandwidth, abs(ramp) * radar.pulses]
        truth.parted = all(rate * elapsed >= 2 for rate in cells_per_pulse if rate)
