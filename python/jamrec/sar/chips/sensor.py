"""What differs between sensors and their products: looks, spacing, scaling and compression."""

import io
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from .draws import log_uniform, pick

_MIN_SIDE = 24


def resize(
    chip: np.ndarray, shape: tuple[int, ...], kernel: int = Image.Resampling.BILINEAR
) -> np.ndarray:
    return np.asarray(Image.fromarray(chip).resize((shape[1], shape[0]), kernel))


@dataclass(frozen=True)
class Product:
    """The steps from a focused amplitude image to a file. The default changes nothing."""

    looks_px: float = 0.0  # width of the intensity average that multi-looking amounts to
    zoom: tuple[float, float] = (1.0, 1.0)
    kernel: int = Image.Resampling.BILINEAR
    exponent: float = 1.0  # on amplitude: 2 is intensity, 0.5 the "quarter power" display
    range_db: float = 0.0  # above 0, a decibel display that spans this much
    white: float = np.inf  # the amplitude that saturates, in units of the true chip's peak
    black: float = 0.0  # the share of white that is shown as black
    brightness: float = 1.0  # the share of the grey scale that is used
    border_px: int = 0  # of black, as where a chip is padded or lies at a scene's edge
    levels: int = 0  # above 0, the grey levels kept
    jpeg_quality: int = 0  # above 0, JPEG compression

    def render(self, chip: np.ndarray) -> np.ndarray:
        """The stored form of an amplitude chip, with white at 1."""
        if self.looks_px:
            chip = np.sqrt(ndimage.gaussian_filter(chip**2, self.looks_px, truncate=2.5))
        chip = np.minimum(chip / (min(self.white, chip.max()) or 1), 1, dtype=np.float32)
        if self.black:
            chip = np.maximum(chip - self.black, 0) / (1 - self.black)
        if self.range_db:
            chip = np.maximum(1 + 20 / self.range_db * np.log10(chip + 1e-6), 0)
        elif self.exponent != 1:
            chip = chip**self.exponent
        if self.zoom != (1, 1):
            rows, columns = (
                max(_MIN_SIDE, round(length * zoom))
                for length, zoom in zip(chip.shape, self.zoom, strict=True)
            )
            chip = resize(chip, (rows, columns), self.kernel).clip(0, 1)
        chip = np.pad(chip * self.brightness, (self.border_px, 0))
        if self.jpeg_quality:
            file = io.BytesIO()
            grey = Image.fromarray(np.rint(chip * 255).astype(np.uint8))
            grey.save(file, "JPEG", quality=self.jpeg_quality)
            return np.asarray(Image.open(file), np.float32) / 255
        return np.rint(chip * self.levels) / self.levels if self.levels else chip


def draw_product(rng: np.random.Generator, variety: float = 1.0) -> Product:
    """Another sensor's product. `variety` scales the chance of each step beyond plain storage."""

    def sometimes(chance: float) -> bool:
        return rng.random() < chance * variety

    zoom = log_uniform(rng, 0.55, 2.3)
    aspect = log_uniform(rng, 0.75, 1.33) if rng.random() < 0.4 else 1.0
    kernels = Image.Resampling
    return Product(
        looks_px=rng.uniform(0.4, 1.0) if sometimes(0.16) else 0.0,
        zoom=(zoom * aspect, zoom / aspect) if sometimes(0.45) else (1.0, 1.0),
        kernel=pick(
            rng,
            {kernels.BILINEAR: 4, kernels.BICUBIC: 3, kernels.LANCZOS: 2, kernels.NEAREST: 0.7},
        ),
        exponent=log_uniform(rng, 0.4, 2.1) if sometimes(0.35) else 1.0,
        range_db=rng.uniform(30, 70) if sometimes(0.08) else 0.0,
        white=(log_uniform(rng, 0.35, 1) if sometimes(0.2) else pick(rng, {1.0: 3, np.inf: 1})),
        levels=255 if rng.random() < 0.8 else 0,
        jpeg_quality=int(rng.integers(65, 98)) if rng.random() < 0.4 else 0,
    )


def draw_harsh_product(rng: np.random.Generator, chip: np.ndarray) -> Product:
    """One that loses more, as many public sets of chips do. `chip` has its peak at 1."""
    product = draw_product(rng, variety=0.3)
    median, bright = np.quantile(chip, [0.5, 1 - log_uniform(rng, 0.002, 0.03)]) + 1e-6
    if rng.random() < 0.45:
        product = replace(product, white=float(max(bright, 4 * median)))
    ground = min(median / min(product.white, 1), 0.5)
    zoom, decimation = log_uniform(rng, 1.8, 4), pick(rng, {1.0: 1, 0.7: 1, 0.5: 2})
    harms: list[dict[str, Any]] = [
        {},
        {"black": float(ground * rng.uniform(0.4, 1.5))},
        {"brightness": float(np.clip(rng.uniform(1.5, 8) / 255 / ground, 0.15, 1)), "levels": 255},
        {"range_db": float(-20 * np.log10(ground) + rng.uniform(3, 30))},
        {"exponent": pick(rng, {2.0: 2, 0.5: 1, 0.25: 1})},
        {"looks_px": rng.uniform(0.6, 1.2), "zoom": (decimation, decimation)},
        {"zoom": (zoom, zoom)},
        {"jpeg_quality": int(rng.integers(25, 80))},
        {"border_px": int(rng.integers(8, 32))},
    ]
    for index in rng.choice(len(harms), pick(rng, {1: 2, 2: 1}), replace=False):
        product = replace(product, **harms[index])
    return product
