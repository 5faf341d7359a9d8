"""The screening network for amplitude, which sets a target's grain against its background's.

It keeps the idea of MFE, fixed transforms ahead of a small backbone, but has no spatial
transformer: resampling blurs the very grain that is to be measured.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..windows import WINDOW_SIDE
from .comparison import CELL_PX, Comparison
from .layers import PLANE, standardised

_VIEWS, _MEASURES = 8, 3 * 16 + 6


def _cosines(taps: int) -> Tensor:
    """The DCT's basis, a frequency to a row."""
    return torch.cos(torch.pi * (torch.arange(taps) + 0.5) * torch.arange(taps)[:, None] / taps)


def _square_filters() -> Tensor:
    """The sixteen of the 4 × 4 DCT."""
    waves = F.normalize(_cosines(4))
    return (waves[:, None, :, None] * waves[None, :, None, :]).reshape(16, 1, 4, 4)


def _line_filters() -> Tensor:
    """Eight frequencies down the rows and eight across, on strips of 8 × 2 pixels."""
    waves = _cosines(8) * torch.sin(torch.pi * (torch.arange(8) + 0.5) / 8).sqrt()
    waves[1:] -= waves[1:].mean(1, keepdim=True)
    down = F.normalize(waves)[:, None, :, None] * F.pad(torch.full((2,), 0.5**0.5), (3, 3))
    return torch.cat([down, down.mT])


def local_spectra(image: Tensor, filters: Tensor, floor: float) -> Tensor:
    """The log of each filter's energy in each cell, less their mean: a shape without a level."""
    padded = F.pad(image, (filters.shape[-1] // 2 - 1,) * 4, mode="reflect")
    bands = F.conv2d(padded, filters, stride=2).contiguous(memory_format=torch.channels_last)
    levels = (F.avg_pool2d(bands * bands, CELL_PX // 2) + floor).log()
    return levels - levels.mean(1, keepdim=True)


def _moments(contrast: Tensor, log: Tensor, cell_means: Callable[[Tensor], Tensor]) -> list[Tensor]:
    """How far each cell is from fully developed speckle: spread, skew, tails, peak and null."""
    square = contrast * contrast
    variance = cell_means(square) + 1e-2
    spread = variance.sqrt()
    return [
        variance.log(),
        cell_means(square * contrast) / (variance * spread),
        cell_means(contrast.abs()) / spread,
        F.max_pool2d(log, CELL_PX),
        F.max_pool2d(-log, CELL_PX),
        cell_means(log),
    ]


class SharpnessNet(nn.Module):
    """Windows [N, 1, 64, 64] to logits [N, 2] for true and false."""

    squares: Tensor
    lines: Tensor
    cells: Tensor
    narrow: Tensor
    wide: Tensor
    sidelobes: Tensor

    def __init__(self) -> None:
        super().__init__()
        places = torch.arange(float(WINDOW_SIDE))
        apart = (places[:, None] - places).abs()
        # Each of the last four averages along one axis, from the left or the right.
        for name, constant in {
            "squares": _square_filters(),
            "lines": _line_filters(),
            "cells": torch.eye(WINDOW_SIDE // CELL_PX).repeat_interleave(CELL_PX, 1) / CELL_PX,
            "narrow": F.normalize((-(apart**2) / 2).exp() * (apart < 6), 1),
            "wide": F.normalize((-((apart / 3) ** 2) / 2).exp() * (apart < 16), 1),
            "sidelobes": F.normalize((apart > 1) / (apart**2 + 4), 1),
        }.items():
            self.register_buffer(name, constant, persistent=False)
        self.comparison = Comparison(_VIEWS, _MEASURES)

    def cell_means(self, image: Tensor) -> Tensor:
        """Average pooling. On one channel, ONNX Runtime does matrix products far faster."""
        return self.cells @ image @ self.cells.T

    def forward(self, image: Tensor) -> Tensor:
        # Half precision would drown the faint background in rounding.
        with torch.autocast(image.device.type, enabled=False):
            log = standardised((image / (image.mean(PLANE, keepdim=True) + 1e-6) + 0.1).log())
            near, far = (blur @ image @ blur.T for blur in (self.narrow, self.wide))
            # Speckle multiplies, so dividing by the local mean gives it one contrast everywhere.
            contrast = standardised((image - near) / (image + near + 0.02))
            # Much the same whatever the display's gamma. Spread along each axis, it shows where
            # sidelobes would fall, and a jammer's are not those of the radar's processor.
            power = (1.4 * log.clamp(max=12)).exp()
            views = [
                2 * image,
                log,
                (10 * image - 9).relu(),  # saturation
                contrast,
                standardised((near - far) / (near + far + 0.02)),
                standardised((self.sidelobes @ power).log()),
                standardised((power @ self.sidelobes.T).log()),
                standardised(near) / 2,
            ]
            measures = [
                local_spectra(image, self.squares, 1e-6),
                local_spectra(image, self.lines, 1e-6),
                local_spectra(log, self.lines, 1e-4),
                *_moments(contrast, log, self.cell_means),
            ]
            brightness = standardised(self.cell_means(image))
        return self.comparison(torch.cat(views, 1), torch.cat(measures, 1), brightness)
