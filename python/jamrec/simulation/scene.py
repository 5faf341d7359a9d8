"""Puts targets, clutter, leakage and jammers on one CPI, and keeps what the truth depends on."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..radar import Radar
from .canvas import Canvas, Path
from .clutter import Clutter, draw_clutter
from .dice import Rng, any_phase, chance, from_db, log_uniform, pick, weighted, whole, within
from .jammer import Jammer
from .receiver import Receiver, loading, peak
from .style import Style
from .targets import EXTENT, Echo, draw_formation, draw_targets

_CNRS_DB = {(-15.0, 5.0): 2, (5.0, 35.0): 6, (35.0, 60.0): 2}
_ALL_DOPPLERS = np.linspace(-0.5, 0.5, 24, endpoint=False)


@dataclass(frozen=True)
class Leakage:
    """The transmitter's own pulse, which the receiver "passes", "clips" or "blanks"."""

    delay: float
    power: float
    fate: str
    #: Reflections from the antenna and the radome: their extent, and their share of the power.
    ringing: tuple[float, float] | None = None


@dataclass(frozen=True)
class Placed:
    jammer: Jammer
    label: str
    power: float
    path: Path
    echo: Echo | None
    #: The generator's state before it was drawn, to draw it again alone.
    dice: Mapping[str, Any]

    @property
    def doppler(self) -> float:
        return self.path.doppler


