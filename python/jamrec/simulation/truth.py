"""Which answers a scene's samples allow: the lines between none, each type and unknown."""

import math
from typing import Any

from ..labels import NONE, PULL_OFF_TYPES
from .dice import to_db
from .example import ABSENT, FOREIGN, PRESENT, UNDECIDABLE, Example
from .jammer import DETECTABLE_DB, Repeater
from .scene import Placed, Scene
from .targets import Echo

Answers = tuple[frozenset[str], frozenset[str]]
# A type is still worth guessing this far below the level at which presence is certain.
_GUESSABLE_DB = -8.0
# Two returns closer than this, in range cells and in Doppler bins, are as good as one.
_PARTED_CELLS = 0.3
_PULL_OFFS = frozenset(PULL_OFF_TYPES)


def labelled(scene: Scene) -> Example:
    """Finishes a scene."""
    radar = scene.canvas.radar
    iq, tags = scene.received()[: radar.cpi_samples], _tags(scene)
    if not scene.jammers:
        return Example(radar, iq, NONE, math.nan, *_unjammed(scene), tags)
    first = max(scene.jammers, key=lambda placed: placed.power)
    answers = [_jammed(scene, placed) for placed in scene.jammers]
    types, presence = answers[0]
    if len(answers) > 1:
        types = frozenset().union(*(placed.jammer.types for placed in scene.jammers))
        certain = any(presence == PRESENT for _, presence in answers)
        presence = (PRESENT if certain else UNDECIDABLE) | FOREIGN
    tags |= first.jammer.tags
    tags["margin_db"] = scene.margin_db(first.jammer, first.power, first.doppler)
    if scene.clutter:
        tags["over_clutter_db"] = _over_clutter_db(scene, first)
    tags["needs_background"] = first.jammer.needs_background(first.doppler, radar.pulses)
    tags["jsr_db"] = to_db(first.power / first.echo.power) if first.echo else None
    return Example(radar, iq, first.label, to_db(first.power), types, presence, tags)


def _unjammed(scene: Scene) -> Answers:
    pulses = scene.canvas.pulses
    if any(clutter.fills_doppler(pulses) for clutter in scene.clutter):
        return frozenset({"NC"}), UNDECIDABLE
    visible = sum(_echo_db(scene, echo) > DETECTABLE_DB - 7 for echo in scene.echoes)
    leaks = scene.leakage is not None and scene.leakage.fate != "blanks"
    if visible + leaks == 2 and not scene.clutter:
        # The very samples of a pull-off; only their history can tell.
        return _PULL_OFFS, UNDECIDABLE
    return frozenset(), ABSENT


def _jammed(scene: Scene, placed: Placed) -> Answers:
    jammer, pulses = placed.jammer, scene.canvas.pulses
    margin_db = scene.margin_db(jammer, placed.power, placed.doppler)
    types = jammer.types
    certain = margin_db > 0 and jammer.mimics != "target"
    certain &= not jammer.needs_background(placed.doppler, pulses)
    if jammer.needs_echo and placed.echo:
        echo_db = _echo_db(scene, placed.echo)
        certain &= echo_db > DETECTABLE_DB
        if placed.label in _PULL_OFFS:
            parted = max(jammer.tags["range_cells"], jammer.tags["doppler_bins"])
            certain &= parted > _PARTED_CELLS and pulses > 8
            if echo_db < DETECTABLE_DB - 7 or pulses == 1:
                types = _PULL_OFFS
    # Noise that is as white as the receiver's has no margin, but a background would reveal it.
    strong = placed.power > scene.floor(None) and not jammer.coherent
    if margin_db < _GUESSABLE_DB and not strong:
        types = frozenset()
    return types, PRESENT if certain else UNDECIDABLE


def _over_clutter_db(scene: Scene, placed: Placed) -> float:
    """After processing, which gathers each copy from a repeater into one cell, but not noise."""
    jammer, canvas = placed.jammer, scene.canvas
    clutter = max(scene.floor(placed.doppler if jammer.coherent else None) - 1, 1e-6)
    if isinstance(jammer, Repeater):
        return jammer.margin_db(canvas, placed.power / clutter) + DETECTABLE_DB
    return to_db(placed.power / clutter)


def _echo_db(scene: Scene, echo: Echo) -> float:
    """Over the floor, after compression and integration."""
    gain = scene.canvas.width * scene.canvas.pulses
    return to_db(echo.power * gain / scene.floor(echo.path.doppler))


def _tags(scene: Scene) -> dict[str, Any]:
    canvas = scene.canvas
    return {
        "pulses": canvas.pulses,
        "time_bandwidth": canvas.width * canvas.bandwidth,
        "fill": canvas.bandwidth,
        "duty": canvas.width / canvas.period,
        "gated": canvas.gated,
        "fractional_pri": not canvas.stride.is_integer(),
        "offset": canvas.centre != 0,
        "reference": canvas.radar.reference is not None,
        "delays": canvas.style.delays,
        "steady_state": canvas.style.steady_state,
        "targets": len(scene.echoes),
        "clutter": "+".join(clutter.kind for clutter in scene.clutter) or None,
        "cnr_db": to_db(sum(c.powers.sum() for c in scene.clutter)) if scene.clutter else None,
        "needs_background": any(c.fills_doppler(canvas.pulses) for c in scene.clutter),
        "leakage": scene.leakage and scene.leakage.fate,
        "leakage_db": scene.leakage and to_db(scene.leakage.power),
        **dict.fromkeys(scene.receiver.marks, True),
    }
