"""Scores of a trained screening model on test chips and on RADARSAT-1, without PyTorch."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from ..boxes import Box
from ..chips.pairs import geocoded_pair, transfer_pair
from ..detection import detect
from ..echoes.deception import Jammer, Mismatch, plant
from ..screener import Screener
from ..screening import screen_scene
from ..windows import WINDOW_SIDE
from .mismatch import JAMMER_KINDS
from .scores import accuracy, kept_and_caught
from .sets import MISMATCHES, CoherentSet, PairSet, controlled_tests, make_sets
from .table import Table, percent
from .vancouver import Vancouver

_VELOCITY_MISMATCH = Mismatch(velocity=0.05)
_BERTHS = [(row, column) for row in (700, 960, 1090) for column in (680, 1020, 1160, 1300)]
_REACHES_M = (200, 1000), (1000, 2500)  # from the jammer, along the track
_ROUNDS = 5
_COHERENT_PAIRS = 2000
_SPLINE_ORDERS = {"nearest": 0, "bilinear": 1, "cubic": 3}


def false_ships(
    scene: Vancouver, synthesises: bool, reach_m: tuple[int, int], seed: int
) -> tuple[np.ndarray, list[Box]]:
    """The image with a copy of a real ship at each berth, each from a jammer of its own."""
    rng, echoes, boxes = np.random.default_rng(seed), scene.echoes.copy(), []
    for turn, (row, column) in enumerate(_BERTHS, seed * len(_BERTHS)):
        template = scene.template(scene.ships[turn % len(scene.ships)], rng)
        rows_away = rng.choice([-1, 1]) * rng.uniform(*reach_m) / scene.focuser.grid.row_m
        away = rows_away, rng.uniform(-100, 100)
        jammer = Jammer(row - away[0], column - away[1], _VELOCITY_MISMATCH, synthesises)
        plant(echoes, scene.focuser.grid, jammer, template, row, column)
        landed = round(row + _VELOCITY_MISMATCH.velocity * away[0])
        boxes.append(Box(column - 32, landed - 32, column + 32, landed + 32))
    return scene.focuser.focus(echoes), boxes


def ship_table(data: Path, screener: Screener) -> Table:
    scene = Vancouver.load(data)

    def row(name: str, label: str, images: list[tuple[np.ndarray, list[Box]]]) -> list[object]:
        def right(view: Callable[[np.ndarray], np.ndarray]) -> int:
            scenes = (screen_scene(screener, view(image), boxes) for image, boxes in images)
            return sum(target["label"] == label for targets in scenes for target in targets)

        return [name, sum(len(boxes) for _, boxes in images), right(np.asarray), right(np.abs)]

    rows = [row("Real", "true", [(scene.image, scene.ships)])]
    rows.append(
        row("All that CFAR finds, unjammed", "true", [(scene.image, [*detect(scene.image)])])
    )
    for (kind, synthesises), reach_m in product(JAMMER_KINDS.items(), _REACHES_M):
        images = [false_ships(scene, synthesises, reach_m, seed) for seed in range(_ROUNDS)]
        rows.append(row("False, {}, {} to {} m".format(kind, *reach_m), "false", images))
    title = "RADARSAT-1 ships; false ones with a 5% velocity mismatch"
    return Table(title, ["Ships", "Tried", "Right, complex", "Right, amplitude alone"], rows)


def _coherent_table(screener: Screener) -> Table:
    pairs = map(CoherentSet("test").row, range(_COHERENT_PAIRS))
    windows = np.concatenate(list(pairs)).view(np.complex64).reshape(-1, WINDOW_SIDE, WINDOW_SIDE)
    return Table(
        f"Made-up sensors and equation 7, {_COHERENT_PAIRS} pairs (%)",
        ["Chips", "True kept", "False caught"],
        [
            [
                name,
                *map(percent, kept_and_caught(screener.false_chances(each).reshape(-1, 2) > 0.5)),
            ]
            for name, each in (("Complex", windows), ("Amplitude alone", np.abs(windows)))
        ],
    )


def tables(data: Path, screener: Screener, workers: int) -> Iterator[Table]:
    def verdicts(counts: list[tuple[PairSet, int]]) -> list[np.ndarray]:
        pairs = (rows[:, 0] for rows in make_sets(counts, workers))
        return [screener.false_chances(np.concatenate(each)).reshape(-1, 2) > 0.5 for each in pairs]

    copies = {"aircraft": 10, "scenes": 2, "mstar": 1}
    rows = []
    for sensor, count in copies.items():
        results = verdicts(controlled_tests(data, sensor, count))
        rows.append([sensor, len(results[0]), *(percent(accuracy(each)) for each in results)])
    header = ["Chips", "Pairs each", *(f"{mismatch:.1%}" for mismatch in MISMATCHES)]
    yield Table("Controlled protocol: accuracy by mismatch (%)", header, rows)

    sets = [PairSet(data, transfer_pair, (sensor,), "test") for sensor in copies]
    sets.append(PairSet(data, transfer_pair, ("aircraft",), "unseen"))
    names = [*copies, "Boeings"]
    for sensor, (kernel, order) in product(copies, _SPLINE_ORDERS.items()):
        sets.append(PairSet(data, partial(geocoded_pair, order=order), (sensor,), "test"))
        names.append(f"{sensor}, rotated: {kernel}")
    results = verdicts([(each, each.per_chip(1)) for each in sets])
    yield Table(
        "Chips as measured, and their forgeries (%)",
        ["Chips", "Pairs", "True kept", "False caught"],
        [
            [name, len(result), *map(percent, kept_and_caught(result))]
            for name, result in zip(names, results, strict=True)
        ],
    )
    yield _coherent_table(screener)
    yield ship_table(data, screener)
