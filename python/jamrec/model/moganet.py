"""The MogaNet backbone. Equation numbers are the MDFNet paper's."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, silu

from .presets import Embedding, Stage
from .unrolled import MAX_PLACES, Conv, Grid, roll, unroll


def _depthwise(width: int, size: int, dilation: int, flat: bool) -> Conv:
    kernel = (1 if flat else size, size)
    padding = (dilation * (kernel[0] // 2), dilation * (size // 2))
    return Conv(width, width, kernel, padding=padding, dilation=dilation, groups=width)


def _scale(width: int, initial: float) -> nn.Parameter:
    return nn.Parameter(torch.full((1, width, 1, 1), initial))


class SpatialAggregation(nn.Module):
    """SA: feature decomposition, then multi-order gated aggregation (equations 25 to 28)."""

    def __init__(self, width: int, flat: bool) -> None:
        super().__init__()
        self.split = [width // 8, 3 * width // 8, width // 2]
        self.norm = nn.BatchNorm2d(width)
        self.decompose = Conv(width, width, 1)
        self.gamma = _scale(width, 1e-2)
        self.low = _depthwise(width, 5, 1, flat)
        self.middle = _depthwise(self.split[1], 5, 2, flat)
        self.high = _depthwise(self.split[2], 7, 3, flat)
        self.gate = Conv(width, width, 1)
        self.context = Conv(width, width, 1)
        self.project = Conv(width, width, 1)

    def forward(self, x: Tensor, grid: Grid | None = None) -> Tensor:
        delta = self.decompose(self.norm(x), grid)
        average = delta.mean(3, True) if grid else nn.functional.adaptive_avg_pool2d(delta, 1)
        z = gelu(delta + self.gamma.to(delta.dtype) * (delta - average))
        low, middle, high = self.low(z, grid).split(self.split, dim=1)
        orders = torch.cat((low, self.middle(middle, grid), self.high(high, grid)), dim=1)
        gated = silu(self.gate(z, grid)) * silu(self.context(orders, grid))
        return x + self.project(gated, grid)


class ChannelAggregation(nn.Module):
    """CA: a feed-forward layer that reallocates its hidden channels (equations 29 and 30)."""

    def __init__(self, width: int, expansion: int, flat: bool) -> None:
        super().__init__()
        hidden = width * expansion
        self.norm = nn.BatchNorm2d(width)
        self.expand = Conv(width, hidden, 1)
        self.local = _depthwise(hidden, 3, 1, flat)
        self.reduce = Conv(hidden, 1, 1)
        self.gamma = _scale(hidden, 1e-2)
        self.project = Conv(hidden, width, 1)

    def forward(self, x: Tensor, grid: Grid | None = None) -> Tensor:
        y = gelu(self.local(self.expand(self.norm(x), grid), grid))
        complement = y - gelu(self.reduce(y, grid))
        return x + self.project(y + self.gamma.to(y.dtype) * complement, grid)


def _stem(channels: int, embeddings: Sequence[Embedding]) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for width, kernel, stride in embeddings:
        padding = [(size - step + 1) // 2 for size, step in zip(kernel, stride, strict=True)]
        convolution = nn.Conv2d(channels, width, kernel, stride, padding, bias=False)
        # ReLU, because ONNX Runtime fuses it into the convolution on these large maps.
        layers += [convolution, nn.BatchNorm2d(width), nn.ReLU()]
        channels = width
    return layers[:-1]


class Backbone(nn.Sequential):
    """`flat` maps have one row, and get one-dimensional kernels."""

    def __init__(self, channels: int, stages: Sequence[Stage], flat: bool) -> None:
        layers: list[nn.Module] = []
        for stage in stages:
            layers += _stem(channels, stage.embeddings)
            channels = stage.embeddings[-1].width
            self._last_stem_end = len(layers) - 1
            for _ in range(stage.depth):
                layers.append(SpatialAggregation(channels, flat))
                layers.append(ChannelAggregation(channels, stage.expansion, flat))
        super().__init__(*layers, nn.BatchNorm2d(channels))

    def forward(self, x: Tensor) -> Tensor:
        layers = list(self)
        for layer in layers[: self._last_stem_end]:
            x = layer(x)
        stem_norm, *blocks, norm = layers[self._last_stem_end :]
        grid = None
        in_training = self.training or torch.is_autocast_enabled("cpu")
        if in_training and x.is_cpu and math.prod(x.shape[2:]) <= MAX_PLACES:
            grid, x = tuple(x.shape[2:]), unroll(x)
        x = stem_norm(x)
        for block in blocks:
            x = block(x, grid)
        return roll(norm(x), grid) if grid else norm(x)
