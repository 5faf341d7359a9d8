"""Fits a model's `Calibration` to its outputs on validation CPIs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from ..labels import NOISE_TYPES, NONE, PULL_OFF_TYPES, UNKNOWN
from .decision import Decider, Decision, log_odds, verdict_kind
from .settings import FEW_PULSES, HEADS, VERDICT_KINDS, VOTES, Calibration
from .vote import Voter, split_heads

# A third of the 1 in 1,000 promised, since real scenes are harder than validation's.
FALSE_ALARM_RATE = 3e-4
# A static scene repeats its false alarm, so an event needs a rarer one.
EVENT_RARITY = 10
MIN_CLEAN_CPIS = 100
# Validation has twice training's share of clean CPIs, for the threshold's sake. Taken at face
# value they would make every `none` look surer than it is.
CLEAN_SHARE = 0.2
_MIN_TAIL = 20
_MAX_GAIN = 10.0


class Truth(NamedTuple):
    """Masks of the acceptable answers: a CPI may have several, or no type at all."""

    types: np.ndarray  # (CPIs, types)
    presence: np.ndarray  # (CPIs, 3): none, known jamming, unknown interference
    classes: Sequence[str]

    def accepts(self, row: int, label: str) -> bool:
        none, jamming, unknown = self.presence[row]
        true_types = {self.classes[index] for index in np.flatnonzero(self.types[row])}
        if label == NONE:
            return bool(none or (true_types and true_types <= set(PULL_OFF_TYPES)))
        if label == UNKNOWN:
            return bool(unknown)
        return bool(jamming) and label in (true_types or NOISE_TYPES)

    @property
    def clean(self) -> np.ndarray:
        """CPIs on which any label is a false alarm."""
        labelled = self.types[:, ~np.isin(self.classes, PULL_OFF_TYPES)].any(axis=1)
        none, jamming, unknown = self.presence.T
        # Jamming too faint to demand a label may still earn one.
        faint = jamming & ~self.types.any(axis=1)
        return none & ~unknown & ~labelled & ~faint


def fit(
    outputs: np.ndarray,
    types: np.ndarray,
    presence: np.ndarray,
    classes: Sequence[str],
    pulses: np.ndarray,
    false_alarm_rate: float = FALSE_ALARM_RATE,
) -> dict[str, Any]:
    """What a model's description stores as "calibration". See `Truth` for the masks."""
    outputs = np.asarray(outputs, np.float64)
    truth = Truth(np.asarray(types, bool), np.asarray(presence, bool), classes)
    calibration = _fit_pooling(outputs, truth)
    accuracy = {
        vote: _type_accuracy(outputs, truth, calibration.replace(vote=vote)) for vote in VOTES
    }
    calibration = calibration.replace(vote=max(VOTES, key=accuracy.__getitem__))
    few = pulses <= FEW_PULSES

    def decide(calibration: Calibration) -> list[Decision]:
        usual, short = (
            Decider(classes, each)(outputs)
            for each in (calibration, calibration.for_pulses(FEW_PULSES))
        )
        return [(short if is_few else usual)[row] for row, is_few in enumerate(few)]

    alarms = np.array([decision.alarm for decision in Decider(classes, calibration)(outputs)])
    calibration = _fit_thresholds(alarms, truth, few, calibration, false_alarm_rate)
    calibration = _fit_confidence(decide(calibration), truth, calibration)
    decisions = decide(calibration)
    right = _right(decisions, truth)
    validation = {
        "cpis": len(outputs),
        "clean_cpis": int(truth.clean.sum()),
        "false_alarms": int((~right[truth.clean]).sum()),
        "type_accuracy": accuracy,
        "label_accuracy": float(right.mean()),
        "calibration_error": calibration_error(np.array([d.confidence for d in decisions]), right),
    }
    return calibration.replace(validation=validation).to_dict()


def calibration_error(confidence: np.ndarray, right: np.ndarray, bins: int = 15) -> float:
    """Expected calibration error, over bins of equal width."""
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidence - right)).sum() / len(confidence))


def tail_level(values: np.ndarray, rate: float) -> float:
    """The level that a fraction `rate` of values exceed, by an exponential fit to the highest.

    A plain quantile would rest on a handful of values, or on none.
    """
    tail = min(max(_MIN_TAIL, round(4 * rate * len(values))), len(values) - 1)
    highest = np.sort(values)[-tail - 1 :]
    scale = np.mean(highest[1:] - highest[0])
    return float(highest[0] + scale * math.log(tail / (rate * len(values))))


