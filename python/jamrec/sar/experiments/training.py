"""Training the screening models, on fresh pairs for as long as the workers can make them."""

import numpy as np
import torch
from torch import Tensor, nn

from ...errors import InputError
from ...model.export import pack, restore
from ...model.file import ModelFile
from ...training.loop import fit
from ...training.pool import Pool
from ...training.recipe import Recipe
from ...training.stream import Order, RowStream
from ..chips.corpus import load_sources
from ..chips.pairs import field_pair
from ..networks.coherence import CoherenceNet
from ..networks.sharpness import SharpnessNet
from ..screener import FALSE_LOG_ODDS, MODEL_KIND
from ..windows import WINDOW_VERSION
from .sets import TRAINING_MIX, CoherentSet, PairSet
from .task import Bench, ChipTask, logits_of

_POOL_VALUES = {"cpu": 2**29, "cuda": 3 * 2**30}  # two bytes each
_VALIDATION_PAIRS = 900
_FIRST_PAIRS = 2000
# The phase model never meets a measured target, and its false alarms add to the amplitude model's.
_PHASE_FALSE_ALARMS = 0.01
_SPLITS = "train", "validation"


class _GrowingTask(ChipTask):
    def __init__(self, pool: Pool, validation: np.ndarray, stream: RowStream) -> None:
        super().__init__(pool, validation)
        self._stream = stream

    def batch(self, size: int) -> tuple[Tensor, ...]:
        for rows in self._stream.ready():
            self.pool.add(rows)
        return super().batch(size)


def _train(
    bench: Bench,
    recipe: Recipe,
    build: type[nn.Module],
    sets: list[PairSet] | list[CoherentSet],
    reads: str,
    measured_chips: dict[str, int],
    start: ModelFile | None,
) -> ModelFile:
    train, check = sets
    checks = bench.scaled(_VALIDATION_PAIRS)
    orders = [Order(check.row, range(checks)), Order(train.row, range(2**40))]
    torch.manual_seed(recipe.seed)
    network = build().to(memory_format=torch.channels_last)
    if start:
        if start.description["network"] != build.__name__:
            raise InputError(f"--init is not a model that reads {reads}: add or drop --phase")
        restore(network, start)
    pool = Pool(_POOL_VALUES[bench.device.type] // train.width, train.width, bench.device)
    with RowStream(orders, train.width, bench.workers) as stream:
        validation = stream.take(checks).reshape(checks, *check.shape[1:])
        pool.add(stream.take(bench.scaled(_FIRST_PAIRS)))
        outcome = fit(network, _GrowingTask(pool, validation, stream), recipe, bench.device)
    threshold = FALSE_LOG_ODDS
    if reads == "phase":
        log_odds = np.diff(logits_of(network, validation[:, 0]))
        threshold = max(threshold, float(np.quantile(log_odds, 1 - _PHASE_FALSE_ALARMS)))
    description = {
        "kind": MODEL_KIND,
        "network": build.__name__,
        "reads": reads,
        "false_log_odds": threshold,
        "classes": ["true", "false"],
        "window_version": WINDOW_VERSION,
        "training": {
            "recipe": recipe.settings(),
            "steps": outcome.steps,
            "pairs": pool.added,
            "measured_chips": measured_chips,
            "validation": outcome.scores,
            "earlier": start and start.description["training"],
        },
    }
    return pack(network, torch.zeros(1, 1, *train.shape[2:]), description)


def train_amplitude_model(
    bench: Bench, recipe: Recipe, without: list[str], start: ModelFile | None = None
) -> ModelFile:
    sensors = tuple(sensor for sensor in TRAINING_MIX if sensor not in without)
    chips = {
        sensor: len(load_sources(bench.data, sensor, "train"))
        for sensor in sensors
        if sensor != "synthetic"
    }
    sets = [PairSet(bench.data, field_pair, sensors, split, seed=recipe.seed) for split in _SPLITS]
    return _train(bench, recipe, SharpnessNet, sets, "amplitude", chips, start)


def train_phase_model(bench: Bench, recipe: Recipe, start: ModelFile | None = None) -> ModelFile:
    sets = [CoherentSet(split, recipe.seed) for split in _SPLITS]
    return _train(bench, recipe, CoherenceNet, sets, "phase", {}, start)
