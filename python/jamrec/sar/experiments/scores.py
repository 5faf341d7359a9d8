"""Scores of verdicts on pairs. `verdicts[n]` says whether pair n's two chips were called false."""

import numpy as np


def accuracy(verdicts: np.ndarray) -> float:
    return float(np.mean(verdicts == [False, True]))


def precision_recall_f1(verdicts: np.ndarray) -> tuple[float, float, float]:
    """With the false target as the positive class."""
    alarms, caught = verdicts.sum(0)
    called = alarms + caught
    return caught / max(called, 1), caught / len(verdicts), 2 * caught / (called + len(verdicts))


def kept_and_caught(verdicts: np.ndarray) -> tuple[float, float]:
    """The shares of true chips called true, and of false ones called false."""
    alarms, caught = verdicts.mean(0)
    return 1 - alarms, caught
