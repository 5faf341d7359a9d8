"""The training loop: any network, any `Task`."""

from __future__ import annotations

import copy
import dataclasses
import math
import time
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import InputError
from . import checkpoint as checkpoints
from . import progress, team
from .recipe import Recipe
from .stepper import Stepper
from .task import Task

# The averaged weights span about this fraction of the steps so far, however long the run.
_AVERAGED_FRACTION = 0.03
_CHECKPOINT_SECONDS = 30.0


@dataclasses.dataclass
class Outcome:
    steps: int = 0
    seconds: float = 0.0
    best_step: int = 0  # 0 if the weights that training began with validate best
    scores: dict[str, float] = dataclasses.field(default_factory=dict)  # of the best weights
    finished: bool = False  # or else only the slice of time has ended


def fit(
    network: nn.Module,
    task: Task,
    recipe: Recipe,
    device: torch.device,
    checkpoint: Path | None = None,
    identity: dict[str, Any] | None = None,
) -> Outcome:
    """Trains, and leaves in `network` the averaged weights that validated best.

    It goes on from `checkpoint` if that file exists and has the same recipe and `identity`.
    """
    run = _Run(network.to(device), task, recipe, device, checkpoint, identity or {})
    run.train()
    network.load_state_dict(run.best)
    network.eval()
    return run.outcome


class _Run:
    def __init__(
        self,
        network: nn.Module,
        task: Task,
        recipe: Recipe,
        device: torch.device,
        path: Path | None,
        identity: dict[str, Any],
    ) -> None:
        self.network, self.task, self.recipe, self.device = network, task, recipe, device
        self.path, self.identity = path, {**identity, **recipe.settings()}
        network.train()
        for module in network.modules():
            if recipe.frozen_norms and isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
                module.eval()
        self.stepper = Stepper(network, task, recipe, device)
        self.average = copy.deepcopy(network).eval().requires_grad_(False)
        self.live_tensors, self.average_tensors = _floats(network), _floats(self.average)
        self.best = copy.deepcopy(self.average.state_dict())
        self.outcome = Outcome()
        if path is not None and path.exists():
            self._resume(path)
        else:
            self._validate({})

    def train(self) -> None:
        outcome, recipe = self.outcome, self.recipe
        earlier_seconds = saved_at = outcome.seconds
        started = time.monotonic()
        done = recipe.progress(outcome.steps, outcome.seconds)
        loss_sum, summed = torch.zeros((), device=self.device), 0
        with progress.bar("training", 1.0, done) as bar:
            while done < 1 and outcome.seconds - earlier_seconds < 60 * recipe.slice_minutes:
                loss_sum += self._step(recipe.rate_at(done, outcome.steps))
                summed += 1
                outcome.seconds = earlier_seconds + team.agreed(
                    time.monotonic() - started, self.device
                )
                before, done = done, recipe.progress(outcome.steps, outcome.seconds)
                bar.update(done - before)
                if int(done * recipe.validations) > int(before * recipe.validations):
                    self._validate({"training-loss": loss_sum.item() / summed})
                    loss_sum, summed = torch.zeros_like(loss_sum), 0
                if outcome.seconds - saved_at > _CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = outcome.seconds
        outcome.finished = done >= 1
        self._save()

    def _step(self, learning_rate: float) -> Tensor:
        # A seed for each step makes a resumed run equal to an unbroken one. PyTorch's CPU
        # generator reads only the low 32 bits, so the parts are hashed and not just stacked.
        torch.manual_seed(hash((self.recipe.seed, self.outcome.steps, team.rank())) % 2**32)
        loss = self.stepper(self.task.batch(self.recipe.batch), learning_rate)
        self.outcome.steps += 1
        weight = min(1 / (_AVERAGED_FRACTION * self.outcome.steps), 1.0)
        torch._foreach_lerp_(self.average_tensors, self.live_tensors, weight)
        return loss

    def _validate(self, extra: dict[str, float]) -> None:
        outcome = self.outcome
        with torch.no_grad():
            scores = self.task.validate(self.average)
        done = self.recipe.progress(outcome.steps, outcome.seconds)
        progress.report(done, outcome.steps, outcome.seconds, {**extra, **scores})
        if not math.isfinite(scores["loss"]):
            raise InputError("training has diverged: start anew with a lower learning rate")
        eligible = outcome.steps > 0 or self.recipe.may_keep_start
        if eligible and scores["loss"] < outcome.scores.get("loss", math.inf):
            outcome.scores, outcome.best_step = scores, outcome.steps
            self.best = copy.deepcopy(self.average.state_dict())

    def _save(self) -> None:
        if self.path is None or team.rank() != 0:
            return
        parts = {
            "network": self.network.state_dict(),
            "average": self.average.state_dict(),
            "best": self.best,
            "optimizer": self.stepper.state(),
            "task": self.task.state(),
        }
        position = dataclasses.asdict(self.outcome)
        checkpoints.save(self.path, checkpoints.Checkpoint(self.identity, position, parts))

    def _resume(self, path: Path) -> None:
        _, position, parts = checkpoints.load(path, self.identity)
        self.outcome, self.best = Outcome(**position), parts["best"]
        self.network.load_state_dict(parts["network"])
        self.average.load_state_dict(parts["average"])
        self.stepper.restore(parts.get("optimizer", {}))
        self.task.restore(parts.get("task", {}))
        progress.say(f"resuming from {path} at step {self.outcome.steps}")


def _floats(network: nn.Module) -> list[Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]
