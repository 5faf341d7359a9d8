"""Convolutions on small maps as matrix products, for training on a CPU.

There, a depthwise kernel that is larger than its map is tens of times slower than a product with
the matrix that it amounts to. An unrolled batch has the shape (1, channels, batch, places).
"""

from __future__ import annotations

import functools
import math

import torch
from torch import Tensor, nn

Grid = tuple[int, ...]
MAX_PLACES = 64


def unroll(maps: Tensor) -> Tensor:
    return maps.flatten(2).transpose(0, 1).contiguous().unsqueeze(0)


def roll(unrolled: Tensor, grid: Grid) -> Tensor:
    return unrolled.squeeze(0).transpose(0, 1).unflatten(2, grid)


class Conv(nn.Conv2d):
    """Pointwise or depthwise. Given the maps' `grid`, it takes and gives an unrolled batch."""

    def forward(self, x: Tensor, grid: Grid | None = None) -> Tensor:
        if grid is None:
            return super().forward(x)
        weight, x = self.weight.flatten(1), x.squeeze(0)
        if self.groups == 1:
            y = torch.addmm(self.bias[:, None], weight, x.flatten(1))
        else:
            taps = _taps(grid, self.kernel_size, self.dilation, self.padding)
            matrices = (weight @ taps).unflatten(1, (x.shape[2], -1))
            y = torch.baddbmm(self.bias[:, None, None], x, matrices)
        return y.view(1, self.out_channels, *x.shape[1:])


@functools.cache
def _taps(grid: Grid, kernel: Grid, dilation: Grid, padding: Grid) -> Tensor:
    """For each tap of a kernel, which place it carries to which: (taps, places * places)."""
    impulses = torch.eye(math.prod(grid)).reshape(-1, 1, *grid)
    return nn.functional.unfold(impulses, kernel, dilation, padding).transpose(0, 1).flatten(1)
