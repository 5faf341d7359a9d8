"""Small backbones of about the paper's sizes. Each takes [N, 3, 64, 64] and gives logits."""

import torch
from torch import Tensor, nn

from ..windows import WINDOW_SIDE
from .layers import conv_unit, pooled_head


class Inception(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        eighth = outputs // 8
        self.branches = nn.ModuleList(
            [
                conv_unit(inputs, 2 * eighth, 1),
                nn.Sequential(conv_unit(inputs, 3 * eighth, 1), conv_unit(3 * eighth, 4 * eighth)),
                nn.Sequential(conv_unit(inputs, eighth, 1), conv_unit(eighth, eighth, 5)),
                nn.Sequential(nn.MaxPool2d(3, 1, 1), conv_unit(inputs, eighth, 1)),
            ]
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([branch(features) for branch in self.branches], 1)


def googlenet(outputs: int = 2) -> nn.Module:
    """0.4 M parameters."""
    return nn.Sequential(
        conv_unit(3, 32, 5, stride=2),
        conv_unit(32, 64, stride=2),
        Inception(64, 128),
        nn.MaxPool2d(3, 2, 1),
        Inception(128, 192),
        nn.MaxPool2d(3, 2, 1),
        Inception(192, 304),
        pooled_head(304, outputs),
    )


class ChannelNorm(nn.LayerNorm):
    """Layer normalisation over the channels of an image."""

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


class ConvNeXtBlock(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(width, width, 7, padding=3, groups=width),
            ChannelNorm(width),
            nn.Conv2d(width, 4 * width, 1),
            nn.GELU(),
            nn.Conv2d(4 * width, width, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.body(features)


def convnext(outputs: int = 2) -> nn.Module:
    """0.6 M parameters."""
    return nn.Sequential(
        nn.Conv2d(3, 40, 4, 4),
        ChannelNorm(40),
        ConvNeXtBlock(40),
        nn.Conv2d(40, 80, 2, 2),
        ConvNeXtBlock(80),
        ConvNeXtBlock(80),
        nn.Conv2d(80, 160, 2, 2),
        ConvNeXtBlock(160),
        ConvNeXtBlock(160),
        ChannelNorm(160),
        pooled_head(160, outputs),
    )


class VisionTransformer(nn.Module):
    """0.5 M parameters: 8 × 8 patches, four layers."""

    def __init__(self, outputs: int = 2, width: int = 128, patch: int = 8) -> None:
        super().__init__()
        self.embed = nn.Conv2d(3, width, patch, patch)
        self.positions = nn.Parameter(0.02 * torch.randn((WINDOW_SIDE // patch) ** 2, width))
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    width, 4, 2 * width, dropout=0.0, batch_first=True, norm_first=True
                )
                for _ in range(4)
            )
        )
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, outputs))

    def forward(self, image: Tensor) -> Tensor:
        tokens = self.embed(image).flatten(2).transpose(1, 2) + self.positions
        return self.head(self.layers(tokens).mean(1))
