"""The paper's five metrics, and shares with their confidence intervals."""

import collections
import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

Figures = dict[str, Any]
_Z_95 = 1.959964
_RESAMPLINGS = 500


def share(flags: Iterable[bool]) -> Figures:
    """How many are true, with Wilson's 95% interval. `rate` is None where there are none."""
    values = [bool(flag) for flag in flags]
    count, total = sum(values), len(values)
    if not total:
        return {"count": 0, "of": 0, "rate": None, "interval": [0.0, 1.0]}
    centre = (count + _Z_95**2 / 2) / (total + _Z_95**2)
    half = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4) / (total + _Z_95**2)
    interval = [max(centre - half, 0.0), min(centre + half, 1.0)]
    return {"count": count, "of": total, "rate": count / total, "interval": interval}


def shares(keyed_flags: Iterable[tuple[Hashable, bool]]) -> dict[str, Figures]:
    """A `share` for each key, in the order in which the keys first come."""
    groups = collections.defaultdict(list)
    for key, flag in keyed_flags:
        groups[str(key)].append(flag)
    return {key: share(flags) for key, flags in groups.items()}


def confusion(pairs: Iterable[tuple[str, str]], classes: Sequence[str]) -> np.ndarray:
    """Counts of (truth, choice): a row for each truth."""
    matrix = np.zeros((len(classes), len(classes)), int)
    for truth, choice in pairs:
        matrix[classes.index(truth), classes.index(choice)] += 1
    return matrix


def five_metrics(matrix: np.ndarray) -> dict[str, float]:
    """Overall accuracy; precision, recall and F1, each averaged over the classes; Cohen's kappa."""
    right, true, chosen = np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
    met = true > 0
    accuracy, by_chance = right.sum() / true.sum(), (true @ chosen) / true.sum() ** 2
    return {
        "accuracy": float(accuracy),
        "precision": float(np.mean(right[met] / np.maximum(chosen[met], 1))),
        "recall": float(np.mean(right[met] / true[met])),
        "f1": float(np.mean(2 * right[met] / (true + chosen)[met])),
        "kappa": float((accuracy - by_chance) / (1 - by_chance)) if by_chance < 1 else 1.0,
    }


def five_metric_intervals(matrix: np.ndarray) -> dict[str, list[float]]:
    """95% intervals, by resampling each true class."""
    rng, true = np.random.default_rng(0), matrix.sum(axis=1)
    odds = matrix / np.maximum(true, 1)[:, None]
    samples = [five_metrics(rng.multinomial(true, odds)) for _ in range(_RESAMPLINGS)]
    return {
        name: np.quantile([s[name] for s in samples], (0.025, 0.975)).tolist()
        for name in samples[0]
    }
