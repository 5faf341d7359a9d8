"""How alike true and false chips are before and after each transform: Tables 2, 3 and 5."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pywt
import torch

from ..chips.pairs import Pair, paper_pair
from ..networks.features import log_spectral
from ..quality import psnr_db, ssim
from .sets import PairSet
from .table import Table

_BANDS = ("LL", "LH", "HL", "HH")
_WAVELETS = ("haar", "db4", "db8", "bior4.4", "coif2")


def _band(chip: np.ndarray, wavelet: str = "db4", level: int = 1, band: str = "LL") -> np.ndarray:
    for _ in range(level):
        chip, details = pywt.dwt2(chip, wavelet)
    return (chip, *details)[_BANDS.index(band)]


def _manifold(chip: np.ndarray) -> np.ndarray:
    return log_spectral(255 * torch.tensor(chip)[None])[0].numpy()


def _alike(pairs: list[Pair], transform: Callable[[np.ndarray], np.ndarray]) -> list[str]:
    """Mean SSIM and PSNR, each against the span of the true chip's transform."""
    images = [(transform(true), transform(false)) for true, false in pairs]
    scores = [[measure(*two, np.ptp(two[0])) for measure in (ssim, psnr_db)] for two in images]
    similarity, ratio_db = np.mean(scores, 0)
    return [f"{similarity:.3f}", f"{ratio_db:.2f}"]


def tables(data: Path) -> Iterator[Table]:
    chips = PairSet(data, paper_pair, ("aircraft",), "train")
    alike = partial(_alike, [chips.pair(index) for index in range(chips.per_chip(1))])
    original = ["None", *alike(np.asarray)]
    yield Table(
        "Table 2: SSIM by DB4 level and band",
        ["Level", *_BANDS],
        [
            [level, *(alike(partial(_band, level=level, band=band))[0] for band in _BANDS)]
            for level in range(1, 5)
        ],
    )
    header = ["Transform", "SSIM", "PSNR (dB)"]
    wavelets = [[name, *alike(partial(_band, wavelet=name))] for name in _WAVELETS]
    yield Table("Table 3: first LL band by wavelet", header, [original, *wavelets])
    yield Table("Table 5: RT-RM", header, [original, ["RT-RM", *alike(_manifold)]])
