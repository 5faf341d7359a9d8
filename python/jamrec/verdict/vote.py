"""Adaptive decision fusion (ADF): from the three heads' logits to one of thirteen answers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .settings import HEADS, Calibration

PRESENCE_STATES = 3  # none, known jamming, unknown interference
POOLED = len(HEADS)
# exp() stays finite, and a product of two probabilities above zero, in float64.
_LOGIT_LIMIT = 150.0


class Ballot(NamedTuple):
    """A batch's vote. A choice is a type's index, or the number of types for `none`."""

    types: np.ndarray  # (batch, types): which one, given that there is jamming
    presence: np.ndarray  # (batch, PRESENCE_STATES)
    votes: np.ndarray  # (batch, heads)
    candidate: np.ndarray  # (batch,)


def majority_vote(choices: np.ndarray, confidences: np.ndarray) -> np.ndarray:
    """The paper's Algorithm 1: what two of three heads chose, else the most confident one's."""
    pc_tf, rd, fused = choices.T
    most_confident = choices[np.arange(len(choices)), confidences.argmax(axis=1)]
    without_pc_tf = np.where(rd == fused, rd, most_confident)
    return np.where((pc_tf == rd) | (pc_tf == fused), pc_tf, without_pc_tf)


def split_heads(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Type and presence logits, each (batch, heads, answers), of a classifier's outputs."""
    heads = outputs[:, :-1].reshape(len(outputs), len(HEADS), -1)
    return heads[..., :-PRESENCE_STATES], heads[..., -PRESENCE_STATES:]


class Voter:
    """Pools the heads' logits with calibrated weights, and takes the chosen kind of vote."""

    def __init__(self, type_count: int, calibration: Calibration) -> None:
        self._type_count = type_count
        self._by_majority = calibration.vote == "majority"
        is_type = np.arange(type_count + PRESENCE_STATES) < type_count
        # Two matrix products do all eight softmaxes: NumPy's cost here is per call.
        alone = np.diag(1 / np.asarray(calibration.head_temperatures))
        type_gain = np.divide(calibration.type_weights, calibration.type_temperature)
        presence_gain = np.divide(calibration.presence_weights, calibration.presence_temperature)
        self._pool = np.kron(np.c_[alone, type_gain], np.diag(is_type)) + np.kron(
            np.c_[np.eye(len(HEADS)), presence_gain], np.diag(~is_type)
        )
        self._same_softmax = np.equal.outer(is_type, is_type).astype(float)

    def __call__(self, outputs: np.ndarray) -> Ballot:
        count = self._type_count
        logits = (outputs[:, :-1] @ self._pool).reshape(-1, count + PRESENCE_STATES)
        # Unlike clip(), these also turn NaN into a number.
        odds = np.exp(np.fmin(np.fmax(logits, -_LOGIT_LIMIT), _LOGIT_LIMIT))
        odds /= odds @ self._same_softmax
        probabilities = odds.reshape(-1, POOLED + 1, count + PRESENCE_STATES)
        types, none = probabilities[..., :count], probabilities[..., count]
        quiet = none >= 0.5
        choices = np.where(quiet, count, types.argmax(axis=2))
        votes, candidate = choices[:, :POOLED], choices[:, POOLED]
        if self._by_majority:
            confidences = np.where(quiet, none, (1 - none) * types.max(axis=2))
            candidate = majority_vote(votes, confidences[:, :POOLED])
        return Ballot(types[:, POOLED], probabilities[:, POOLED, count:], votes, candidate)
