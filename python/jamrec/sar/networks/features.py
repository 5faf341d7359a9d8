"""The paper's multi-feature extraction: a wavelet band and a manifold transform of the image."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..wavelets import daubechies

_GREY_LEVELS = 255


class WaveletLowBand(nn.Module):
    """The LL band of one level of the DB4 transform (equation 10), with mirrored edges.

    The filter bank, its edges and the decimation are one matrix, applied from both sides.
    """

    def __init__(self, side: int) -> None:
        super().__init__()
        taps = daubechies(4)
        mirrored = np.pad(np.eye(side), ((len(taps) - 1,) * 2, (0, 0)), mode="symmetric")
        bank = np.apply_along_axis(np.convolve, 0, mirrored, taps, "valid")[1::2]
        self.register_buffer("bank", torch.tensor(bank, dtype=torch.float32), persistent=False)

    def forward(self, image: Tensor) -> Tensor:
        return self.bank @ image @ self.bank.T


def symmetric_eigenvalues(xx: Tensor, xy: Tensor, yy: Tensor) -> tuple[Tensor, Tensor]:
    """The eigenvalues of [[xx, xy], [xy, yy]], smaller first."""
    middle = (xx + yy) / 2
    radius = (((xx - yy) / 2) ** 2 + xy**2).sqrt()
    return middle - radius, middle + radius


def gradients(image: Tensor) -> tuple[Tensor, Tensor]:
    """Central differences across and down, with the edge pixels repeated."""
    padded = F.pad(image, (1, 1, 1, 1), mode="replicate")
    return (
        (padded[..., 1:-1, 2:] - padded[..., 1:-1, :-2]) / 2,
        (padded[..., 2:, 1:-1] - padded[..., :-2, 1:-1]) / 2,
    )


def log_spectral(image: Tensor) -> Tensor:
    """RT-RM: the sum of log(1 + eigenvalue) of each pixel's gradient tensor (equations 13, 15)."""
    across, down = gradients(image)
    small, large = symmetric_eigenvalues(across * across, across * down, down * down)
    return small.clamp(min=0).log1p() + large.log1p()


class MultiFeatures(nn.Module):
    """Pseudo-RGB from a 0..1 image: grey, wavelet and manifold. One left out is grey again."""

    def __init__(self, side: int, wavelet: bool = True, manifold: bool = True) -> None:
        super().__init__()
        self.low_band = WaveletLowBand(side) if wavelet else None
        self.manifold = manifold

    def forward(self, image: Tensor) -> Tensor:
        wavelet = manifold = image
        # Half precision would drown the faint background in rounding.
        with torch.autocast(image.device.type, enabled=False):
            if self.low_band is not None:
                # The band is three samples longer than half the image, and twice as bright.
                band = self.low_band(image)[..., 3:, 3:] / 2
                wavelet = F.interpolate(band, scale_factor=2, mode="bilinear")
            if self.manifold:
                manifold = log_spectral(image * _GREY_LEVELS) / 10
        return torch.cat([image, wavelet, manifold], 1)
