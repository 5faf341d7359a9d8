"""Simulated jamming on top of recorded, unjammed echoes."""

import math

import numpy as np
import scipy.fft

from ..radar import Radar
from . import raj, recipes
from .canvas import Path
from .clutter import Clutter
from .dice import Rng, pick
from .example import Example
from .noise import mean_power
from .scene import Scene
from .style import Style
from .truth import labelled


def jam_background(
    radar: Radar, iq: np.ndarray, noise_power: float, seed: int, index: int
) -> Example:
    """One CPI with any of the wide jammers, mostly strong enough to be seen over its clutter."""
    rng = np.random.default_rng((seed, index))
    scene = _recorded_scene(rng, radar, Style.draw(rng), iq, noise_power)
    recipes.add_wide_jammer(scene, pick(rng, recipes.BUSY_TYPES))
    return _in_recorded_units(scene, noise_power)


def jam_over_clutter(
    rng: Rng, radar: Radar, iq: np.ndarray, label: str, over_db: float
) -> np.ndarray:
    """One CPI with a jammer of the benchmark, that far over the mean power of the samples."""
    power = mean_power(iq)
    scene = _recorded_scene(rng, radar, Style(), iq, power)
    jammer = raj.raj_jammer(rng, scene.canvas, label)
    doppler = rng.uniform(-raj.TARGET_DOPPLER, raj.TARGET_DOPPLER)
    scene.add_jammer(jammer, label, over_db, pick(rng, raj.JSRS_DB), doppler)
    return _in_recorded_units(scene, power).iq


def _recorded_scene(
    rng: Rng, radar: Radar, style: Style, iq: np.ndarray, noise_power: float
) -> Scene:
    scene = Scene(rng, radar, style)
    samples = scene.canvas.iq
    samples[: len(iq)] = iq / math.sqrt(noise_power)
    starts = (np.arange(radar.pulses) * radar.stride).astype(int)
    rows = samples[starts[:, None] + np.arange(int(radar.stride))]
    taper = np.hanning(radar.pulses + 2)[1:-1, None]
    by_doppler = np.mean(abs(scipy.fft.fft(rows * taper, axis=0)) ** 2, axis=1) / np.sum(taper**2)
    powers = np.maximum(by_doppler - 1, 0) / radar.pulses
    # Already in the samples, so it has no shapes: it only tells how strong a jammer has to be.
    dopplers, no_shapes = scipy.fft.fftfreq(radar.pulses), np.empty((radar.pulses, 0))
    scene.clutter.append(Clutter("recorded", 0.0, dopplers, powers, no_shapes, Path(0), 0.0))
    return scene


def _in_recorded_units(scene: Scene, noise_power: float) -> Example:
    example = labelled(scene)
    example.iq *= np.float32(math.sqrt(noise_power))
    return example
