"""The measured chips, without duplicates, split by source before any copy is made."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...errors import InputError
from ..images import find_images, read_image
from ..windows import amplitude, block_mean, crop, target_centre, unit_range
from .duplicates import duplicate_groups

UNSEEN_TYPES = frozenset({"Boeing737", "Boeing787"})

_FOLDERS = {"aircraft": "aircraft-chips", "scenes": "aircraft-scenes", "mstar": "mstar-chips"}
_SPLITS = ("train",) * 6 + ("validation",) + ("test",) * 3
_SCENE_SPLITS = ("train", "train", "test", "validation", "train", "test", "train", "train", "test")
_MAX_SIDE = 128
_SCENE_TILE = 96
_SCENE_CONTRAST = 4.0


@dataclass(frozen=True)
class Source:
    """One measured chip."""

    pixels: np.ndarray  # float32, 0..1
    kind: str  # the target's type
    split: str  # "train", "validation", "test", or "unseen" for the Boeings


def _read(path: Path) -> np.ndarray:
    return unit_range(amplitude(read_image(path)))


def _split(chips: list[np.ndarray], kinds: list[str]) -> Iterator[Source]:
    """Deals the chips of each type, shuffled, to the splits in turn."""
    shuffled = np.random.default_rng(0).permutation(len(chips))
    for turn, index in enumerate(sorted(shuffled, key=kinds.__getitem__)):
        split = "unseen" if kinds[index] in UNSEEN_TYPES else _SPLITS[turn % len(_SPLITS)]
        chip = chips[index]
        yield Source(crop(chip, target_centre(chip), _MAX_SIDE), kinds[index], split)


def _distinct(chips: list[np.ndarray], kinds: list[str]) -> list[int]:
    """The largest chip of each group of duplicates; a Boeing, if the group has one."""
    ranked = sorted(range(len(chips)), key=lambda i: (kinds[i] in UNSEEN_TYPES, chips[i].size))
    groups = duplicate_groups(chips)
    return sorted({groups[index]: index for index in ranked}.values())


def _scene_tiles(files: list[Path]) -> Iterator[Source]:
    """Every tile with something bright in it: aircraft, vehicles and buildings are all real."""
    for turn, file in enumerate(files):
        tiles = np.lib.stride_tricks.sliding_window_view(_read(file), (_SCENE_TILE, _SCENE_TILE))
        for row in tiles[:: _SCENE_TILE // 2, :: _SCENE_TILE // 2]:
            for tile in row:
                blocks = block_mean(tile, 4)
                if blocks[4:-4, 4:-4].max() > _SCENE_CONTRAST * np.median(blocks) + 0.1:
                    yield Source(tile, file.stem, _SCENE_SPLITS[turn % len(_SCENE_SPLITS)])


@cache
def _sources(data: Path, sensor: str) -> tuple[Source, ...]:
    folder = data / "sar" / _FOLDERS[sensor]
    if not folder.is_dir():
        raise InputError(f"{folder} is missing; point --data at the folder that holds sar/")
    files = list(find_images([folder]))
    if sensor == "scenes":
        return tuple(_scene_tiles(files))
    chips, kinds = [_read(file) for file in files], [file.parent.name for file in files]
    if sensor == "aircraft":
        kept = _distinct(chips, kinds)
        chips, kinds = [chips[index] for index in kept], [kinds[index] for index in kept]
    return tuple(_split(chips, kinds))


@cache
def load_sources(data: Path, sensor: str, split: str) -> tuple[Source, ...]:
    """One split of "aircraft", "scenes" or "mstar"."""
    return tuple(source for source in _sources(data, sensor) if source.split == split)
