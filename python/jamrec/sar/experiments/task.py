"""Chips as a task for the project's training loop."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...training.loop import fit
from ...training.pool import Pool
from ...training.recipe import Recipe
from ...training.task import Task
from ..windows import WINDOW_SIDE

_SCORING_BATCH = 256


@dataclass(frozen=True)
class Bench:
    """Where an experiment runs, and for how long."""

    data: Path
    device: torch.device
    workers: int
    effort: float = 1.0  # scales every count of training steps and pairs

    def scaled(self, count: int) -> int:
        return max(round(count * self.effort), 18)

    def recipe(self, steps: int, learning_rate: float) -> Recipe:
        # A CPU learns more from many small steps, on which a GPU would idle.
        return Recipe(
            batch=256 if self.device.type == "cuda" else 64,
            steps=self.scaled(steps),
            learning_rate=learning_rate,
            validations=3,
            half_on_cpu=True,
        )


def logits_of(network: nn.Module, windows: np.ndarray) -> np.ndarray:
    """[..., rows, columns] to [..., classes]."""
    device = next(network.parameters()).device
    images = torch.from_numpy(windows.reshape(-1, 1, *windows.shape[-2:]))
    with torch.no_grad():
        logits = [network(part.to(device).float()) for part in images.split(_SCORING_BATCH)]
    return torch.cat(logits).cpu().numpy().reshape(*windows.shape[:-2], -1)


def _augment(images: Tensor) -> Tensor:
    """Flips, quarter turns and a slight change of gamma, none of which resamples.

    `images` is [row, class, side, side, part]. With two parts it is complex, and is conjugated
    in place of the gamma.
    """
    chances = torch.rand(4, len(images), 1, 1, 1, 1, device=images.device)
    images = torch.where(chances[0] < 0.5, images.flip(3), images)
    images = torch.where(chances[1] < 0.5, images.flip(2), images)
    images = torch.where(chances[2] < 0.5, images.transpose(2, 3), images).float()
    if images.shape[-1] == 1:
        return images ** (0.85 + 0.3 * chances[3])
    images[..., 1:] *= torch.where(chances[3] < 0.5, -1, 1)
    return images


class ChipTask(Task):
    """Each row of the pool holds one window of every class, in order: usually true, false."""

    def __init__(self, pool: Pool, validation: np.ndarray) -> None:
        self.pool, self.validation = pool, validation
        self.classes = validation.shape[1]

    def batch(self, size: int) -> tuple[Tensor, ...]:
        rows = self.pool.sample(size // self.classes)
        images = _augment(rows.view(len(rows), self.classes, WINDOW_SIDE, WINDOW_SIDE, -1))
        labels = torch.arange(self.classes, device=rows.device).repeat(len(rows))
        return images.reshape(len(labels), 1, WINDOW_SIDE, -1), labels

    def loss(self, network: nn.Module, *batch: Tensor) -> Tensor:
        images, labels = batch
        return F.cross_entropy(network(images).float(), labels)

    def validate(self, network: nn.Module) -> dict[str, float]:
        logits = torch.from_numpy(logits_of(network, self.validation))
        return {
            "loss": -logits.log_softmax(-1).diagonal(0, 1, 2).mean().item(),
            "accuracy": (logits.argmax(-1) == torch.arange(self.classes)).float().mean().item(),
        }


def pool_of(rows: np.ndarray, device: torch.device) -> Pool:
    pool = Pool(len(rows), rows[0].size, device)
    pool.add(rows.reshape(len(rows), -1))
    return pool


def trained(
    build: Callable[[], nn.Module], task: ChipTask, recipe: Recipe, device: torch.device
) -> nn.Module:
    torch.manual_seed(recipe.seed)
    network = build().to(memory_format=torch.channels_last)
    fit(network, task, recipe, device)
    return network
