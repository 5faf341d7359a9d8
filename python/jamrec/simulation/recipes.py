"""One function for each kind of example."""

import dataclasses

import numpy as np

from ..labels import NOISE_TYPES, PULL_OFF_TYPES, TYPES, UNKNOWN
from ..radar import Radar
from . import interference, raj
from .dice import Rng, chance, from_db, log_uniform, pick, to_db, within
from .example import ABSENT, FOREIGN, PRESENT, Example
from .jammer import Jammer
from .receiver import Receiver
from .scene import Scene
from .style import Style
from .targets import Echo, draw_loose_target
from .truth import labelled
from .unusual import unusual_jammer
from .wide_noise import wide_noise
from .wide_repeaters import wide_repeater

#: One CPI of a busy scene cannot show a pull-off.
BUSY_TYPES = tuple(label for label in TYPES if label not in PULL_OFF_TYPES)
_WIDE_JNRS_DB = {(-20.0, -5.0): 1.5, (-5.0, 15.0): 4, (15.0, 35.0): 3, (35.0, 60.0): 2}
_WIDE_JSRS_DB = {(-10.0, -2.0): 0.4, (-2.0, 20.0): 7, (20.0, 60.0): 2.5}


def paper_jammer(scene: Scene, label: str, jnr_db: float, scaled: bool) -> Example:
    """The benchmark's scene, with its table as it stands or scaled to the radar."""
    rng, canvas = scene.rng, scene.canvas
    jammer = raj.raj_jammer(rng, canvas, label, scaled)
    doppler = rng.uniform(-raj.TARGET_DOPPLER, raj.TARGET_DOPPLER)
    scene.add_jammer(jammer, label, jnr_db, pick(rng, raj.JSRS_DB), doppler)
    example = labelled(scene)
    example.jnr_db = jnr_db
    if not scaled:
        example.types = frozenset({label})
    return example


def wide_scene(rng: Rng, radar: Radar) -> Scene:
    """An empty scene in any style, on a radar whose clock and pulse may be a little off."""
    style = Style.draw(rng)
    if chance(rng, 0.08):
        drift, offset = rng.uniform(-4e-6, 4e-6), rng.normal(0, 0.003)
        style = dataclasses.replace(style, clock_drift=drift, doppler_offset=offset)
    if chance(rng, 0.12):
        errors = log_uniform(rng, 0.003, 0.1), rng.uniform(0, 0.3), rng.normal(0, 0.25)
        style = dataclasses.replace(style, pulse_errors=errors)
    return Scene(rng, radar, style)


def busy_scene(rng: Rng, radar: Radar) -> Scene:
    scene = wide_scene(rng, radar)
    scene.add_background(clutter_chance=0.55 if radar.pulses >= 4 else 0.2)
    return scene


def crowded_scene(rng: Rng, radar: Radar) -> Scene:
    scene = wide_scene(rng, radar)
    scene.add_crowd()
    return scene


def add_rare_flaw(scene: Scene) -> None:
    """Something innocent that passes for noise jamming."""
    rng, canvas = scene.rng, scene.canvas
    if chance(rng, 0.45):
        scene.add_echo(draw_loose_target(rng, canvas))
        return
    # A strong return leaves the noise under one step of the converter.
    path = canvas.path(rng.random() * (canvas.stride - canvas.width), rng.uniform(-0.5, 0.5))
    scene.add_echo(Echo(path, from_db(rng.uniform(25, 55))))
    scene.receiver = dataclasses.replace(
        scene.receiver, bits=8, truncates=chance(rng, 0.8), headroom=log_uniform(rng, 1, 8)
    )


def imaging_scene(rng: Rng, radar: Radar) -> Scene:
    """Bright clutter in every Doppler bin, often through a converter of a few bits."""
    scene = wide_scene(rng, radar)
    scene.add_clutter("imaging", rng.uniform(3, 35))
    receiver = Receiver.draw(rng, scene.canvas) if chance(rng, 0.7) else Receiver()
    step_db = rng.uniform(-5, 5) * chance(rng, 0.25)
    scene.receiver = dataclasses.replace(
        receiver, bits=pick(rng, (0, 4, 5, 8)), gain_step_db=step_db
    )
    return scene


