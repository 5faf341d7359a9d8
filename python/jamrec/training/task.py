"""What the training loop needs to know about a problem."""

from __future__ import annotations

import abc

from torch import Tensor, nn


class Task(abc.ABC):
    @abc.abstractmethod
    def batch(self, size: int) -> tuple[Tensor, ...]:
        """Tensors on the training device, of the same shapes every time.

        PyTorch's generator is seeded for each step, so drawing from it is reproducible.
        """

    @abc.abstractmethod
    def loss(self, network: nn.Module, *batch: Tensor) -> Tensor:
        """A scalar. It is recorded in a CUDA graph, so it must not read values back."""

    @abc.abstractmethod
    def validate(self, network: nn.Module) -> dict[str, float]:
        """Scores to report. The weights with the lowest "loss" are kept."""

    def state(self) -> dict[str, Tensor]:
        """What a checkpoint must hold for `restore` to go on from here."""
        return {}

    def restore(self, state: dict[str, Tensor]) -> None:
        """Takes what `state` gave."""
        if state:
            raise NotImplementedError("a task that has a state must restore it")
