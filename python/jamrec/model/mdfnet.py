"""MDFNet: a MogaNet branch for each view, DMFF between them, and three heads."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .. import views
from ..labels import TYPES
from .dmff import DMFF, Concatenation, as_tokens
from .export import restore
from .file import ModelFile
from .moganet import Backbone
from .outputs import JNR_SCALE_DB, PRESENCE
from .presets import PRESETS, Architecture, Stage
from .scalars import ScalarEncoder

# The CPU's kernels are generated anew for each batch size, so there should be few sizes.
_TILE_MULTIPLE = 32
_ANCHOR_KINDS = 3  # an anchor's first scalars, of which one is set


class Branch(nn.Module):
    """From a view's tiles, one per anchor and all through the same weights, to tokens."""

    def __init__(self, shape: Sequence[int], stages: Sequence[Stage], token_width: int) -> None:
        super().__init__()
        self.anchors, *self.tile = shape
        self.backbone = Backbone(self.tile[0], stages, flat=self.tile[1] == 1)
        with torch.no_grad():
            self.width, *self.grid = self.backbone.eval()(torch.zeros(1, *self.tile)).shape[1:]
        self.backbone.train()
        self.summary = None
        if token_width:
            # Flattening, unlike pooling, keeps where each feature lies from the anchor.
            self.summary = nn.Linear(self.width * math.prod(self.grid), token_width)
            self.width, self.grid = token_width, [self.anchors, 1]

    def forward(self, tiles: Tensor, used: Tensor | None) -> Tensor:
        """`used` marks the anchors whose tiles are not blank, where the views have anchors."""
        tiles = tiles.reshape(-1, *self.tile)
        if used is None:
            return as_tokens(self.backbone(tiles))
        if self.training and tiles.is_cpu:
            kept, places = _without_repeated_blanks(used)
            tokens = self._tokens(tiles[kept]).index_select(0, places)
        elif torch.jit.is_tracing():  # ONNX Runtime works out the blank tile's token once
            blank = self._tokens(torch.zeros(1, *self.tile))
            tokens = torch.cat((blank, self._tokens(tiles[used.nonzero()[:, 0]])))
            tokens = tokens.index_select(0, used.long().cumsum(0) * used)
        else:
            tokens = self._tokens(tiles)
        return tokens.reshape(-1, self.anchors, self.width)

    def _tokens(self, tiles: Tensor) -> Tensor:
        assert self.summary is not None
        return self.summary(self.backbone(tiles).flatten(1))


def _without_repeated_blanks(used: Tensor) -> tuple[Tensor, Tensor]:
    """Which tiles to compute, and where each tile's result then is."""
    order = (~used).argsort(stable=True)
    count = (int(used.sum()) // _TILE_MULTIPLE + 1) * _TILE_MULTIPLE
    return order[:count], order.argsort().clamp(max=count - 1)


class Head(nn.Module):
    """Pools tokens, by maximum too because the jammer may be at any one anchor."""

    def __init__(self, width: int, architecture: Architecture, outputs: int) -> None:
        super().__init__()
        self.hidden = None
        if architecture.head_width:
            self.hidden = nn.Sequential(
                nn.Linear(2 * width + architecture.scene_width, architecture.head_width),
                nn.GELU(),
                nn.Dropout(architecture.dropout),
            )
        self.out = nn.Linear(architecture.head_width or width, outputs)

    def forward(self, tokens: Tensor, scene: list[Tensor]) -> Tensor:
        # ONNX Runtime's own mean rounds differently in a batch of one, and records must not.
        count = int(tokens.shape[1])
        pooled = torch.full((count,), 1 / count, device=tokens.device) @ tokens
        if self.hidden is not None:
            pooled = self.hidden(torch.cat((pooled, tokens.amax(dim=1), *scene), dim=1))
        # In half precision a logit of 10 has steps of 0.06, too coarse for the alarm threshold.
        with torch.autocast(pooled.device.type, enabled=False):
            return self.out(pooled.float())


class MDFNet(nn.Module):
    """Takes `items[:, :network_size]` of `views.FrontEnd`; `model.outputs` names the result."""

    def __init__(self, architecture: Architecture, type_count: int = len(TYPES)) -> None:
        super().__init__()
        self.architecture = architecture
        self.layout = views.layout(architecture.views)
        self.branches = nn.ModuleDict(
            (view, Branch(self.layout.shapes[view], stages, architecture.token_width))
            for view, stages in architecture.backbones.items()
        )
        first = next(iter(self.branches.values()))
        width, grid = first.width, first.grid
        self.scalars = None
        if architecture.scene_width:
            self.scalars = ScalarEncoder(self.layout.shapes, width, architecture)
            grid = [grid[0] + 1, 1]
        answers = type_count + len(PRESENCE)
        self.fused_head = Head(width, architecture, answers + 1)
        self.fusion, self.heads = None, nn.ModuleList()
        if len(self.branches) == 2:
            self.fusion = _fusion(width, grid, architecture)
            self.heads.extend(Head(width, architecture, answers) for _ in self.branches)

    @classmethod
    def preset(cls, name: str) -> MDFNet:
        """An untrained network: "compact" or "paper"."""
        if name not in PRESETS:
            raise ValueError(f"unknown preset {name!r}: choose from {', '.join(PRESETS)}")
        return cls(PRESETS[name])

    @classmethod
    def from_file(cls, model: ModelFile) -> MDFNet:
        architecture = Architecture.from_dict(model.description["architecture"])
        network = cls(architecture, len(model.description["classes"]))
        restore(network, model)
        return network

    def forward(self, items: Tensor) -> Tensor:
        field = self.layout.field
        used = None
        if self.architecture.token_width:
            used = field(items, "anchor")[..., :_ANCHOR_KINDS].sum(dim=2).reshape(-1) > 0
        features = [branch(field(items, view), used) for view, branch in self.branches.items()]
        scene = []
        if self.scalars is not None:
            anchors, context, token = self.scalars(field(items, "anchor"), field(items, "scene"))
            features = [torch.cat((tokens + anchors, token), dim=1) for tokens in features]
            scene = [context]
        if self.fusion is None:  # an ablation: the only branch casts all three votes
            fused = self.fused_head(features[0], scene)
            alone = [fused[:, :-1]] * 2
        else:
            fused = self.fused_head(self.fusion(*features), scene)
            alone = [head(tokens, scene) for head, tokens in zip(self.heads, features, strict=True)]
        return torch.cat((*alone, fused[:, :-1], JNR_SCALE_DB * fused[:, -1:]), dim=1)


def _fusion(width: int, grid: Sequence[int], architecture: Architecture) -> nn.Module:
    if not architecture.dmff:
        return Concatenation(width)
    heads, expansion = architecture.attention_heads, architecture.ffn_expansion
    return DMFF(width, grid, architecture.shrink, heads, expansion)