def add_wide_jammer(
    scene: Scene, label: str, jnr_db: float | None = None, unusual: bool = False
) -> None:
    """At a given strength, or at any that is mostly enough to be seen over the clutter."""
    rng, canvas = scene.rng, scene.canvas
    jammer = (
        unusual_jammer(rng, canvas, label, scene.room) if unusual else _wide_jammer(scene, label)
    )
    doppler = rng.uniform(-1, 1) * pick(rng, (raj.TARGET_DOPPLER, 0.5))
    if chance(rng, 0.35 if jammer.tags.get("repeated") else 0.08):
        doppler = 0.0
    if chance(rng, 0.3) and not jammer.needs_echo:
        jammer.doppler_offset = rng.uniform(-0.5, 0.5)
    floor_db = to_db(scene.floor(doppler + jammer.doppler_offset if jammer.coherent else None))
    if jnr_db is None:
        jnr_db = within(rng, _WIDE_JNRS_DB)
        if any(clutter.fills_doppler(canvas.pulses) for clutter in scene.clutter):
            jnr_db = floor_db + within(rng, {(-5.0, 5.0): 1, (5.0, 15.0): 4, (15.0, 30.0): 3})
        elif jnr_db < floor_db - 10 and chance(rng, 0.85):
            jnr_db = min(floor_db + rng.uniform(-15, 15), 65)
    jsr_db: float | None = within(rng, _WIDE_JSRS_DB)
    if jammer.needs_echo:
        jsr_db = rng.uniform(-2, 20)
    elif unusual and chance(rng, 0.25):
        jsr_db = rng.uniform(-2, 8)  # the echo shows in the jammer's gaps
    elif chance(rng, 0.25):
        jsr_db = None
    scene.add_jammer(jammer, label, jnr_db, jsr_db, doppler)


def add_two_jammers(scene: Scene) -> None:
    rng = scene.rng
    first, second = rng.choice(len(BUSY_TYPES), 2, replace=False)
    jnr_db = to_db(scene.floor(None)) + rng.uniform(0, 35)
    add_wide_jammer(scene, BUSY_TYPES[first], jnr_db)
    add_wide_jammer(scene, BUSY_TYPES[second], jnr_db - rng.uniform(0, 12))


def interfered(scene: Scene, families: dict[str, interference.Family]) -> Example:
    rng, canvas = scene.rng, scene.canvas
    name = pick(rng, tuple(families))
    over_db = within(rng, {(-5.0, 10.0): 3, (10.0, 30.0): 5, (30.0, 50.0): 2})
    power = scene.floor(None) * from_db(over_db)
    signal = families[name](rng, canvas)
    canvas.iq += signal * np.float32(power**0.5)
    example = labelled(scene)
    # A weak tone is a spur, and a few weak samples are noise.
    energy_db = over_db + to_db(np.count_nonzero(signal))
    faint = over_db < 12 if name in ("tones", "noise_am") else over_db < 0 or energy_db < 27
    noise_like = name in interference.NOISE_LIKE
    presence = FOREIGN | (example.presence | ABSENT if faint else frozenset())
    return dataclasses.replace(
        example,
        label=UNKNOWN,
        jnr_db=to_db(power),
        # No type is right, but were the presence misjudged, a noise type would do least harm.
        types=frozenset(NOISE_TYPES) | (example.types if faint else frozenset()),
        presence=presence | PRESENT if noise_like else presence,
        tags=example.tags | {"family": name},
    )


def quiet_scene(rng: Rng, radar: Radar) -> Scene:
    """No clutter and no leakage, as most simulators have it: a few targets at most."""
    scene = wide_scene(rng, radar)
    if chance(rng, 0.35):
        scene.add_receiver()
    return scene


def _wide_jammer(scene: Scene, label: str) -> Jammer:
    rng, canvas = scene.rng, scene.canvas
    if chance(rng, 0.12):
        return raj.raj_jammer(rng, canvas, label)
    build = wide_noise if label in NOISE_TYPES else wide_repeater
    return build(rng, canvas, label, scene.room)
