"""The screening network, which sets a target's texture against that of its own background.

It keeps the idea of MFE, fixed transforms ahead of a small backbone, but has no spatial
transformer: resampling blurs the very grain that is to be measured.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import conv_unit

_PLANE = (2, 3)


def speckle_views(image: Tensor) -> Tensor:
    """Three views of a 0..1 window, in which faint clutter and a bright target are both legible."""
    log = (image / (image.mean(_PLANE, keepdim=True) + 1e-6) + 0.1).log()
    log = log - log.mean(_PLANE, keepdim=True)
    log = log / ((log * log).mean(_PLANE, keepdim=True) + 1e-4).sqrt()
    # Speckle multiplies, so dividing by the local mean gives it one contrast everywhere.
    local = F.interpolate(F.avg_pool2d(image, 4), scale_factor=4.0, mode="bilinear")
    contrast = (image - local) / (image + local + 1e-3)
    return torch.cat([2 * image, log, 4 * contrast], 1)


class AttentionPool(nn.Module):
    """Means of the features over regions that the network picks itself, one for each head."""

    def __init__(self, channels: int, heads: int) -> None:
        super().__init__()
        self.score = nn.Conv2d(channels, heads, 1)

    def forward(self, features: Tensor) -> Tensor:
        weights = self.score(features).flatten(2).softmax(-1)
        return (weights @ features.flatten(2).transpose(1, 2)).flatten(1)


class SharpnessNet(nn.Module):
    """Windows [N, 1, 64, 64] to logits [N, 2] for true and false."""

    def __init__(self) -> None:
        super().__init__()
        self.texture = nn.Sequential(
            conv_unit(3, 16),
            conv_unit(16, 32, stride=2),
            conv_unit(32, 32),
            conv_unit(32, 48, stride=2),
            conv_unit(48, 48),
        )
        self.background = nn.Sequential(
            AttentionPool(48, 3), nn.Linear(3 * 48, 128), nn.ReLU(), nn.Linear(128, 2 * 48)
        )
        self.compare = nn.Sequential(conv_unit(48, 80, stride=2), conv_unit(80, 80))
        self.decide = nn.Sequential(
            AttentionPool(80, 4), nn.Linear(4 * 80, 128), nn.ReLU(), nn.Linear(128, 2)
        )

    def forward(self, image: Tensor) -> Tensor:
        views = speckle_views(image).contiguous(memory_format=torch.channels_last)
        texture = self.texture(views)
        # What is usual for this sensor rescales and shifts every place's texture.
        scale, shift = self.background(texture)[..., None, None].chunk(2, 1)
        return self.decide(self.compare(F.relu(texture * (1 + scale) + shift)))
