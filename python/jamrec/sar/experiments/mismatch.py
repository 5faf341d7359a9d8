"""What each of a jammer's errors does to its false target: the paper's Tables 8 and 9."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..echoes.deception import MISMATCH_NAMES, Jammer, Mismatch, plant
from ..quality import impulse_widths, psnr_db, ssim
from ..windows import crop
from .sets import MISMATCHES
from .table import Table
from .vancouver import Vancouver

JAMMER_KINDS = {"equation 7": False, "synthesised history": True}

_PLACE = 1000, 1000  # open water
_JAMMER = 950, 980  # 280 m along the track and 90 m in range from it


def _planted(
    scene: Vancouver, scatterers: np.ndarray, mismatch: Mismatch, synthesises: bool, side: int
) -> np.ndarray:
    echoes = scene.echoes.copy()
    jammer = Jammer(*_JAMMER, mismatch, synthesises)
    plant(echoes, scene.focuser.grid, jammer, scatterers, *_PLACE)
    return crop(scene.focuser.focus(echoes), _PLACE, side)


def _similarity(scene: Vancouver, kind: str) -> Table:
    ship = max(scene.ships, key=lambda box: (box.right - box.left) * (box.bottom - box.top))
    template = scene.template(ship, np.random.default_rng(0))
    perfect = np.abs(_planted(scene, template, Mismatch(), False, 64))
    white = np.percentile(perfect, 99)

    def scores(mismatch: Mismatch) -> str:
        flawed = np.abs(_planted(scene, template, mismatch, JAMMER_KINDS[kind], 64))
        pictures = np.minimum(perfect / white, 1), np.minimum(flawed / white, 1)
        return f"{ssim(*pictures):.3f} / {psnr_db(*pictures):.1f}"

    return Table(
        f"Table 8, {kind}: SSIM / PSNR (dB) against the false ship without error",
        ["Error in", *(f"{size:.1%}" for size in MISMATCHES)],
        [
            [name, *(scores(Mismatch(**{name: size})) for size in MISMATCHES)]
            for name in MISMATCH_NAMES
        ],
    )


def _widths(scene: Vancouver) -> Table:
    point, grid = np.full((1, 1), 2e4, np.complex64), scene.focuser.grid
    mismatches = {"none": Mismatch()} | {name: Mismatch(**{name: 0.1}) for name in MISMATCH_NAMES}
    rows = []
    for name, mismatch in mismatches.items():
        (repeated, across), (synthesised, _) = (
            impulse_widths(_planted(scene, point, mismatch, synthesises, 256))
            for synthesises in JAMMER_KINDS.values()
        )
        widths_m = across * grid.column_m, repeated * grid.row_m, synthesised * grid.row_m
        rows.append([name, *(f"{width:.2f}" for width in widths_m)])
    header = ["Error in", "Range", *(f"Azimuth, {kind}" for kind in JAMMER_KINDS)]
    return Table("Table 9: impulse response width at 10% error (m)", header, rows)


def tables(data: Path) -> Iterator[Table]:
    scene = Vancouver.load(data)
    for kind in JAMMER_KINDS:
        yield _similarity(scene, kind)
    yield _widths(scene)
