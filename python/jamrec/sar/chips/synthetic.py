"""Chips from made-up sensors, formed coherently from scatterers.

Two measured sensors are too few to learn what sensors have in common. Here resolution, taper,
looks, clutter and the kind of target all vary, and a true target is simply one that went through
the same aperture as its clutter.
"""

from dataclasses import dataclass, replace

import numpy as np

from .aperture import Aperture, image_through
from .draws import complex_noise, log_uniform, pick, random_phase
from .forgery import draw_apertures
from .sensor import resize


def draw_texture(rng: np.random.Generator, side: int, spread: float) -> np.ndarray:
    """A smooth log-normal field."""
    cells = rng.standard_normal(rng.integers(3, 28, 2), np.float32)
    return np.exp(np.float32(spread) * resize(cells, (side, side)))


def draw_silhouette(rng: np.random.Generator, side: int) -> np.ndarray:
    """A ship, vehicle, aircraft or small craft at any heading, as a boolean image."""
    kind = pick(rng, {"ship": 0.4, "vehicle": 0.3, "aircraft": 0.15, "craft": 0.15})
    length = rng.uniform(2, 7) if kind == "craft" else log_uniform(rng, 7, 0.45 * side)
    width = max(1.0, length * (rng.uniform(0.1, 0.3) if kind == "ship" else rng.uniform(0.3, 0.7)))
    axis = np.arange(side, dtype=np.float32) - side / 2
    place = (axis[:, None] + rng.uniform(-6, 6)) + 1j * (axis + rng.uniform(-6, 6))
    place = place * np.exp(1j * rng.uniform(0, 2 * np.pi))
    along, across = np.abs(place.real) / length, np.abs(place.imag) / width
    if kind == "vehicle":
        return (along < 1) & (across < 1)
    if kind == "aircraft":
        return ((along < 1) & (across < 0.25)) | ((along < 0.15) & (across < 1.8))
    return along**4 + across**2 < 1


def _target(rng: np.random.Generator, silhouette: np.ndarray) -> np.ndarray:
    """Scatterers of unit mean power: a rough body and a few strong points."""
    side = len(silhouette)
    field = (
        silhouette * draw_texture(rng, side, rng.uniform(0, 1)) * complex_noise(rng, (side, side))
    )
    cells = np.flatnonzero(silhouette)
    count = 1 + int(min(cells.size / 3, log_uniform(rng, 1, 60)))
    points = rng.lognormal(0, rng.uniform(0.3, 1.1), count) * random_phase(rng, (count,))
    strength = log_uniform(rng, 0.3, 8) * np.linalg.norm(field) / np.linalg.norm(points)
    field.flat[rng.choice(cells, count)] += strength * points
    return field * np.float32(np.sqrt(cells.size) / np.linalg.norm(field))


def _clutter(rng: np.random.Generator, silhouette: np.ndarray) -> np.ndarray:
    """Scatterers of about unit power: sea or land, sometimes with a shadow and bright points."""
    side = len(silhouette)
    level = draw_texture(rng, side, pick(rng, {0.05: 0.45, 0.3: 0.35, 0.7: 0.2}))
    if rng.random() < 0.3:
        for step in range(0, rng.integers(6, 24), 2):
            level[np.roll(silhouette, -step, axis=0)] = 0.25
    if rng.random() < 0.25:
        count = rng.integers(1, 30)
        level.flat[rng.integers(side * side, size=count)] *= rng.uniform(2, 9, count)
    return level * complex_noise(rng, (side, side))


@dataclass(frozen=True)
class Scene:
    """One target on its clutter, as one sensor focuses them."""

    apertures: tuple[Aperture, Aperture]
    scatterers: np.ndarray  # the target's
    target: np.ndarray  # complex image
    ground: np.ndarray  # complex image
    other_looks: np.ndarray  # intensity that further looks add to the clutter
    white: float  # the amplitude that saturates

    def amplitude(self, target: np.ndarray) -> np.ndarray:
        power = np.abs(self.ground + target) ** 2 + self.other_looks
        return np.minimum(np.sqrt(power) / np.float32(self.white), 1)

    def true_chip(self) -> np.ndarray:
        return self.amplitude(self.target)

    def false_chip(self, rng: np.random.Generator) -> np.ndarray:
        """The chip had a jammer put the target into the echoes, where nothing clips or fills."""
        first, second = self.apertures
        shape = self.target.shape
        if rng.random() < 0.4:
            # Even the true scatterers give themselves away once badly focused.
            smear = replace(second, defocus_rad=log_uniform(rng, 5, 60))
            return self.amplitude(image_through(self.scatterers, (first, smear)))
        if rng.random() < 0.5:
            apertures = draw_apertures(rng, np.array([first.band, second.band]))
        else:
            # Away from the jammer, part of a false target's Doppler band misses the processor's.
            apertures = first, replace(second, band=second.band * rng.uniform(0.45, 1.0))
        template = np.abs(self.target) * random_phase(rng, shape)
        return self.amplitude(image_through(template, apertures))


def draw_scene(rng: np.random.Generator) -> Scene:
    side = pick(rng, {48: 0.1, 64: 0.25, 80: 0.4, 96: 0.25})
    bands = np.clip(log_uniform(rng, 0.3, 1.15) * rng.uniform(0.75, 1.25, 2), 0.2, 1)
    pedestal = pick(rng, {1.0: 0.25, 0.5: 0.3, 0.25: 0.25, 0.08: 0.2})
    residual_rad = rng.uniform(0, 2.5) if rng.random() < 0.2 else 0.0
    apertures = Aperture(bands[0], pedestal), Aperture(bands[1], pedestal, residual_rad)
    silhouette = draw_silhouette(rng, side)
    scatterers = _target(rng, silhouette) * np.float32(10 ** (rng.uniform(10, 40) / 20))
    # A real ship rolls a little, which defocuses it and not the sea.
    motion_rad = rng.uniform(0, 2.5) if rng.random() < 0.25 else 0.0
    moving = replace(apertures[1], defocus_rad=residual_rad + motion_rad)
    target = image_through(scatterers, (apertures[0], moving))
    # Receiver noise is not shaped by the antenna, so a dark background has a finer grain.
    noisy = replace(apertures[1], pedestal=min(1.0, pedestal + 0.4))
    ground_apertures = (apertures[0], noisy) if rng.random() < 0.25 else apertures
    ground = image_through(_clutter(rng, silhouette), ground_apertures)
    other_looks = np.zeros((side, side), np.float32)
    for _ in range(pick(rng, {0: 0.75, 1: 0.1, 3: 0.15})):
        other_looks += np.abs(image_through(complex_noise(rng, (side, side)), apertures)) ** 2
    peak = float(np.abs(target + ground).max())
    white = 2 * peak if rng.random() < 0.4 else log_uniform(rng, min(5, peak), peak)
    return Scene(apertures, scatterers, target, ground, other_looks, white)
