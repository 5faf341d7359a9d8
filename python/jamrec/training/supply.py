"""Keeps a device's pool supplied with a plan's examples."""

from __future__ import annotations

import dataclasses
import os
import time
from collections.abc import Iterable
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import numpy as np
import torch

from .. import __version__, views
from ..errors import InputError
from . import progress, team
from .plan import Plan
from .pool import Pool
from .rows import RowFormat, RowMaker, Source, usable
from .sources import fingerprint
from .stream import Order, RowStream

_ENDLESS = 2**40
_GPU_MEMORY_SHARE = 0.7
_CPU_POOL_BYTES = 2 * 2**30
_BATCHES_BEFORE_START = 8
_MAX_WAIT_SECONDS = 15.0
_MAX_RESTARTS = 10
# Past all that the workers had in hand, and so past whatever crashed one.
_SKIP_AFTER_CRASH = 1_000_000


@dataclasses.dataclass(frozen=True)
class Resources:
    """These change how fast a run goes, and not what it is."""

    workers: int
    pool_bytes: int | None = None
    cache: Path | None = None

    def order(self, source: Source, format: RowFormat, indices: range) -> Order:
        make = RowMaker(source, format)
        if self.cache is None:
            return Order(make, indices)
        layout = views.layout(format.views)
        key = fingerprint((__version__, layout.version, format.width, make))
        return Order(make, indices, self.cache / key)


def fill(pool: Pool, stream: RowStream, count: int, title: str) -> None:
    with progress.bar(title, count) as bar:
        for block in stream.blocks(count):
            pool.add(usable(block))
            bar.update(len(block))


class Supply:
    """Makes the validation sets, then the training examples: all at once, or as training goes."""

    def __init__(
        self, plan: Plan, resources: Resources, device: torch.device, made: int, skipped: int = 0
    ) -> None:
        """`made` counts what earlier slices of an endless run have drawn or `skipped`."""
        self._plan, self._resources = plan, resources
        self.made = 0 if plan.examples else made
        self.skipped = skipped
        self._restarts = 0
        self.pool = Pool(self._capacity(device), plan.format.width, device)
        self.validation: dict[str, torch.Tensor] = {}
        self._stream = self._open(
            resources.order(source, plan.format, range(count))
            for source, count in plan.validation.values()
        )

    def start(self) -> None:
        """Waits until there is enough to train on."""
        plan = self._plan
        for name, (_, count) in plan.validation.items():
            held = Pool(count, plan.format.width, self.pool.rows.device)
            fill(held, self._stream, count, f"making validation examples ({name})")
            self.validation[name] = held.rows[: len(held)]
        if plan.examples:
            fill(self.pool, self._stream, len(self._indices()), "making training examples")
            self.made = plan.examples
            self.close()
            return
        deadline = time.monotonic() + _MAX_WAIT_SECONDS
        for block in self._stream.blocks(_BATCHES_BEFORE_START * plan.recipe.batch):
            self._add(block)
            if len(self.pool) and time.monotonic() > deadline:
                break

    def top_up(self, least: int) -> None:
        """Takes whatever the workers have finished, and waits only for `least` examples in all."""
        try:
            for block in self._stream.blocks(least - self.pool.added):
                self._add(block)
            for block in self._stream.ready():
                self._add(block)
        except BrokenProcessPool:
            self._restarts += 1
            if self._restarts > _MAX_RESTARTS:
                raise
            progress.say(f"a worker died soon after example {self.made}: starting new ones")
            self.close()
            self.made += _SKIP_AFTER_CRASH
            self.skipped += _SKIP_AFTER_CRASH
            self._stream = self._open([])

    def close(self) -> None:
        self._stream.close()

    def _add(self, block: np.ndarray) -> None:
        self.pool.add(usable(block))
        self.made += len(block) * team.size()

    def _indices(self) -> range:
        return range(self.made + team.rank(), self._plan.examples or _ENDLESS, team.size())

    def _open(self, before: Iterable[Order]) -> RowStream:
        plan = self._plan
        training = self._resources.order(plan.training, plan.format, self._indices())
        return RowStream([*before, training], plan.format.width, self._resources.workers)

    def _usual_budget(self, device: torch.device) -> int:
        if device.type == "cuda":
            return int(_GPU_MEMORY_SHARE * torch.cuda.mem_get_info(device)[0])
        if self._plan.examples:  # which take no more than they need
            return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // (2 * team.size())
        return _CPU_POOL_BYTES

    def _capacity(self, device: torch.device) -> int:
        budget = self._resources.pool_bytes or self._usual_budget(device)
        row_bytes = 2 * self._plan.format.width
        if not self._plan.examples:
            return max(budget // row_bytes, 1)
        wanted = len(self._indices())
        if wanted * row_bytes > budget:
            raise InputError(
                f"{wanted} examples need {wanted * row_bytes / 1e9:.1f} GB and the pool has "
                f"{budget / 1e9:.1f} GB: lower --examples or raise --pool-gb"
            )
        return wanted
