"""Dual-modal feature fusion (DMFF), from equations 31 to 37 of the MDFNet paper."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


def _coefficient(initial: float) -> nn.Parameter:
    return nn.Parameter(torch.tensor([initial]))


class SpatialShrinking(nn.Module):
    """SFS: a learnt blend of average and max pooling (equation 31)."""

    def __init__(self, factor: int) -> None:
        super().__init__()
        self.factor = factor
        self.blend_logit = _coefficient(0.0)

    def forward(self, x: Tensor) -> Tensor:
        blend = self.blend_logit.sigmoid()
        average = functional.avg_pool2d(x, self.factor, ceil_mode=True, count_include_pad=False)
        return blend * average + (1 - blend) * functional.max_pool2d(x, self.factor, ceil_mode=True)


class CrossEnhancement(nn.Module):
    """CFE: one modality's tokens, attended by the other's queries (equations 33 to 36)."""

    def __init__(self, width: int, tokens: int, heads: int, expansion: int) -> None:
        super().__init__()
        self.by_head = (-1, tokens, heads, width // heads)
        self.joined = (-1, tokens, width)
        self.own_norm, self.other_norm, self.ffn_norm = (nn.LayerNorm(width) for _ in range(3))
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))
        self.ffn = nn.Sequential(
            nn.Linear(width, expansion * width), nn.GELU(), nn.Linear(expansion * width, width)
        )
        self.alpha, self.beta, self.gamma, self.delta = (_coefficient(1.0) for _ in range(4))

    def forward(self, own: Tensor, other: Tensor) -> Tensor:
        source = self.own_norm(own)
        query = self.query(self.other_norm(other)).reshape(self.by_head).transpose(1, 2)
        key = self.key(source).reshape(self.by_head).permute(0, 2, 3, 1)
        value = self.value(source).reshape(self.by_head).transpose(1, 2)
        attention = (query @ key / math.sqrt(self.by_head[-1])).softmax(dim=-1)
        z = (attention @ value).transpose(1, 2).reshape(self.joined)
        tokens = self.alpha * self.out(z) + self.beta * own
        return self.gamma * tokens + self.delta * self.ffn(self.ffn_norm(tokens))


class Concatenation(nn.Module):
    """Equation 37 by itself: what is left when DMFF is ablated. Gives (batch, places, width)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(2 * width, width)

    def forward(self, pc_tf: Tensor, rd: Tensor) -> Tensor:
        return self.mix(torch.cat((pc_tf, rd), dim=2))


class DMFF(nn.Module):
    """Fuses two feature maps, each given as (batch, places, width) in row order of `grid`."""

    def __init__(
        self, width: int, grid: Sequence[int], shrink: int, heads: int, expansion: int
    ) -> None:
        super().__init__()
        self.width, self.grid = width, tuple(grid)
        self.small_grid = tuple(math.ceil(size / shrink) for size in grid)
        tokens = math.prod(self.small_grid)
        self.shrinking = nn.ModuleList(SpatialShrinking(shrink) for _ in range(2) if shrink > 1)
        self.positions = nn.ParameterList(0.02 * torch.randn(tokens, width) for _ in range(2))
        self.enhancement = nn.ModuleList(
            CrossEnhancement(width, tokens, heads, expansion) for _ in range(2)
        )
        self.fusion = Concatenation(width)

    def forward(self, pc_tf: Tensor, rd: Tensor) -> Tensor:
        t_pc_tf, t_rd = self._tokens(pc_tf, 0), self._tokens(rd, 1)
        return self.fusion(
            pc_tf + self._resized(self.enhancement[0](t_pc_tf, t_rd)),
            rd + self._resized(self.enhancement[1](t_rd, t_pc_tf)),
        )

    def _tokens(self, features: Tensor, modality: int) -> Tensor:
        if self.shrinking:
            features = as_tokens(self.shrinking[modality](self._as_map(features, self.grid)))
        return features + self.positions[modality]

    def _resized(self, tokens: Tensor) -> Tensor:
        if not self.shrinking:
            return tokens
        small = self._as_map(tokens, self.small_grid)
        return as_tokens(functional.interpolate(small, self.grid, mode="bilinear"))

    def _as_map(self, tokens: Tensor, grid: Sequence[int]) -> Tensor:
        return tokens.transpose(1, 2).reshape(-1, self.width, *grid)


def as_tokens(feature_map: Tensor) -> Tensor:
    return feature_map.flatten(2).transpose(1, 2)
