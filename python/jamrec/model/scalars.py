"""Encodes what the pictures lose: raw statistics, spectra and the offsets between returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from torch import Tensor, nn

from .presets import Architecture

# Standardising magnifies a feature at most tenfold, even one that never varied in training.
_MIN_VARIANCE = 1e-2


class Residual(nn.Module):
    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, hidden),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(hidden, width),
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x)


def _perceptron(inputs: int, width: int, hidden: int, depth: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.BatchNorm1d(inputs, eps=_MIN_VARIANCE, momentum=0.02),
        nn.Linear(inputs, width),
        *(Residual(width, hidden, dropout) for _ in range(depth)),
        nn.LayerNorm(width),
    )


class ScalarEncoder(nn.Module):
    def __init__(
        self, shapes: Mapping[str, Sequence[int]], token_width: int, architecture: Architecture
    ) -> None:
        super().__init__()
        self.anchors, self.per_anchor = shapes["anchor"]
        self.token_width = token_width
        width, depth = architecture.scene_width, architecture.scene_depth
        self.anchor = _perceptron(self.per_anchor, token_width, token_width, 1, 0.0)
        self.scene = _perceptron(shapes["scene"][0], width, 2 * width, depth, architecture.dropout)
        self.token = nn.Linear(width, token_width)

    def forward(self, anchor: Tensor, scene: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """A token for each anchor; the scene's features for the heads; and the scene's token."""
        anchors = self.anchor(anchor.reshape(-1, self.per_anchor))
        context = self.scene(scene)
        tokens = anchors.reshape(-1, self.anchors, self.token_width)
        return tokens, context, self.token(context).unsqueeze(1)
