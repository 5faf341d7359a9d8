"""A false target made from a true chip and planted on that chip's own background.

A jammer holds a picture of a target, not its phases, and knows the radar only roughly. So its
target has fresh speckle, another bandwidth and a focus error, while the clutter around it is real.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from ..windows import target_centre
from .aperture import Aperture, image_through, sensor_bands
from .draws import complex_noise, log_uniform, pick, random_phase

DEFOCUS_RAD_PER_MISMATCH = 100.0


@dataclass(frozen=True)
class Forgery:
    """How one false target is made."""

    apertures: tuple[Aperture, Aperture]
    # The target is what is "bright", an "ellipse" or "box" there, or any "excess" over the clutter.
    outline: str = "bright"
    level: float = 0.3  # where the outline runs, from the background (0) to the peak (1)
    smoothing_px: float = 2.0
    margin_px: int = 2
    feather_px: float = 1.0
    speckle: str = "phase"  # random "phase" or "amplitude", "gaussian" for both, or "none"
    fill: str = "clutter"  # under the target: "clutter", "shuffled", "flat", "capped" or "none"
    # Added "coherent", in "power" or in "amplitude"; "pasted" over; or "inlaid" within the outline.
    blend: str = "coherent"
    blur_px: float = 0.0  # on the amplitude: a cruder stand-in for defocus
    gain: float = 1.0  # on the target's energy, which is otherwise kept


def mismatched(chip: np.ndarray, mismatch: float, azimuth_axis: int) -> Forgery:
    """The forgery of a jammer whose every estimate is off by the share `mismatch`."""
    apertures = [Aperture(band * (1 - mismatch)) for band in sensor_bands(chip)]
    apertures[azimuth_axis] = replace(
        apertures[azimuth_axis], defocus_rad=DEFOCUS_RAD_PER_MISMATCH * mismatch
    )
    return Forgery((apertures[0], apertures[1]))


def draw_apertures(rng: np.random.Generator, bands: np.ndarray) -> tuple[Aperture, Aperture]:
    """A jammer's passbands, for a sensor that has `bands`."""
    kind = pick(rng, {"near": 0.35, "narrow": 0.25, "unrelated": 0.4})
    if kind == "unrelated":
        bands = np.full(2, rng.uniform(0.25, 1.0))
    else:
        bands = bands * (rng.uniform(0.85, 1.0) if kind == "near" else rng.uniform(0.4, 0.85))
    if rng.random() < 0.35:
        bands = bands * rng.uniform(0.7, 1.25, 2)
    pedestal = 1.0 if rng.random() < 0.7 else rng.uniform(0, 0.8)
    defocus = np.zeros(2)
    defocus[rng.integers(2)] = log_uniform(rng, 0.6, 11) if rng.random() < 0.9 else 0
    if rng.random() < 0.2:
        defocus += log_uniform(rng, 0.5, 6)
    first, second = (
        Aperture(float(np.clip(band, 0.1, 1)), pedestal, error)
        for band, error in zip(bands, defocus, strict=True)
    )
    return first, second


def draw_forgery(rng: np.random.Generator, chip: np.ndarray) -> Forgery:
    """One of many ways to forge, so that a network cannot learn the marks of any one."""
    return Forgery(
        apertures=draw_apertures(rng, sensor_bands(chip)),
        outline=pick(rng, {"bright": 0.72, "excess": 0.15, "ellipse": 0.09, "box": 0.04}),
        level=log_uniform(rng, 0.08, 0.55),
        smoothing_px=pick(rng, {0.0: 0.1, 1.0: 0.25, 2.0: 0.4, 3.0: 0.25}),
        margin_px=pick(rng, {0: 0.35, 1: 0.2, 2: 0.25, 4: 0.2}),
        feather_px=pick(rng, {0.0: 0.45, 1.0: 0.35, 2.0: 0.2}),
        speckle=pick(rng, {"phase": 0.74, "gaussian": 0.22, "none": 0.04}),
        fill=pick(
            rng, {"clutter": 0.4, "shuffled": 0.15, "flat": 0.15, "capped": 0.2, "none": 0.1}
        ),
        blend=pick(
            rng, {"coherent": 3, "power": 2.5, "amplitude": 1.2, "pasted": 0.8, "inlaid": 2.5}
        ),
        blur_px=rng.uniform(0.5, 1.8) if rng.random() < 0.08 else 0.0,
        gain=1.0 if rng.random() < 0.5 else log_uniform(rng, 0.6, 1.6),
    )


