"""The verdict that one CPI supports by itself, before any background or history."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from ..labels import NOISE_TYPES, NONE, PULL_OFF_TYPES, UNKNOWN
from .settings import VERDICT_KINDS, Calibration
from .vote import Voter

# Below this share of the type probability we do not put a name to jamming.
MIN_TYPE_PROBABILITY = 0.4
_SCORE_DIGITS = 6


@dataclasses.dataclass(slots=True)
class Decision:
    scores: list[float]  # the types, then none
    votes: list[str]
    candidate: str
    label: str
    confidence: float
    alarm: float  # log-odds of jamming other than pull-off, or of unknown interference
    firm: bool  # sure enough to count towards an event
    jnr_db: float

    @property
    def suspected(self) -> str:
        """The label or, where that is `none`, the candidate."""
        return self.candidate if self.label == NONE else self.label


def verdict_kind(label: str) -> int:
    """Which of `VERDICT_KINDS` a label is."""
    return VERDICT_KINDS.index(label if label in (NONE, UNKNOWN) else "typed")


def significant(values: np.ndarray) -> np.ndarray:
    """Rounds positive values to significant digits, so that tiny scores keep their order."""
    scale = 10.0 ** np.ceil(_SCORE_DIGITS - 1 - np.log10(values))
    return np.rint(values * scale) / scale


class Decider:
    """Applies a calibration to a classifier's outputs."""

    def __init__(self, classes: Sequence[str], calibration: Calibration) -> None:
        self._calibration = calibration
        self._voter = Voter(len(classes), calibration)
        self._names = [*classes, NONE]
        pull_off, noise = np.isin(classes, PULL_OFF_TYPES), np.isin(classes, NOISE_TYPES)
        self._families = np.c_[pull_off, ~pull_off, noise].astype(float)

    def __call__(self, outputs: np.ndarray) -> list[Decision]:
        ballot = self._voter(outputs)
        presence = ballot.presence
        # Summed, because 1 - P(none) rounds to zero where none is certain.
        present = presence[:, 1:2] + presence[:, 2:]
        scores = significant(np.concatenate((present * ballot.types, presence[:, :1]), axis=1))
        return list(
            map(
                self._decide,
                scores.tolist(),
                ballot.votes.tolist(),
                ballot.candidate.tolist(),
                presence.tolist(),
                (ballot.types @ self._families).tolist(),
                outputs[:, -1].tolist(),
            )
        )

    def _decide(
        self,
        scores: list[float],
        votes: list[int],
        choice: int,
        presence: list[float],
        families: list[float],
        jnr_db: float,
    ) -> Decision:
        calibration, names = self._calibration, self._names
        none, jamming, unknown = presence
        pull_off, other, noise = families
        # In one CPI a pull-off is two targets, so it counts on the quiet side.
        quiet, loud = none + jamming * pull_off, unknown + jamming * other
        alarm = math.log(loud / quiet)
        candidate = names[choice]
        if alarm < calibration.label_threshold:
            label, belief = NONE, quiet
        else:
            if candidate == NONE:  # the majority overruled the pooled presence
                choice = scores.index(max(scores[:-1]))
            label, share = names[choice], scores[choice] / (jamming + unknown)
            # Noise of doubtful type is still noise, whereas doubt between families is unknown.
            support = noise if label in NOISE_TYPES and noise > 0.9 else share
            belief = jamming * share
            if unknown > jamming or support < MIN_TYPE_PROBABILITY or label in PULL_OFF_TYPES:
                label, belief = UNKNOWN, unknown
        slope, intercept = calibration.confidence[verdict_kind(label)]
        return Decision(
            scores,
            [names[vote] for vote in votes],
            candidate,
            label,
            1 / (1 + math.exp(-slope * log_odds(belief) - intercept)),
            alarm,
            label != NONE and alarm >= calibration.event_threshold,
            jnr_db,
        )


def log_odds(probability: float) -> float:
    """Finite even at 0 and 1."""
    return math.log((probability + 1e-7) / (abs(1 - probability) + 1e-7))
