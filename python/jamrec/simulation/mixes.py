"""The named streams of examples. An example depends only on its mix, its seed and its index."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..labels import TYPES
from ..radar import Radar
from . import interference, radars, recipes, unusual
from .dice import Rng, chance, pick, to_db, weighted, within
from .example import Example
from .raj import JNRS_DB
from .scene import Scene
from .style import Style
from .truth import labelled

#: Training stays below the first of these, and model selection below the second.
VALIDATION_SEED = 500_000
TEST_SEED = 1_000_000

_TRAINING = {
    "hard raj": 18,
    "varied scaled": 8,
    "busy": 38,
    "clean": 19,
    "interference": 4,
    "double": 2,
    "short": 11,
}
# A trained model has little left to learn from the easy examples.
_FURTHER_TRAINING = {
    "hard raj": 9,
    "varied scaled": 3,
    "busy": 14,
    "unusual builds": 18,
    "unusual clean": 2,
    "crowded jammed": 23,
    "crowded clean": 11,
    "clean": 4,
    "interference": 4,
    "double": 4,
    "short": 8,
}
_CROWDED_JNRS_DB = {(-3.0, 12.0): 6, (12.0, 30.0): 3}
_UNUSUAL_JNRS_DB = {(-12.0, 0.0): 1, (0.0, 25.0): 6, (25.0, 55.0): 3}
_SHORT = {"varied scaled": 14, "busy": 50, "clean": 24, "interference": 10, "double": 2}
# Training leans towards where the benchmark's errors are.
_HARD_TYPES = dict.fromkeys(TYPES, 1.0) | {"SN": 2.5, "NC": 2, "NP": 1.5, "COMB": 1.3}
_HARD_TYPES |= {"RGPO": 1.6, "VGPO": 1.6, "RVGPO": 2}
_HARD_JNRS_DB = {(-21.0, -17.0): 4, (-17.0, -13.0): 2.5, (-13.0, 3.0): 3.5}
_BUSY_TYPES = dict.fromkeys(recipes.BUSY_TYPES, 1.0) | {
    "SN": 1.6,
    "NP": 1.3,
    "DFT": 1.3,
    "COMB": 1.3,
}


@dataclass(frozen=True)
class _Order:
    """What the caller fixed; the rest is drawn."""

    rng: Rng
    index: int
    given_radar: Radar | None
    label: str | None
    jnr_db: float | None
    few_pulses: bool = False

    def radar(self, imaging: bool = False) -> Radar:
        if self.given_radar:
            return self.given_radar
        pulses = (radars.draw_few_pulses if self.few_pulses else radars.draw_pulses)(self.rng)
        return radars.draw_radar(self.rng, pulses, imaging)

    def level_db(self, drawn: float) -> float:
        return drawn if self.jnr_db is None else self.jnr_db

    def surroundings(self, quiet: float, imaging: float) -> Scene:
        """A quiet, an imaging or else a busy scene, with those probabilities."""
        kind = weighted(self.rng, {"quiet": quiet, "imaging": imaging, "busy": 1 - quiet - imaging})
        if kind == "imaging" and (self.given_radar is None or self.given_radar.window):
            return recipes.imaging_scene(self.rng, self.radar(imaging=True))
        build = recipes.quiet_scene if kind == "quiet" else recipes.busy_scene
        return build(self.rng, self.radar())


def draw(
    mix: str,
    seed: int,
    index: int,
    radar: Radar | None = None,
    *,
    label: str | None = None,
    jnr_db: float | None = None,
) -> Example:
    """Example number `index` of a mix, on `radar` if one is given.

    `label` and `jnr_db` fix the jammer of "raj", "scaled" and "busy". Left to itself, "raj" steps
    through the types and then the JNRs, so that every 144 examples are balanced.
    """
    if mix not in MIXES:
        raise ValueError(f"no mix is called {mix!r}: choose from {', '.join(MIXES)}")
    rng = np.random.default_rng((zlib.crc32(mix.encode()), seed, index))
    return _run(mix, _Order(rng, index, radar, label, jnr_db))


def _run(recipe: str, order: _Order) -> Example:
    example = _RECIPES[recipe](order)
    example.tags.setdefault("mix", recipe.split()[-1])
    return example


def _raj(order: _Order) -> Example:
    turn, position = divmod(order.index, len(TYPES))
    scene = Scene(order.rng, order.given_radar or radars.raj_radar(order.rng), Style())
    label, jnr_db = order.label or TYPES[position], order.level_db(JNRS_DB[turn % len(JNRS_DB)])
    return recipes.paper_jammer(scene, label, jnr_db, scaled=order.given_radar is not None)


def _hard_raj(order: _Order) -> Example:
    rng = order.rng
    scene = Scene(rng, order.given_radar or radars.raj_radar(rng), Style.draw(rng))
    label, jnr_db = weighted(rng, _HARD_TYPES), within(rng, _HARD_JNRS_DB)
    return recipes.paper_jammer(scene, label, jnr_db, scaled=order.given_radar is not None)


def _scaled(order: _Order) -> Example:
    scene = Scene(order.rng, order.radar(), Style())
    label = order.label or TYPES[order.index % len(TYPES)]
    return recipes.paper_jammer(scene, label, order.level_db(order.rng.uniform(-20, 40)), True)


def _varied_scaled(order: _Order) -> Example:
    rng = order.rng
    raj_sized = not (order.given_radar or order.few_pulses) and chance(rng, 0.04)
    scene = recipes.quiet_scene(rng, radars.raj_radar(rng) if raj_sized else order.radar())
    jnr_db = within(rng, {(-20.0, -2.0): 2, (-2.0, 12.0): 3.5, (12.0, 42.0): 4.5})
    return recipes.paper_jammer(scene, weighted(rng, _HARD_TYPES), jnr_db, scaled=True)


def _busy(order: _Order) -> Example:
    scene = order.surroundings(quiet=0.5 if order.few_pulses else 0.2, imaging=0.08)
    recipes.add_wide_jammer(scene, order.label or weighted(order.rng, _BUSY_TYPES), order.jnr_db)
    return labelled(scene)


def _clean(order: _Order) -> Example:
    rng = order.rng
    if chance(rng, 0.3 if order.few_pulses else 0.15):
        raj_sized = not (order.given_radar or order.few_pulses) and chance(rng, 0.3)
        scene = recipes.quiet_scene(rng, radars.raj_radar(rng) if raj_sized else order.radar())
        scene.add_targets(pick(rng, (0, 1, 1, 1, 2, 3)))
        return labelled(scene)
    return labelled(order.surroundings(quiet=0, imaging=0.08))


def _crowded(order: _Order, jammed: bool) -> Example:
    rng = order.rng
    scene = recipes.crowded_scene(rng, order.radar())
    if jammed:
        jnr_db = to_db(scene.floor(None)) + within(rng, _CROWDED_JNRS_DB)
        recipes.add_wide_jammer(scene, weighted(rng, _BUSY_TYPES), jnr_db)
    return labelled(scene)


def _unusual(order: _Order, jammed: bool) -> Example:
    rng = order.rng
    scene = replace(order, few_pulses=chance(rng, 0.2)).surroundings(quiet=0.5, imaging=0)
    if not jammed or chance(rng, 0.05):
        recipes.add_rare_flaw(scene)
    if jammed:
        jnr_db = to_db(scene.floor(None)) + within(rng, _UNUSUAL_JNRS_DB)
        recipes.add_wide_jammer(scene, weighted(rng, unusual.WEIGHTS), jnr_db, unusual=True)
    return labelled(scene)


def _interference(families: dict[str, interference.Family]) -> Callable[[_Order], Example]:
    def recipe(order: _Order) -> Example:
        scene = order.surroundings(quiet=0.55, imaging=0)
        if not scene.echoes and chance(order.rng, 0.4):
            scene.add_targets(1)
        return recipes.interfered(scene, families)

    return recipe


def _double(order: _Order) -> Example:
    scene = order.surroundings(quiet=0.5, imaging=0)
    recipes.add_two_jammers(scene)
    return labelled(scene)


def _short(order: _Order, recipe: str | None = None) -> Example:
    few = _Order(order.rng, order.index, order.given_radar, None, None, few_pulses=True)
    example = _run(recipe or weighted(order.rng, _SHORT), few)
    example.tags["mix"] = f"short {example.tags['mix']}"
    return example


_RECIPES: dict[str, Callable[[_Order], Example]] = {
    "raj": _raj,
    "hard raj": _hard_raj,
    "scaled": _scaled,
    "varied scaled": _varied_scaled,
    "busy": _busy,
    "clean": _clean,
    "unusual builds": lambda order: _unusual(order, jammed=True),
    "unusual clean": lambda order: _unusual(order, jammed=False),
    "crowded jammed": lambda order: _crowded(order, jammed=True),
    "crowded clean": lambda order: _crowded(order, jammed=False),
    "interference": _interference(interference.TRAINED),
    "held-out": _interference(interference.HELD_OUT),
    "double": _double,
    "short": _short,
    "short-clean": lambda order: _short(order, "clean"),
    "train": lambda order: _run(weighted(order.rng, _TRAINING), order),
    "hard": lambda order: _run(weighted(order.rng, _FURTHER_TRAINING), order),
}
MIXES = tuple(name for name in _RECIPES if " " not in name)
