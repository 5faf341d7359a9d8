"""From image files to `target` records."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from .. import records
from ..errors import InputError
from ..records import Record
from .boxes import Box
from .doppler import doppler_offset
from .images import read_image
from .phase import phased_window
from .screener import Screener, Verdict
from .windows import MIN_CHIP_SIDE

MAX_CHIP_PIXELS = 4096**2

BoxFinder = Callable[[Path, np.ndarray], Iterable[Box]]

_CHIPS_PER_JOB = 32
_NETWORK_THREADS = 2  # as many as one reader can feed


@dataclass
class Screened:
    """One file's targets, or why it could not be screened."""

    path: Path
    targets: list[Record] = field(default_factory=list)
    error: InputError | None = None


def _record(file: str, verdict: Verdict, box: Box | None = None) -> Record:
    record = records.target(records.printable(file), *verdict)
    if box is not None:
        record["box"] = box.corners
        if box.name:
            record["name"] = box.name
    return record


def screen_scene(
    screener: Screener, scene: np.ndarray, boxes: Iterable[Box], file: str = ""
) -> list[Record]:
    """A record for each box in a real or complex image."""
    targets: list[Record] = []
    remaining = iter(boxes)
    while some := list(islice(remaining, _CHIPS_PER_JOB)):
        chips = [box.cut(scene) for box in some]
        for box, chip in zip(some, chips, strict=True):
            if min(box.right, box.bottom, scene.shape[1] - box.left, scene.shape[0] - box.top) <= 0:
                raise InputError(f"{file}: the box {box.corners} is outside the image")
            if chip.size > MAX_CHIP_PIXELS or min(chip.shape) < MIN_CHIP_SIDE:
                raise InputError(f"{file}: the box {box.corners} is not the size of a target")
        for verdict, box, chip in zip(screener.screen(chips), some, chips, strict=True):
            targets.append(_record(file, verdict, box))
            if np.iscomplexobj(chip):
                targets[-1]["doppler_offset"] = doppler_offset(chip)
    return targets


def _chip_window(path: Path) -> np.ndarray:
    pixels = read_image(path)
    if pixels.size > MAX_CHIP_PIXELS:
        raise InputError(f"{path}: too large for one chip; add --scene or --boxes")
    square = phased_window(pixels)
    if not square.any():
        raise InputError(f"{path}: blank, so there is no target to judge")
    return square


def _read_chips(paths: Sequence[Path]) -> tuple[list[Screened], list[np.ndarray]]:
    results, windows = [Screened(path) for path in paths], []
    for result in results:
        try:
            windows.append(_chip_window(result.path))
        except InputError as error:
            result.error = error
    return results, windows


def _judge_chips(
    screener: Screener, results: list[Screened], windows: list[np.ndarray]
) -> list[Screened]:
    readable = [result for result in results if result.error is None]
    for result, verdict in zip(readable, screener.judge(windows), strict=True):
        result.targets.append(_record(str(result.path), verdict))
    return results


def screen_chip_files(screener: Screener, paths: Sequence[Path]) -> Iterator[Screened]:
    """One verdict a file, in order.

    Only this thread reads, because readers would fight for the interpreter's lock. The network
    does not hold that lock, and runs on the others.
    """
    pending: deque[Future[list[Screened]]] = deque()
    with ThreadPoolExecutor(_NETWORK_THREADS) as pool:
        for start in range(0, len(paths), _CHIPS_PER_JOB):
            chips = _read_chips(paths[start : start + _CHIPS_PER_JOB])
            pending.append(pool.submit(_judge_chips, screener, *chips))
            if len(pending) > 2 * _NETWORK_THREADS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def screen_scene_files(
    screener: Screener, paths: Iterable[Path], find_boxes: BoxFinder
) -> Iterator[Screened]:
    """A verdict for each box that `find_boxes` gives, one scene in memory at a time."""
    for path in paths:
        try:
            scene = read_image(path)
            yield Screened(path, screen_scene(screener, scene, find_boxes(path, scene), str(path)))
        except InputError as error:
            yield Screened(path, error=error)
