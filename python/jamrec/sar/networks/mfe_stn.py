"""MFE-STN: the front end that goes before any backbone which takes three channels."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..windows import WINDOW_SIDE
from .features import MultiFeatures
from .layers import conv_unit


class SpatialTransformer(nn.Module):
    """Predicts an affine map from the image and resamples the image by it (equations 16 to 19)."""

    def __init__(self, side: int) -> None:
        super().__init__()
        head = nn.Linear(384, 6)
        # With a zero head the map starts as the identity.
        nn.init.zeros_(head.weight)
        nn.init.zeros_(head.bias)
        self.localise = nn.Sequential(
            conv_unit(3, 16, 5, stride=2),
            conv_unit(16, 32, stride=2),
            conv_unit(32, 32, stride=2),
            nn.Flatten(),
            nn.Linear(32 * (side // 8) ** 2, 384),
            nn.ReLU(),
            head,
        )
        identity = torch.eye(2, 3)
        grid = F.affine_grid(identity[None], [1, 1, side, side], align_corners=False)
        self.register_buffer("identity", identity, persistent=False)
        self.register_buffer("places", F.pad(grid, (0, 1), value=1.0), persistent=False)

    def forward(self, image: Tensor) -> Tensor:
        # The tenth keeps early steps from throwing the target out of the frame.
        theta = self.identity + self.localise(image).float().view(-1, 1, 1, 2, 3) / 10
        grid = (theta * self.places[..., None, :]).sum(-1)
        return F.grid_sample(image, grid, padding_mode="reflection", align_corners=False)


class MFESTN(nn.Sequential):
    """Grey images [N, 1, side, side] in 0..1 to pseudo-RGB ones [N, 3, side, side].

    `side` is a multiple of 8. The three switches give the paper's ablations.
    """

    def __init__(
        self,
        side: int = WINDOW_SIDE,
        *,
        wavelet: bool = True,
        manifold: bool = True,
        transformer: bool = True,
    ) -> None:
        super().__init__(MultiFeatures(side, wavelet, manifold))
        if transformer:
            self.append(SpatialTransformer(side))
