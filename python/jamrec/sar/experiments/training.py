"""Training the screening model, on fresh pairs for as long as the workers can make them."""

import numpy as np
import torch
from torch import Tensor

from ...model.export import pack
from ...model.file import ModelFile
from ...training.loop import fit
from ...training.pool import Pool
from ...training.recipe import Recipe
from ...training.stream import Order, RowStream
from ..chips.corpus import load_sources
from ..chips.pairs import training_pair
from ..networks.sharpness import SharpnessNet
from ..screener import MODEL_KIND
from ..windows import WINDOW_SIDE, WINDOW_VERSION
from .sets import TRAINING_MIX, PairSet
from .task import Bench, ChipTask

_POOL_PAIRS = {"cpu": 60_000, "cuda": 400_000}  # 16 kB each
_VALIDATION_PAIRS = 900
_FIRST_PAIRS = 2000


class _GrowingTask(ChipTask):
    def __init__(self, pool: Pool, validation: np.ndarray, stream: RowStream) -> None:
        super().__init__(pool, validation)
        self._stream = stream

    def batch(self, size: int) -> tuple[Tensor, ...]:
        for rows in self._stream.ready():
            self.pool.add(rows)
        return super().batch(size)


def train_screener(bench: Bench, recipe: Recipe, without: list[str]) -> ModelFile:
    sensors = tuple(sensor for sensor in TRAINING_MIX if sensor not in without)
    chips = {
        sensor: len(load_sources(bench.data, sensor, "train"))
        for sensor in sensors
        if sensor != "synthetic"
    }
    train, check = (
        PairSet(bench.data, training_pair, sensors, split, seed=recipe.seed)
        for split in ("train", "validation")
    )
    checks = bench.scaled(_VALIDATION_PAIRS)
    orders = [Order(check.row, range(checks)), Order(train.row, range(2**40))]
    torch.manual_seed(recipe.seed)
    network = SharpnessNet().to(memory_format=torch.channels_last)
    pool = Pool(_POOL_PAIRS[bench.device.type], train.width, bench.device)
    with RowStream(orders, train.width, bench.workers) as stream:
        validation = stream.take(checks).reshape(checks, *check.shape[1:])
        pool.add(stream.take(bench.scaled(_FIRST_PAIRS)))
        outcome = fit(network, _GrowingTask(pool, validation, stream), recipe, bench.device)
    description = {
        "kind": MODEL_KIND,
        "network": SharpnessNet.__name__,
        "classes": ["true", "false"],
        "window_version": WINDOW_VERSION,
        "training": {
            "recipe": recipe.settings(),
            "steps": outcome.steps,
            "pairs": pool.added,
            "measured_chips": chips,
            "validation": outcome.scores,
        },
    }
    return pack(network, torch.zeros(1, 1, WINDOW_SIDE, WINDOW_SIDE), description)
