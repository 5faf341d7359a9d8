"""The paper's protocol: its Tables 12, 13 and 15, and whether the false chips deceive."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import nn

from ...training import progress
from ...training.recipe import Recipe
from ..chips.corpus import load_sources
from ..chips.pairs import paper_pair, paper_training_pair
from ..networks.backbones import VisionTransformer, convnext, googlenet
from ..networks.mfe_stn import MFESTN
from ..windows import WINDOW_SIDE
from .baselines import Judge, spectral_baseline, svm_baseline
from .scores import accuracy, precision_recall_f1
from .sets import PairSet, make_sets
from .table import Table, percent
from .task import Bench, ChipTask, logits_of, pool_of, trained

_TEST_COPIES = 10
_TIMED_BATCH = 8  # the paper's times and rates imply it


def behind_module(backbone: Callable[[], nn.Module], parts: str = "") -> nn.Module:
    """`backbone` behind the `parts` of MFE-STN that are named: WT, RT-RM, STN."""
    front = MFESTN(wavelet="WT" in parts, manifold="RT-RM" in parts, transformer="STN" in parts)
    return nn.Sequential(front, backbone())


NETWORKS = {
    "ViT": partial(behind_module, VisionTransformer),
    "GoogLeNet": partial(behind_module, googlenet),
    "GoogLeNet + WT": partial(behind_module, googlenet, "WT"),
    "GoogLeNet + RT-RM": partial(behind_module, googlenet, "RT-RM"),
    "GoogLeNet + STN": partial(behind_module, googlenet, "STN"),
    "GoogLeNet + MFE-STN": partial(behind_module, googlenet, "WT RT-RM STN"),
    "ConvNeXt": partial(behind_module, convnext),
    "ConvNeXt + MFE-STN": partial(behind_module, convnext, "WT RT-RM STN"),
}


def network_judge(network: nn.Module) -> Judge:
    return lambda windows: logits_of(network, windows).argmax(-1) == 1


def _cost(network: nn.Module) -> list[object]:
    windows = np.zeros((_TIMED_BATCH, WINDOW_SIDE, WINDOW_SIDE), np.float32)
    seconds = []
    for _ in range(20):
        started = time.perf_counter()
        logits_of(network, windows)
        seconds.append(time.perf_counter() - started)
    millions = sum(weights.numel() for weights in network.parameters()) / 1e6
    batch_s = float(np.median(seconds))
    return [f"{millions:.2f}", round(_TIMED_BATCH / batch_s), f"{1e3 * batch_s:.2f}"]


def _scores(judge: Judge, pairs: np.ndarray) -> list[str]:
    verdicts = judge(pairs)
    return [percent(share) for share in (accuracy(verdicts), *precision_recall_f1(verdicts))]


def _deception(bench: Bench, recipe: Recipe, train: np.ndarray, test: np.ndarray) -> Table:
    """What a type classifier that saw only true chips makes of the false ones."""

    def kinds(split: str, count: int) -> np.ndarray:
        return np.resize([chip.kind for chip in load_sources(bench.data, "aircraft", split)], count)

    names, rng = np.unique(kinds("train", 1000)), np.random.default_rng(0)
    true_kinds = kinds("train", len(train))
    # Rows of one window a type even out the types.
    chosen = [rng.choice(np.flatnonzero(true_kinds == name), len(train)) for name in names]
    rows = train[np.transpose(chosen), 0]
    task = ChipTask(pool_of(rows, bench.device), rows[:64])
    build = partial(behind_module, partial(googlenet, len(names)))
    chances = torch.tensor(logits_of(trained(build, task, recipe, bench.device), test)).softmax(-1)
    confidence, choice = (part.numpy() for part in chances.max(-1))
    right = names[choice] == kinds("test", len(test))[:, None]
    return Table(
        "An aircraft-type classifier trained on true chips (%)",
        ["Measure", "True chips", "False chips"],
        [
            ["Right type", *map(percent, right.mean(0))],
            ["Mean confidence", *map(percent, confidence.mean(0))],
            ["Same type as the true chip", *map(percent, (choice == choice[:, :1]).mean(0))],
        ],
    )


def tables(bench: Bench) -> Iterator[Table]:
    # These false chips are smooth all over, so they alone would be halved, and look sharp again.
    aircraft = partial(PairSet, bench.data, sensors=("aircraft",), may_halve=False)
    tests = [aircraft(paper_pair, split=split) for split in ("validation", "test", "unseen")]
    counts = [(each, each.per_chip(_TEST_COPIES)) for each in tests]
    counts.append((aircraft(paper_training_pair, split="train"), bench.scaled(12_000)))
    validation, known, unseen, train = (rows[:, 0] for rows in make_sets(counts, bench.workers))
    # On a GPU 307,200 chips pass, against 315,000 in the paper's 150 epochs.
    recipe = bench.recipe(1200, 2e-3)

    networks = {}
    for name, build in NETWORKS.items():
        progress.say(name)
        task = ChipTask(pool_of(train, bench.device), validation)
        networks[name] = trained(build, task, recipe, bench.device)
    judges = {"SVM": svm_baseline(train), "16 spectral averages": spectral_baseline(train)}
    judges |= {name: network_judge(network) for name, network in networks.items()}

    measures = ["Accuracy", "Precision", "Recall", "F1"]
    yield Table(
        f"Tables 12 and 13: known types, {len(known)} pairs (%)",
        ["Model", "Training accuracy", *measures],
        [
            [name, percent(accuracy(judge(train[:1024]))), *_scores(judge, known)]
            for name, judge in judges.items()
        ],
    )
    yield Table(
        f"Table 13: unseen types, {len(unseen)} pairs (%)",
        ["Model", *measures],
        [[name, *_scores(judge, unseen)] for name, judge in judges.items()],
    )
    yield _deception(bench, recipe, train, known)
    yield Table(
        f"Table 15: cost in eager PyTorch on {bench.device}",
        ["Model", "Parameters (M)", "Chips a second", f"ms a batch of {_TIMED_BATCH}"],
        [[name, *_cost(network)] for name, network in networks.items()],
    )