def target_mask(chip: np.ndarray, forgery: Forgery) -> np.ndarray:
    """1 on the target, 0 on the background."""
    if forgery.outline == "excess":
        cap = np.quantile(chip[::2, ::2], min(0.5 + forgery.level * 1.2, 0.97))
        return 1 - np.minimum(chip, cap) / np.maximum(chip, 1e-9)
    smooth = ndimage.gaussian_filter(chip, forgery.smoothing_px, truncate=2.5)
    floor = np.median(smooth[::2, ::2])
    mask = smooth >= floor + forgery.level * (smooth.max() - floor)
    if forgery.outline != "bright":
        radius = np.clip(np.sqrt(mask.sum()), 8, 0.35 * min(chip.shape))
        rows, columns = (
            np.abs(np.arange(length) - middle) / radius
            for length, middle in zip(chip.shape, target_centre(chip), strict=True)
        )
        distance = np.hypot if forgery.outline == "ellipse" else np.maximum
        mask = distance(rows[:, None], columns) <= 1
    grown = ndimage.maximum_filter(mask, 2 * forgery.margin_px + 1).astype(np.float32)
    return ndimage.gaussian_filter(grown, forgery.feather_px, truncate=2.5)


def _fill(chip: np.ndarray, mask: np.ndarray, kind: str, rng: np.random.Generator) -> np.ndarray:
    """What the ground would look like without the target."""
    clutter = chip[mask <= max(0.1, mask.min())]
    if kind == "shuffled":
        return rng.choice(clutter, chip.shape)
    if kind == "flat":
        return np.full_like(chip, np.median(clutter))
    if kind == "capped":
        return np.minimum(chip, clutter.mean() + rng.uniform(0, 2) * clutter.std())
    if kind == "none":
        return np.zeros_like(chip)
    filled, covered = chip, mask > 0.1
    for _ in range(3):
        shift = [int(rng.uniform(0.25, 0.75) * length) for length in chip.shape]
        filled = np.where(covered, np.roll(filled, shift, (0, 1)), filled)
        covered = covered & np.roll(covered, shift, (0, 1))
    return np.where(covered, clutter.mean(), filled)


def _false_image(template: np.ndarray, forgery: Forgery, rng: np.random.Generator) -> np.ndarray:
    speckles = {"phase": random_phase, "gaussian": complex_noise}
    if forgery.speckle == "amplitude":
        scatterers = template * np.abs(complex_noise(rng, template.shape))
    elif forgery.speckle in speckles:
        scatterers = template * speckles[forgery.speckle](rng, template.shape)
    else:
        scatterers = template
    image = np.abs(image_through(scatterers, forgery.apertures))
    image = ndimage.gaussian_filter(image, forgery.blur_px)
    scale = forgery.gain * np.linalg.norm(template) / (np.linalg.norm(image) or 1)
    return image * np.float32(scale)


def forge(chip: np.ndarray, forgery: Forgery, rng: np.random.Generator) -> np.ndarray:
    """The float32 amplitude `chip`, with its target replaced by a false copy."""
    mask = target_mask(chip, forgery)
    ground = chip * (1 - mask)
    if forgery.blend == "inlaid":
        return ground + mask * _false_image(chip, forgery, rng)
    target = _false_image(chip * mask, forgery, rng)
    if forgery.blend == "pasted":
        return np.maximum(ground, target)
    if forgery.outline != "excess":
        ground += _fill(chip, mask, forgery.fill, rng) * mask
    if forgery.blend == "coherent":
        return np.abs(ground * random_phase(rng, chip.shape) + target)
    return np.hypot(ground, target) if forgery.blend == "power" else ground + target
