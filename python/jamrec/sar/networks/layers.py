"""Layers that the networks share."""

from torch import Tensor, nn

PLANE = (2, 3)


def standardised(images: Tensor) -> Tensor:
    """Each channel of each image at zero mean and unit variance."""
    centred = images - images.mean(PLANE, keepdim=True)
    return centred / ((centred * centred).mean(PLANE, keepdim=True) + 1e-5).sqrt()


def conv_unit(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def pooled_head(channels: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, outputs))
