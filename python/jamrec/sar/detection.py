"""Finding targets in a scene by CFAR, a tile at a time."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median_low

import numpy as np

from ..errors import InputError
from .boxes import Box
from .windows import amplitude, block_mean, in_decibels, linear_amplitude

DEFAULT_THRESHOLD_DB = 12.0
MAX_TARGET_PX = 256  # anything longer is a coast, a bridge or a terminal

_CELL_PX = 4
_CELLS_PER_BLOCK = 4
_BACKGROUND_BLOCKS = 7
_JOINING_CELLS = 5
_HALO_PX = MAX_TARGET_PX
# Speckle's `_lean` is 0.55 in amplitude. Its logarithm's is 0.46, and 0.5 after many looks.
_PLAINLY_LOG_LEAN, _PERHAPS_LOG_LEAN = 0.48, 0.51
_SAMPLE_SIDE, _LEAN_STEP_PX, _LEAST_TRIPLES = 256, 3, 2000
_LEAST_CLIPPED, _TARGET_SHARE_OF_WHITE, _LEAST_THRESHOLD_DB = 1e-3, 0.7, 6.0


def _tile_boxes(tile: np.ndarray, threshold_db: float) -> Iterator[tuple[int, int, int, int]]:
    """Left, top, right and bottom of each group of cells that stands out from the clutter."""
    from scipy import ndimage

    block_px = _CELL_PX * _CELLS_PER_BLOCK
    padding = [(0, -length % block_px) for length in tile.shape]
    cells = block_mean(np.pad(linear_amplitude(tile), padding, mode="symmetric"), _CELL_PX)
    blocks = block_mean(cells, _CELLS_PER_BLOCK)
    if not (blocks > 0).any():
        return
    # An order statistic needs no guard cells. One above the median takes the brighter side of a
    # shore, and the floor keeps the corner of a black no-data border from standing out.
    clutter = ndimage.percentile_filter(blocks, 70, _BACKGROUND_BLOCKS)
    if (lit := blocks > 0).mean() > 0.1:
        clutter = np.maximum(clutter, np.median(blocks[lit]) / 3)
    clutter = clutter.repeat(_CELLS_PER_BLOCK, 0).repeat(_CELLS_PER_BLOCK, 1)
    hits = cells > clutter * 10 ** (threshold_db / 20)
    rows, columns = (-(-length // _CELL_PX) for length in tile.shape)
    hits = hits[:rows, :columns]  # without the padding
    groups, _ = ndimage.label(ndimage.maximum_filter(hits, _JOINING_CELLS))
    for down, across in ndimage.find_objects(groups * hits):
        corners = across.start, down.start, across.stop, down.stop
        left, top, right, bottom = (_CELL_PX * corner for corner in corners)
        yield left, top, min(right, tile.shape[1]), min(bottom, tile.shape[0])


def detect(
    scene: np.ndarray, threshold_db: float = DEFAULT_THRESHOLD_DB, tile_px: int = 2048
) -> Iterator[Box]:
    """Boxes around whatever is `threshold_db` over its surroundings. `tile_px` divides by 16."""
    for row, column in product(*(range(0, length, tile_px) for length in scene.shape)):
        down, across = max(row - _HALO_PX, 0), max(column - _HALO_PX, 0)
        tile = scene[down : row + tile_px + _HALO_PX, across : column + tile_px + _HALO_PX]
        for left, top, right, bottom in _tile_boxes(tile, threshold_db):
            box = Box(left + across, top + down, right + across, bottom + down)
            # Tiles overlap; a target belongs to the one that holds its middle.
            owned = (
                0 <= (box.top + box.bottom) // 2 - row < tile_px
                and 0 <= (box.left + box.right) // 2 - column < tile_px
            )
            if owned and max(right - left, bottom - top) <= MAX_TARGET_PX:
                yield box


def detect_checked(path: Path, scene: np.ndarray, threshold_db: float) -> list[Box]:
    """Refuses an image in which CFAR, a test of ratios, would miss targets without a word."""
    row_step, column_step = _sampling_steps(scene)
    sample = amplitude(scene[::row_step, ::column_step])
    if np.median(sample) < 0 and not in_decibels(sample):
        raise InputError(f"{path}: mostly negative; save it with black at zero, or give --boxes")
    step = _enlargement(scene)
    reduced = scene[::step, ::step]
    found = detect(reduced, min(threshold_db, _headroom_db(sample)))
    boxes = [_enlarged(box, step, scene.shape) for box in found]
    if not boxes and not any(np.ptp(amplitude(row)) for row in scene):
        raise InputError(f"{path}: blank, so there is no target to judge")
    if _lean(reduced) < (_PLAINLY_LOG_LEAN if boxes else _PERHAPS_LOG_LEAN):
        raise InputError(
            f"{path}: looks log-scaled, by an unknown factor; save it as amplitude, or as "
            "decibels under its peak, or give --boxes"
        )
    return boxes


def _enlargement(scene: np.ndarray) -> int:
    """CFAR's sizes are in pixels, and would break an enlarged target into pieces."""
    places = product(*((length // 4, length // 2, 3 * length // 4) for length in scene.shape))
    return median_low(Box(x, y, x, y).enlargement(scene) for y, x in places)


def _enlarged(box: Box, step: int, shape: tuple[int, ...]) -> Box:
    left, top, right, bottom = (step * corner for corner in box.corners)
    return Box(left, top, min(right, shape[1]), min(bottom, shape[0]))


def _sampling_steps(scene: np.ndarray) -> list[int]:
    return [max(length // _SAMPLE_SIDE, 1) for length in scene.shape]


def _headroom_db(sample: np.ndarray) -> float:
    """How far a target can stand over the clutter in a picture that is clipped to white."""
    white = sample.max()
    if white <= 0 or in_decibels(sample) or np.mean(sample == white) < _LEAST_CLIPPED:
        return np.inf
    usual = np.median(sample[sample > 0])
    return max(20 * float(np.log10(_TARGET_SHARE_OF_WHITE * white / usual)), _LEAST_THRESHOLD_DB)


def _lean(scene: np.ndarray) -> float:
    """Of three nearby pixels, the share of their spread that lies above the middle one."""
    row_step, column_step = _sampling_steps(scene)
    span = scene.shape[1] - 2 * _LEAN_STEP_PX
    starts = range(0, 3 * _LEAN_STEP_PX, _LEAN_STEP_PX)
    triples = amplitude(
        np.array([scene[::row_step, at : at + span : column_step] for at in starts])
    )
    below, above = np.diff(np.sort(triples, axis=0), axis=0)
    distinct = (below > 0) & (above > 0)
    if distinct.sum() < _LEAST_TRIPLES or in_decibels(triples):
        return 1.0
    return float(np.mean(above[distinct] / (below + above)[distinct]))
