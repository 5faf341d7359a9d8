"""The sizes of MDFNet. A model file stores its own, so these may change freely."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Embedding(NamedTuple):
    """A strided convolution."""

    width: int
    kernel: Sequence[int]
    stride: Sequence[int]


class Stage(NamedTuple):
    embeddings: Sequence[Embedding]
    depth: int
    expansion: int  # of the CA block's hidden layer


@dataclasses.dataclass(frozen=True)
class Architecture:
    views: str
    backbones: Mapping[str, Sequence[Stage]]  # by the view that each one reads
    dmff: bool = True  # else the branches are only concatenated
    shrink: int = 1  # SFS's pooling factor
    attention_heads: int = 8
    ffn_expansion: int = 4
    token_width: int = 0  # each anchor's feature map becomes one token; 0 keeps the map
    scene_width: int = 0
    scene_depth: int = 0
    head_width: int = 0  # 0 is the paper's head: average pooling and one linear layer
    dropout: float = 0.0

    def replace(self, **changes: Any) -> Architecture:
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Architecture:
        backbones = {
            view: [Stage([Embedding(*each) for each in stem], *rest) for stem, *rest in stages]
            for view, stages in stored["backbones"].items()
        }
        return cls(**{**stored, "backbones": backbones})


def _halving(width: int) -> Embedding:
    return Embedding(width, (3, 3), (2, 2))


_MOGANET_XTINY = [
    Stage([_halving(16), _halving(32)], depth=3, expansion=8),
    Stage([_halving(64)], depth=3, expansion=8),
    Stage([_halving(96)], depth=10, expansion=4),
    Stage([_halving(192)], depth=2, expansion=4),
]
# On a CPU, dense arithmetic is cheap and every pass over a feature map is not: stride early.
_PC_TF_TILES = [Stage([Embedding(32, (6, 6), (4, 4)), _halving(64)], depth=1, expansion=2)]
# The cuts are unrelated curves, so they are channels and the kernels are one-dimensional.
_RD_CUTS = [
    Stage([Embedding(48, (1, 8), (1, 4)), Embedding(64, (1, 4), (1, 2))], depth=1, expansion=2)
]
_SMALL_IMAGES = [
    Stage([Embedding(16, (6, 6), (4, 4)), _halving(32), _halving(64), _halving(128)], 1, 2)
]

PRESETS = {
    "compact": Architecture(
        views="cpi",
        backbones={"pc_tf": _PC_TF_TILES, "rd": _RD_CUTS},
        attention_heads=4,
        ffn_expansion=2,
        token_width=128,
        scene_width=256,
        scene_depth=2,
        head_width=192,
        dropout=0.1,
    ),
    "paper": Architecture(
        views="paper", backbones={"pc_tf": _MOGANET_XTINY, "rd": _MOGANET_XTINY}, shrink=2
    ),
    "compact-paper-views": Architecture(
        views="paper",
        backbones={"pc_tf": _SMALL_IMAGES, "rd": _SMALL_IMAGES},
        shrink=2,
        attention_heads=4,
        ffn_expansion=2,
        head_width=192,
        dropout=0.1,
    ),
}
