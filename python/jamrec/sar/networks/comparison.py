"""The trunk of both screening networks: each place is judged against the chip's own background."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import PLANE, conv_unit

CELL_PX = 4

_WIDTH, _TOP, _HIDDEN = 48, 80, 128
# A batch norm undoes the scale of the weights before it, so small ones simply turn faster.
_STARTING_SCALE = 0.4


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = conv_unit(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.body(features)


class _AttentionPool(nn.Module):
    """Means over regions that the network picks, starting from `leanings` to the bright."""

    def __init__(self, channels: int, leanings: list[float]) -> None:
        super().__init__()
        self.score = nn.Conv2d(channels, len(leanings), 1)
        self.leaning = nn.Parameter(torch.tensor(leanings))

    def forward(self, features: Tensor, brightness: Tensor) -> Tensor:
        scores = self.score(features) + self.leaning[:, None, None] * brightness
        return (scores.flatten(2).softmax(-1) @ features.flatten(2).transpose(1, 2)).flatten(1)


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, _HIDDEN), nn.BatchNorm1d(_HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, outputs)
    )


class Comparison(nn.Module):
    """Logits [N, 2] for true and false.

    It takes `views` channels for each pixel, and `measures` channels and a standardised
    brightness for each cell of `CELL_PX` pixels a side.
    """

    def __init__(self, views: int, measures: int) -> None:
        super().__init__()
        self.pixels = nn.Sequential(
            conv_unit(views, 32, 4, stride=2), conv_unit(32, _WIDTH, stride=2)
        )
        self.cells = nn.Sequential(nn.BatchNorm2d(2 * measures), conv_unit(2 * measures, _WIDTH, 1))
        self.texture = _Residual(_WIDTH)
        self.pool_background = _AttentionPool(_WIDTH, [-2.0, 0.0, 1.0])
        self.adapt = _perceptron(3 * _WIDTH, 2 * _WIDTH)
        self.compare = nn.Sequential(conv_unit(_WIDTH, _TOP, stride=2), _Residual(_TOP))
        self.pool_target = _AttentionPool(_TOP, [0.0, 0.5, 1.0, 2.0])
        self.decide = _perceptron(4 * _TOP + 3 * _WIDTH, 2)
        with torch.no_grad():
            self.adapt[-1].weight.mul_(0.1)
            for layer in self.modules():
                if isinstance(layer, nn.Conv2d) and layer.bias is None:
                    layer.weight.mul_(_STARTING_SCALE)

    def forward(self, views: Tensor, measures: Tensor, brightness: Tensor) -> Tensor:
        measures = torch.cat([measures, measures - measures.mean(PLANE, keepdim=True)], 1)
        views, measures = (
            each.contiguous(memory_format=torch.channels_last) for each in (views, measures)
        )
        texture = self.texture(self.pixels(views) + self.cells(measures))
        # What is usual for this sensor rescales and shifts every place's texture.
        usual = self.pool_background(texture, brightness)
        scale, shift = self.adapt(usual)[..., None, None].chunk(2, 1)
        compared = self.compare(F.relu(texture * (1 + scale) + shift))
        target = self.pool_target(compared, F.avg_pool2d(brightness, 2))
        return self.decide(torch.cat([target, usual], 1))
