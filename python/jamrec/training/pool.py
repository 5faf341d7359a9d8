"""Training examples held on the device, and the choice of which to train on next."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

_EASY_WEIGHT = 0.3
# The weight stops rising at a low loss. Were mistakes drawn more often than near misses, the
# network would learn the wrong odds wherever two classes truly overlap.
_HARD_LOSS = 0.2
# Favours rows seen less often, or the first rows of a growing pool would be learnt by heart.
_VISITS_TO_HALVE = 3.0


class Pool:
    """Half-precision rows. Once it is full, new rows replace the oldest."""

    def __init__(self, capacity: int, width: int, device: torch.device) -> None:
        self.rows = torch.empty((capacity, width), dtype=torch.float16, device=device)
        self.weights = torch.ones(capacity, device=device)
        self.visits = torch.zeros(capacity, device=device)
        self.added = 0
        self._chosen = torch.zeros(0, dtype=torch.int64, device=device)

    def __len__(self) -> int:
        return min(self.added, len(self.rows))

    def add(self, rows: np.ndarray) -> None:
        while len(rows):
            start = self.added % len(self.rows)
            count = min(len(rows), len(self.rows) - start)
            place = slice(start, start + count)
            self.rows[place].copy_(torch.from_numpy(rows[:count]))
            self.weights[place].fill_(1)
            self.visits[place].zero_()
            self.added += count
            rows = rows[count:]

    def sample(self, count: int) -> Tensor:
        filled = len(self)
        chances = self.weights[:filled] / (self.visits[:filled] + _VISITS_TO_HALVE)
        edges = chances.cumsum(0, dtype=torch.float64)
        # One draw from each equal part of the total: rarely the same row twice in a batch.
        parts = torch.arange(count, dtype=torch.float64, device=edges.device)
        draws = (parts + torch.rand_like(parts)) * (edges[-1] / count)
        self._chosen = torch.searchsorted(edges, draws).clamp_(max=filled - 1)
        self.visits[self._chosen] += 1
        return self.rows.index_select(0, self._chosen)

    def review(self, losses: Tensor) -> None:
        """Takes the losses of the last sample, so that its hard rows come back sooner."""
        hardness = (losses / _HARD_LOSS).clamp(0, 1)
        self.weights[self._chosen] = _EASY_WEIGHT + (1 - _EASY_WEIGHT) * hardness
