"""Layers that the networks share."""

import torch
from torch import Tensor, nn

PLANE = (2, 3)


def standardised(images: Tensor) -> Tensor:
    """Each one-channel image at zero mean and unit variance."""
    one = torch.ones(1, device=images.device)  # the exporter cannot always count the channels
    return nn.functional.instance_norm(images, weight=one, bias=0 * one)


def conv_unit(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def pooled_head(channels: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, outputs))
