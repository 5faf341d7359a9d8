"""Changes to an example that leave its answer as it is, so that none is learnt by heart."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from ..views import Layout

_MOST_SHIFT = 0.04  # of an axis
_MOST_STRETCH = 0.1
_HIDDEN_SCALARS = 0.25


def augmented(inputs: Tensor, layout: Layout, share: float) -> Tensor:
    """Shifts and stretches that share of the examples, and turns half of those end for end.

    Turning both time and frequency leaves a chirp what it was. The scene's scalars would give each
    example away, so some of them are replaced by the batch's mean.
    """
    count, device = len(inputs), inputs.device
    chosen = torch.rand(count, 1, device=device)
    shift, stretch = (torch.rand(2, count, 2, device=device) * 2 - 1) * (chosen < share)
    scale = torch.where(chosen < share / 2, -1, 1) * (1 + _MOST_STRETCH * stretch)
    scale, offset = scale[:, None, None], 2 * _MOST_SHIFT * shift[:, None, None]
    pictures = []
    for name in ("pc_tf", "rd"):
        maps = layout.field(inputs, name).flatten(1, 2)
        rows, columns = (_centres(size, device) for size in maps.shape[2:])
        grid = torch.stack(torch.meshgrid(columns, rows, indexing="xy"), dim=2) * scale + offset
        # The nearest pixel, since interpolation would smooth the noise.
        moved = functional.grid_sample(maps, grid, "nearest", "border", align_corners=False)
        pictures.append(moved.flatten(1))
    scene = layout.field(inputs, "scene")
    hidden = (torch.rand_like(scene) < _HIDDEN_SCALARS) & (chosen < share)
    anchors = layout.field(inputs, "anchor").flatten(1)
    return torch.cat((*pictures, anchors, torch.where(hidden, scene.mean(dim=0), scene)), dim=1)


def _centres(pixels: int, device: torch.device) -> Tensor:
    return (2 * torch.arange(pixels, device=device) + 1) / pixels - 1
