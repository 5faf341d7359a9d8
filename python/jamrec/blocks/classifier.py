"""Runs the network on batches of views."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .. import views
from ..model.classifier import Classifier
from ..session import ModelChoice, load_classifier
from .base import Buffers, GuardedBlock

# One page for each CPI whatever the model's classes, so that nobody has to type a vector length.
SCORES = (np.float32, 1024)
_LARGEST_BATCH = 64


class Scorer:
    """Takes whatever views are waiting as one batch: never late when idle, efficient when busy."""

    def __init__(self, loaded: Classifier) -> None:
        self._classifier = loaded
        self._most = min(2 * loaded.batch, _LARGEST_BATCH)
        self._helper = ThreadPoolExecutor(1)
        loaded.warm()

    def __call__(self, waiting: np.ndarray) -> np.ndarray:
        """Scores for the first of them. A backlog gets a second core."""
        if len(waiting) <= self._most // 2 or self._classifier.device != "cpu":
            return self._classifier(waiting[: self._most])
        first, second = np.array_split(waiting[: self._most], 2)
        helped = self._helper.submit(self._classifier, second)
        return np.concatenate([self._classifier(first), helped.result()])


class classifier(GuardedBlock):
    """Views in, scores out."""

    def __init__(self, model: ModelChoice = None, device: str = "auto") -> None:
        loaded = load_classifier(model, device)
        item = (np.float32, views.layout(loaded.description["views"]).size)
        super().__init__("classifier", [item], [SCORES])
        self.offer_room_for(_LARGEST_BATCH, 4 * _LARGEST_BATCH)
        self._score = Scorer(loaded)

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        scores = self._score(inputs[0])
        count, width = scores.shape
        outputs[0][:count, :width] = scores
        self.consume(0, count)
        return count