def _fit_gains(logits: np.ndarray, acceptable: np.ndarray) -> np.ndarray:
    """The weighted sum of (rows, terms, answers) logits that makes the truth most likely."""
    informative = acceptable.any(axis=1) & ~acceptable.all(axis=1)
    logits, forbidden = logits[informative], np.where(acceptable[informative], 0.0, -np.inf)
    prior = np.full(logits.shape[1], 1 / logits.shape[1])

    def loss(gains: np.ndarray) -> tuple[float, np.ndarray]:
        pooled = special.log_softmax(np.einsum("h,nhk->nk", gains, logits), axis=1)
        likelihood = special.logsumexp(pooled + forbidden, axis=1, keepdims=True)
        error = np.exp(pooled) - np.exp(pooled + forbidden - likelihood)
        # The prior keeps the gains finite on a set that has no mistakes.
        penalty = np.sum((gains - prior) ** 2)
        gradient = np.einsum("nk,nhk->h", error, logits) + 2 * (gains - prior)
        return penalty - likelihood.sum(), gradient

    if not len(logits):
        return prior
    bounds = [(1e-3, _MAX_GAIN)] * len(prior)
    return optimize.minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x


def _fit_pooling(outputs: np.ndarray, truth: Truth) -> Calibration:
    type_logits, presence_logits = split_heads(outputs)
    type_gains = _fit_gains(type_logits, truth.types)
    presence_gains = _fit_gains(presence_logits, truth.presence)
    alone = [_fit_gains(type_logits[:, [head]], truth.types)[0] for head in range(len(HEADS))]
    return Calibration(
        type_weights=(type_gains / type_gains.sum()).tolist(),
        type_temperature=float(1 / type_gains.sum()),
        presence_weights=(presence_gains / presence_gains.sum()).tolist(),
        presence_temperature=float(1 / presence_gains.sum()),
        head_temperatures=[float(1 / gain) for gain in alone],
    )


def _type_accuracy(outputs: np.ndarray, truth: Truth, calibration: Calibration) -> float:
    """Of the choice among types: the candidate or, where that is none, the highest score."""
    typed = truth.types.any(axis=1)
    count = len(truth.classes)
    ballot = Voter(count, calibration)(outputs[typed])
    choice = np.where(ballot.candidate == count, ballot.types.argmax(axis=1), ballot.candidate)
    return float(truth.types[typed][np.arange(len(choice)), choice].sum() / max(len(choice), 1))


def _fit_thresholds(
    alarms: np.ndarray, truth: Truth, few: np.ndarray, calibration: Calibration, rate: float
) -> Calibration:
    clean, short = alarms[truth.clean & ~few], alarms[truth.clean & few]
    if min(len(clean), len(short)) < MIN_CLEAN_CPIS:
        clean = short = alarms[truth.clean]
    if len(clean) < MIN_CLEAN_CPIS:
        return calibration
    label_threshold = max(tail_level(clean, rate), 0.0)
    event_threshold = tail_level(clean, rate / EVENT_RARITY)
    # Whatever the tail, nineteen in twenty labelled CPIs must be able to raise an event.
    detected = alarms[~truth.presence[:, 0] & (alarms >= label_threshold)]
    if len(detected):
        event_threshold = min(event_threshold, float(np.quantile(detected, 0.05)))
    return calibration.replace(
        label_threshold=label_threshold,
        event_threshold=max(event_threshold, label_threshold),
        few_pulses_margin=max(tail_level(short, rate) - label_threshold, 0.0),
    )


def _right(decisions: list[Decision], truth: Truth) -> np.ndarray:
    return np.array([truth.accepts(row, each.label) for row, each in enumerate(decisions)])


def _fit_confidence(
    decisions: list[Decision], truth: Truth, calibration: Calibration
) -> Calibration:
    """Platt scaling, apart for each kind of verdict."""
    right = _right(decisions, truth)
    kinds = np.array([verdict_kind(decision.label) for decision in decisions])
    beliefs = np.array([log_odds(decision.confidence) for decision in decisions])
    clean = truth.clean
    discount = CLEAN_SHARE / (1 - CLEAN_SHARE) * (~clean).sum() / max(clean.sum(), 1)
    weights = np.where(clean, min(discount, 1), 1)

    def loss(line: np.ndarray, chosen: np.ndarray) -> float:
        logits = line[0] * beliefs[chosen] + line[1]
        penalty = (line[0] - 1) ** 2 + 0.1 * line[1] ** 2
        return float(weights[chosen] @ (np.logaddexp(0, logits) - right[chosen] * logits) + penalty)

    bounds = [(0.0, _MAX_GAIN), (-_MAX_GAIN, _MAX_GAIN)]
    lines = [
        optimize.minimize(loss, [1.0, 0.0], args=(kinds == kind,), bounds=bounds).x.tolist()
        for kind in range(len(VERDICT_KINDS))
    ]
    return calibration.replace(confidence=lines)
