"""The screening network for complex images, which asks whether a target's phases hang together.

A real scatterer's main lobe and sidelobes are one coherent response: every sub-look sees it, and
a heavier taper removes its sidelobes. A jammer replays a picture, in which each pixel of those
lobes has become a scatterer of its own, and in the Doppler band of the jammer's place.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..windows import WINDOW_SIDE
from .comparison import CELL_PX, Comparison
from .layers import PLANE, standardised

_BINS = 8
_VIEWS, _MEASURES = 1 + 2 * 5, 1 + 2 * (5 + _BINS)


def _filters() -> Tensor:
    """Matrices that filter along one axis: two Hann tapers, and the difference of two sub-looks."""
    frequency = torch.fft.fftfreq(2 * WINDOW_SIDE)
    wide, narrow = (
        torch.cos(torch.pi * frequency / band) ** 2 * (frequency.abs() < band / 2)
        for band in (0.95, 0.65)
    )
    odd = 2j * wide * torch.sin(2 * torch.pi * frequency)
    places = torch.arange(WINDOW_SIDE)
    return torch.fft.ifft(torch.stack([wide, narrow, odd])).real[:, places[:, None] - places]


def _fourier_filters() -> Tensor:
    """A tapered DFT down the rows, from real and imaginary parts to real, then imaginary, bins."""
    taps = torch.arange(_BINS)
    angle = 2 * torch.pi * taps[:, None] * taps / _BINS
    cosine, sine = torch.stack([angle.cos(), angle.sin()]) * torch.sin(
        torch.pi * (taps + 0.5) / _BINS
    )
    return torch.cat([torch.stack([cosine, sine], 1), torch.stack([-sine, cosine], 1)])[..., None]


def _dot(first: Tensor, second: Tensor) -> Tensor:
    """The real part of one complex image times the other's conjugate."""
    return first[:, :1] * second[:, :1] + first[:, 1:] * second[:, 1:]


def _ratios(power: Tensor, products: list[Tensor]) -> Tensor:
    """What each taper leaves of the power, and the two sub-looks' coherence and balance."""
    wide, narrow, odd, along, across = products
    total = wide + odd + 0.1
    tapered = [((each + 0.05) / (power + 0.2)).log() / 2 for each in (wide, narrow)]
    return torch.cat([*tapered, (wide - odd) / total, 2 * along / total, 2 * across / total], 1)


class CoherenceNet(nn.Module):
    """Complex windows as [N, 1, 64, 128], real and imaginary parts in turn, to logits [N, 2]."""

    filters: Tensor
    fourier: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("filters", _filters(), persistent=False)
        self.register_buffer("fourier", _fourier_filters(), persistent=False)
        self.comparison = Comparison(_VIEWS, _MEASURES)

    def _down_the_rows(self, field: Tensor, power: Tensor) -> tuple[Tensor, Tensor]:
        """The views and measures of one axis."""
        wide, narrow, odd = (matrix @ field for matrix in self.filters.unbind())
        across = wide[:, :1] * odd[:, 1:] - wide[:, 1:] * odd[:, :1]
        products = [_dot(wide, wide), _dot(narrow, narrow), _dot(odd, odd), _dot(wide, odd), across]
        pooled = [F.avg_pool2d(each, CELL_PX) for each in (power, *products)]
        bins = F.conv2d(field, self.fourier, stride=(CELL_PX, 1), padding=(2, 0))
        real, imaginary = F.avg_pool2d(bins * bins, (1, CELL_PX)).chunk(2, 1)
        spectra = ((real + imaginary + 0.01) / (pooled[0] + 0.01)).log()
        return _ratios(power, products), torch.cat([_ratios(pooled[0], pooled[1:]), spectra], 1)

    def forward(self, windows: Tensor) -> Tensor:
        # Sidelobes cancel only in single precision.
        with torch.autocast(windows.device.type, enabled=False):
            field = windows.reshape(-1, WINDOW_SIDE, WINDOW_SIDE, 2).permute(0, 3, 1, 2)
            # The geometric mean is the clutter's level, however bright the target.
            level = (_dot(field, field) + 1e-10).log().mean(PLANE, keepdim=True)
            field = (field * (-level / 2).exp()).contiguous()
            power = _dot(field, field)
            views, measures = self._down_the_rows(field, power)
            across = self._down_the_rows(field.transpose(2, 3).contiguous(), power.transpose(2, 3))
            cells = (F.avg_pool2d(power, CELL_PX) + 0.2).log()
            views = torch.cat([(power + 0.2).log() / 2, views, across[0].transpose(2, 3)], 1)
            measures = torch.cat([cells, measures, across[1].transpose(2, 3)], 1)
        return self.comparison(views, measures, standardised(cells))
