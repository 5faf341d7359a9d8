"""Runs the network on batches of views."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .. import views
from ..session import ModelChoice, load_classifier
from .base import Buffers, GuardedBlock

# One page for each CPI whatever the model's classes, so that nobody has to type a vector length.
SCORES = (np.float32, 1024)
_LARGEST_BATCH = 64


class classifier(GuardedBlock):
    """Takes whatever views are waiting as one batch: never late when idle, efficient when busy."""

    def __init__(self, model: ModelChoice = None, device: str = "auto") -> None:
        loaded = load_classifier(model, device)
        item = (np.float32, views.layout(loaded.description["views"]).size)
        super().__init__("classifier", [item], [SCORES])
        self.offer_room_for(_LARGEST_BATCH, 4 * _LARGEST_BATCH)
        self._classifier = loaded
        self._helper = ThreadPoolExecutor(1)
        loaded.warm()

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        scores = self._classify(inputs[0][:_LARGEST_BATCH])
        count, width = scores.shape
        outputs[0][:count, :width] = scores
        self.consume(0, count)
        return count

    def _classify(self, items: np.ndarray) -> np.ndarray:
        """A full batch means that the network sets the pace, so it gets a second core."""
        if len(items) < _LARGEST_BATCH or self._classifier.device != "cpu":
            return self._classifier(items)
        half = len(items) // 2
        second = self._helper.submit(self._classifier, items[half:])
        return np.concatenate([self._classifier(items[:half]), second.result()])
