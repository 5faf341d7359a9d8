"""Worker processes that make rows of numbers and hand them over in shared memory."""

from __future__ import annotations

import collections
import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..files import atomic_write
from ..processes import follow_parent, worker_context

_BLOCK_BYTES = 2**21
_MAX_BLOCK_ROWS = 64
# Several seconds of work, so that no worker idles while the trainer validates or saves.
_BLOCKS_PER_WORKER = 24
_shared: dict[str, np.ndarray] = {}


class Order(NamedTuple):
    """Rows `make(index)`; `make` must pickle. `cache` is a folder for this `make` alone."""

    make: Callable[[int], np.ndarray]
    indices: range
    cache: Path | None = None


class RowStream:
    """The orders' rows in half precision, in order however many workers make them."""

    def __init__(self, orders: Iterable[Order], width: int, workers: int) -> None:
        rows = min(max(_BLOCK_BYTES // (2 * width), 1), _MAX_BLOCK_ROWS)
        shape = (workers * _BLOCKS_PER_WORKER, rows, width)
        context = worker_context()
        memory = context.RawArray("H", int(np.prod(shape)))
        self._slots = _as_slots(memory, shape)
        self._executor = ProcessPoolExecutor(workers, context, _start_worker, (memory, shape))
        self._blocks = (
            order._replace(indices=order.indices[start : start + rows])
            for order in orders
            for start in range(0, len(order.indices), rows)
        )
        self._pending: collections.deque[tuple[int, Future[int]]] = collections.deque()
        self._left_over = self._slots[0, :0]
        for slot in range(len(self._slots)):
            self._submit(slot)

    def __enter__(self) -> RowStream:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def blocks(self, count: int) -> Iterator[np.ndarray]:
        """Waits for the next `count` rows. A block is valid until the next is asked for."""
        while count > 0 and (self._pending or len(self._left_over)):
            for block in self._next(count):
                count -= len(block)
                yield block

    def take(self, count: int) -> np.ndarray:
        return np.concatenate([self._slots[0, :0], *map(np.copy, self.blocks(count))])

    def ready(self) -> Iterator[np.ndarray]:
        """Like `blocks`, but only what is already made."""
        for _ in self._slots:
            if not (self._pending and self._pending[0][1].done()):
                return
            yield from self._next(self._slots.shape[1])

    def _next(self, most: int) -> Iterator[np.ndarray]:
        if len(self._left_over):
            block, self._left_over = self._left_over[:most], self._left_over[most:]
            yield block
            return
        slot, future = self._pending.popleft()
        block = self._slots[slot, : future.result()]
        self._left_over = block[most:].copy()
        yield block[:most]
        self._submit(slot)

    def _submit(self, slot: int) -> None:
        if (order := next(self._blocks, None)) is not None:
            self._pending.append((slot, self._executor.submit(_fill, slot, order)))


def _as_slots(memory: Any, shape: tuple[int, ...]) -> np.ndarray:
    return np.frombuffer(memory, np.float16).reshape(shape)


def _start_worker(memory: Any, shape: tuple[int, ...]) -> None:
    _shared["slots"] = _as_slots(memory, shape)
    follow_parent()
    os.nice(2)  # the trainer feeds the GPU, and must never wait for a core


def _fill(slot: int, order: Order) -> int:
    make, indices, cache = order
    rows = _shared["slots"][slot, : len(indices)]
    path = cache and cache / f"{indices.start}-{indices.stop}-{indices.step}.npy"
    if path:
        with contextlib.suppress(FileNotFoundError, EOFError, ValueError):  # so it is made again
            rows[:] = np.load(path)
            return len(rows)
    for row, index in zip(rows, indices, strict=True):
        row[:] = make(index)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            np.save(file, rows)
    return len(rows)
