"""Jamming recognition, as the training loop sees it."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from .. import views
from .augment import augmented
from .loss import head_logits, losses
from .pool import Pool
from .rows import RowFormat
from .stepper import half_precision
from .task import Task

_WEAKEST_JNR_DB = -20


def predict(
    network: nn.Module, format: RowFormat, packed: Tensor, batch: int, fast: bool = False
) -> Tensor:
    """`fast` allows the half precision of training."""
    precision = half_precision(packed.device) if fast else contextlib.nullcontext()
    with torch.no_grad(), precision:
        # The last batch is filled up, because cuDNN tunes itself anew for every shape.
        indices = torch.arange(len(packed) + -len(packed) % batch, device=packed.device)
        parts = (indices % len(packed)).split(batch)
        return torch.cat([network(format.inputs(packed[part])) for part in parts])[: len(packed)]


class JammingTask(Task):
    def __init__(
        self,
        format: RowFormat,
        pool: Pool,
        validation: Mapping[str, Tensor],
        batch: int,
        mining: bool = True,
        augment: float = 0.0,
    ) -> None:
        self.format, self.pool, self._validation = format, pool, validation
        self._batch, self._mining, self._augment = batch, mining, augment
        self._last_losses = torch.zeros(batch, device=pool.rows.device)
        self._reviewed = True

    def batch(self, size: int) -> tuple[Tensor, ...]:
        self._review()
        self._reviewed = False
        return (self.pool.sample(size),)

    def loss(self, network: nn.Module, *batch: Tensor) -> Tensor:
        truth = self.format.fields(batch[0])
        inputs = self.format.inputs(truth.packed)
        if self._augment:
            inputs = augmented(inputs, views.layout(self.format.views), self._augment)
        whole, fused = losses(network(inputs), truth)
        self._last_losses.copy_(fused.detach())
        return whole.mean()

    def validate(self, network: nn.Module) -> dict[str, float]:
        """The fused head's loss; by set, its percentage of right types and of right presence."""
        scores: dict[str, float] = {}
        fused_losses = []
        for name, rows in self._validation.items():
            if not len(rows):
                continue
            truth = self.format.fields(rows)
            outputs = predict(network, self.format, truth.packed, self._batch, fast=True)
            fused_losses.append(losses(outputs, truth)[1])
            types, presence = head_logits(outputs)
            typed = truth.types.amax(dim=1) > 0
            right = _is_right(types, truth.types)
            if typed.float().mean() > 0.5:
                scores[name] = 100 * right[typed].mean().item()
            else:
                scores[name] = 100 * _is_right(presence, truth.presence).mean().item()
            weakest = typed & (truth.jnr_db == _WEAKEST_JNR_DB)
            if name == "raj" and weakest.any():
                scores[f"raj@{_WEAKEST_JNR_DB}dB"] = 100 * right[weakest].mean().item()
        loss = torch.cat(fused_losses).mean().item()
        return {"loss": loss, **scores, "examples": self.pool.added}

    def state(self) -> dict[str, Tensor]:
        self._review()
        filled = len(self.pool)
        return {"weights": self.pool.weights[:filled], "visits": self.pool.visits[:filled]}

    def restore(self, state: dict[str, Tensor]) -> None:
        filled = len(self.pool)
        # A different number of processes, or of failed examples, gives a pool of another size.
        if len(state["weights"]) == filled:
            self.pool.weights[:filled].copy_(state["weights"])
            self.pool.visits[:filled].copy_(state["visits"])

    def _review(self) -> None:
        if self._mining and not self._reviewed:
            self.pool.review(self._last_losses)
        self._reviewed = True


def _is_right(logits: Tensor, acceptable: Tensor) -> Tensor:
    return acceptable.gather(1, logits[:, -1].argmax(dim=1, keepdim=True))[:, 0].float()