class Scene:
    """Add the background first: jammers are placed and judged against it."""

    def __init__(self, rng: Rng, radar: Radar, style: Style, index: int = 0) -> None:
        self.rng = rng
        self.canvas = Canvas(rng, radar, style, index)
        self.receiver = Receiver()
        self.echoes: list[Echo] = []
        self.clutter: list[Clutter] = []
        self.leakage: Leakage | None = None
        self.jammers: list[Placed] = []
        self.rounding_noise = 0.0

    def add_receiver(self) -> None:
        self.receiver = Receiver.draw(self.rng, self.canvas)

    def add_targets(self, count: int, formation: bool = False) -> None:
        flying = draw_formation(self.rng, self.canvas) if formation else []
        for echo in (*flying, *draw_targets(self.rng, self.canvas, count - len(flying), flying)):
            self.add_echo(echo)

    def add_echo(self, echo: Echo) -> None:
        echo.add(self.rng, self.canvas)
        self.echoes.append(echo)

    def add_clutter(self, kind: str, cnr_db: float) -> None:
        self.clutter.append(draw_clutter(self.rng, self.canvas, kind, from_db(cnr_db)))
        self.clutter[-1].add(self.canvas)

    def add_background(self, clutter_chance: float = 0.55) -> None:
        """A busy scene: any of targets, clutter, leakage and the receiver's marks."""
        rng, canvas = self.rng, self.canvas
        if chance(rng, 0.8):
            self.add_receiver()
        self.add_targets(weighted(rng, {0: 2, 1: 2, whole(rng, 2, 4): 3, whole(rng, 5, 10): 3}))
        if chance(rng, clutter_chance):
            self._add_any_clutter()
        if chance(rng, 0.1 if canvas.gated else 0.4):
            self._add_leakage(least_db=5)

    def add_crowd(self) -> None:
        """A busy scene of the kind that hides a jammer, or passes for one."""
        rng = self.rng
        if chance(rng, 0.9):
            self.add_receiver()
            self.receiver = dataclasses.replace(self.receiver, truncates=chance(rng, 0.25))
        self.add_targets(whole(rng, pick(rng, (1, 4, 4)), 10), formation=chance(rng, 0.15))
        if chance(rng, 0.65):
            self._add_any_clutter()
        if chance(rng, 0.15 if self.canvas.gated else 0.65):
            self._add_leakage(least_db=pick(rng, (10, 35)))

    def _add_any_clutter(self) -> None:
        rng = self.rng
        kind = weighted(rng, {"ground": 5, "sea": 2, "rain": 2, "airborne": 1})
        self.add_clutter(kind, within(rng, _CNRS_DB))
        if kind in ("ground", "sea") and chance(rng, 0.25):
            self.add_clutter(pick(rng, ("rain", "rain", "sea")), rng.uniform(-10, 30))

    def _add_leakage(self, least_db: float) -> None:
        rng, canvas = self.rng, self.canvas
        short = canvas.width < 0.25 * canvas.stride
        delay = 0.0 if canvas.gated or chance(rng, 0.5) else rng.uniform(0, canvas.stride)
        fate = weighted(rng, {"passes": 7, "clips": 1.5 * short, "blanks": 1.5 * short})
        rings = rng.uniform(0.1, 1) * EXTENT * canvas.width, from_db(rng.uniform(-40, -8))
        ringing = rings if chance(rng, 0.25) else None
        self.leakage = Leakage(delay, from_db(rng.uniform(least_db, 70)), fate, ringing)

    @property
    def open(self) -> tuple[float, float] | None:
        """The delays at which a jammer is heard whole, if that is not all of them."""
        canvas, leakage = self.canvas, self.leakage
        if leakage and leakage.fate != "passes":
            return leakage.delay + canvas.width, leakage.delay + canvas.stride
        if canvas.gated or (canvas.pulses <= 2 and not canvas.style.steady_state):
            return 0.0, canvas.stride
        return None

    @property
    def room(self) -> float:
        return self.open[1] - self.open[0] if self.open else self.canvas.stride

    def floor(self, doppler: float | None) -> float:
        """What competes with a return at that Doppler, or else with noise in the quieter bins."""
        dopplers = _ALL_DOPPLERS if doppler is None else np.array([doppler])
        floor = np.full(len(dopplers), 1 + self.rounding_noise)
        for clutter in self.clutter:
            floor += clutter.density(dopplers, self.canvas.pulses) / self.canvas.bandwidth
            floor += 0.1 * self.receiver.phase_noise_rad**2 * clutter.powers.sum()
        return float(np.sort(floor)[len(floor) // 4])

    def margin_db(self, jammer: Jammer, power: float, doppler: float) -> float:
        floor = self.floor(doppler if jammer.coherent else None)
        return jammer.margin_db(self.canvas, power / floor)

    def add_jammer(
        self,
        jammer: Jammer,
        label: str,
        jnr_db: float,
        jsr_db: float | None,
        target_doppler: float,
    ) -> None:
        """Adds a jammer and, unless `jsr_db` is None, the echo of the target that it protects."""
        path = self.canvas.path(self._delay_for(jammer), target_doppler)
        echo = None if jsr_db is None else Echo(path, from_db(jnr_db - jsr_db))
        if echo:
            self.add_echo(echo)
        path = dataclasses.replace(path, doppler=target_doppler + jammer.doppler_offset)
        dice = self.rng.bit_generator.state
        jammer.add(self.rng, self.canvas, path, from_db(jnr_db))
        self.jammers.append(Placed(jammer, label, from_db(jnr_db), path, echo, dice))

    def received(self) -> np.ndarray:
        """The samples, after the leakage and the receiver. Call it once, last."""
        rng, canvas, receiver, leakage = self.rng, self.canvas, self.receiver, self.leakage
        full_scale = None
        if leakage and leakage.fate != "blanks":
            amplitude = math.sqrt(leakage.power)
            # Eight bits cannot hold both strong leakage and the noise, so most let it clip.
            if leakage.fate == "clips" or (receiver.bits and amplitude > 300 and chance(rng, 0.5)):
                full_scale = max(peak(canvas.iq), min(amplitude * log_uniform(rng, 0.05, 0.8), 200))
                receiver = dataclasses.replace(receiver, bits=receiver.bits or 16)
            canvas.add(canvas.pulse, Path(leakage.delay), amplitude * any_phase(rng))
            if leakage.ringing:
                extent, share = leakage.ringing
                Echo(Path(leakage.delay), leakage.power * share, extent).add(rng, canvas)
        receiver.analogue(rng, canvas)
        if leakage and leakage.fate == "blanks":
            canvas.blank(leakage.delay, canvas.width * rng.uniform(1, 1.1))
        if receiver.bits and full_scale is None:
            coarse = receiver.bits < 8
            full_scale = loading(canvas.iq, rng.uniform(2, 5)) if coarse else peak(canvas.iq)
            full_scale *= 1 if coarse else receiver.headroom
        self.rounding_noise = receiver.convert(canvas.iq, full_scale or 0.0)
        return canvas.iq

    def _delay_for(self, jammer: Jammer) -> float:
        if self.open is None:
            return self.rng.uniform(0, self.canvas.stride)
        width = self.canvas.width
        start, stop = min(jammer.span[0], 0), max(jammer.span[1], width)
        overhang = 0.1 * width * self.canvas.gated
        low, high = self.open[0] - start - overhang, self.open[1] - stop + overhang
        if high < low:  # it cannot all be heard: keep its beginning, and most of the echo
            low, high = max(high, low - 0.3 * width), low
        return self.rng.uniform(low, high)
