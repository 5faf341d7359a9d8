"""The controlled protocol: every contender trained alike on chips that leave no shortcut."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

import numpy as np
from torch import nn

from ...training import progress
from ..chips.pairs import null_pair, training_pair, transfer_pair
from ..networks.sharpness import SharpnessNet
from ..screener import FALSE_LOG_ODDS
from .baselines import spectral_baseline
from .paper import NETWORKS, network_judge
from .scores import accuracy, kept_and_caught
from .sets import MISMATCHES, TRAINING_MIX, PairSet, controlled_tests, make_sets
from .table import Table, percent
from .task import Bench, ChipTask, logits_of, pool_of, trained

_WINDOWS, _THUMBNAILS = 0, 1
_CONTENDERS: dict[str, tuple[Callable[[], nn.Module], int]] = {
    "GoogLeNet, whole chip resized": (NETWORKS["GoogLeNet"], _THUMBNAILS),
    "GoogLeNet, window": (NETWORKS["GoogLeNet"], _WINDOWS),
    "GoogLeNet + MFE-STN, window": (NETWORKS["GoogLeNet + MFE-STN"], _WINDOWS),
    "SharpnessNet": (SharpnessNet, _WINDOWS),
}


def _train(
    bench: Bench, build: Callable[[], nn.Module], train: np.ndarray, check: np.ndarray, steps: int
) -> nn.Module:
    recipe = bench.recipe(steps, 3e-3)
    return trained(build, ChipTask(pool_of(train, bench.device), check), recipe, bench.device)


def _without_mstar(rows: np.ndarray) -> np.ndarray:
    return rows[np.resize(np.array(TRAINING_MIX) != "mstar", len(rows)), _WINDOWS]


def _null_control(bench: Bench, train: np.ndarray, check: np.ndarray, test: np.ndarray) -> Table:
    network = _train(bench, SharpnessNet, train, check, 600)
    judges = {"16 spectral averages": spectral_baseline(train)}
    judges["SharpnessNet"] = network_judge(network)
    margin = 1.96 * 0.5 / np.sqrt(2 * len(test))
    return Table(
        f"Null control: both classes forged, {len(test)} pairs (%)",
        ["Model", "Accuracy", "95% interval of chance"],
        [
            [name, percent(accuracy(judge(test))), f"50 ± {percent(margin)}"]
            for name, judge in judges.items()
        ],
    )


def _transfer(network: nn.Module, test: np.ndarray) -> Table:
    log_odds = np.diff(logits_of(network, test))[..., 0]
    return Table(
        f"Trained without MSTAR, on {len(test)} MSTAR test chips (%)",
        ["Threshold", "True kept", "False caught"],
        [
            [name, *map(percent, kept_and_caught(log_odds > threshold))]
            for name, threshold in (("Screening's", FALSE_LOG_ODDS), ("Even odds", 0))
        ],
    )


def tables(bench: Bench) -> Iterator[Table]:
    pairs = partial(PairSet, bench.data, thumbnails=True)
    mstar, measured = pairs(transfer_pair, ("mstar",), "test"), ("aircraft", "mstar")
    counts = [
        (pairs(training_pair, TRAINING_MIX, "train"), bench.scaled(100_000)),
        (pairs(training_pair, TRAINING_MIX, "validation"), bench.scaled(1800)),
        (mstar, mstar.per_chip(1)),
        (pairs(null_pair, measured, "train"), bench.scaled(4000)),
        (pairs(null_pair, measured, "validation"), bench.scaled(256)),
        (pairs(null_pair, measured, "test"), bench.scaled(2000)),
    ]
    counts += controlled_tests(bench.data, "aircraft", 10) + controlled_tests(
        bench.data, "mstar", 1
    )
    train, check, transfer, *rest = make_sets(counts, bench.workers)
    null, aircraft, vehicles = rest[:3], rest[3 : -len(MISMATCHES)], rest[-len(MISMATCHES) :]
    tests = [np.concatenate(both) for both in zip(aircraft, vehicles, strict=True)]

    progress.say("SharpnessNet without MSTAR")
    network = _train(bench, SharpnessNet, _without_mstar(train), _without_mstar(check), 6000)
    yield _transfer(network, transfer[:, _WINDOWS])

    judges = {"16 spectral averages": (spectral_baseline(train[:, _WINDOWS]), _WINDOWS)}
    for name, (build, view) in _CONTENDERS.items():
        progress.say(name)
        network = _train(bench, build, train[:, view], check[:, view], 4000)
        judges[name] = network_judge(network), view
    rows = []
    for name, (judge, view) in judges.items():
        scores = [accuracy(judge(test[:, view])) for test in tests]
        rows.append([name, *map(percent, scores), percent(1 - fmean(scores))])
    yield Table(
        f"Controlled protocol: accuracy by mismatch, {len(tests[0])} pairs each (%)",
        ["Model", *(f"{mismatch:.1%}" for mismatch in MISMATCHES), "Errors"],
        rows,
    )
    yield _null_control(bench, *(each[:, _WINDOWS] for each in null))
