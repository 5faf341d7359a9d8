"""The MogaNet backbone. Equation numbers are the MDFNet paper's."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, silu

from .presets import Embedding, Stage


def _depthwise(width: int, size: int, dilation: int, flat: bool) -> nn.Conv2d:
    kernel = (1 if flat else size, size)
    padding = (dilation * (kernel[0] // 2), dilation * (size // 2))
    return nn.Conv2d(width, width, kernel, padding=padding, dilation=dilation, groups=width)


def _scale(width: int, initial: float) -> nn.Parameter:
    return nn.Parameter(torch.full((1, width, 1, 1), initial))


class SpatialAggregation(nn.Module):
    """SA: feature decomposition, then multi-order gated aggregation (equations 25 to 28)."""

    def __init__(self, width: int, flat: bool) -> None:
        super().__init__()
        self.split = [width // 8, 3 * width // 8, width // 2]
        self.norm = nn.BatchNorm2d(width)
        self.decompose = nn.Conv2d(width, width, 1)
        self.gamma = _scale(width, 1e-2)
        self.low = _depthwise(width, 5, 1, flat)
        self.middle = _depthwise(self.split[1], 5, 2, flat)
        self.high = _depthwise(self.split[2], 7, 3, flat)
        self.gate = nn.Conv2d(width, width, 1)
        self.context = nn.Conv2d(width, width, 1)
        self.project = nn.Conv2d(width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        delta = self.decompose(self.norm(x))
        contrast = delta - nn.functional.adaptive_avg_pool2d(delta, 1)
        z = gelu(delta + self.gamma.to(delta.dtype) * contrast)
        low, middle, high = self.low(z).split(self.split, dim=1)
        orders = torch.cat((low, self.middle(middle), self.high(high)), dim=1)
        return x + self.project(silu(self.gate(z)) * silu(self.context(orders)))


class ChannelAggregation(nn.Module):
    """CA: a feed-forward layer that reallocates its hidden channels (equations 29 and 30)."""

    def __init__(self, width: int, expansion: int, flat: bool) -> None:
        super().__init__()
        hidden = width * expansion
        self.norm = nn.BatchNorm2d(width)
        self.expand = nn.Conv2d(width, hidden, 1)
        self.local = _depthwise(hidden, 3, 1, flat)
        self.reduce = nn.Conv2d(hidden, 1, 1)
        self.gamma = _scale(hidden, 1e-2)
        self.project = nn.Conv2d(hidden, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        y = gelu(self.local(self.expand(self.norm(x))))
        return x + self.project(y + self.gamma.to(y.dtype) * (y - gelu(self.reduce(y))))


def _stem(channels: int, embeddings: Sequence[Embedding]) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for width, kernel, stride in embeddings:
        padding = [(size - step + 1) // 2 for size, step in zip(kernel, stride, strict=True)]
        convolution = nn.Conv2d(channels, width, kernel, stride, padding, bias=False)
        # ReLU, because ONNX Runtime fuses it into the convolution on these large maps.
        layers += [convolution, nn.BatchNorm2d(width), nn.ReLU()]
        channels = width
    return layers[:-1]


def backbone(channels: int, stages: Sequence[Stage], flat: bool) -> nn.Sequential:
    """`flat` maps have one row, and get one-dimensional kernels."""
    layers: list[nn.Module] = []
    for stage in stages:
        layers += _stem(channels, stage.embeddings)
        channels = stage.embeddings[-1].width
        for _ in range(stage.depth):
            layers.append(SpatialAggregation(channels, flat))
            layers.append(ChannelAggregation(channels, stage.expansion, flat))
    return nn.Sequential(*layers, nn.BatchNorm2d(channels))
