"""Spreads jobs over processes."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Every CPI is a large array, and fresh pages from the kernel cost more than filling them.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}


def parallel_map(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> list[Result]:
    """The results in order, with a progress bar on a terminal. One worker means this process."""
    workers = min(workers, len(jobs))
    bar = {"total": len(jobs), "disable": None, "leave": False, "delay": 1}
    if workers <= 1:
        return list(tqdm(map(function, jobs), **bar))
    for name, value in _WORKER_ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # Spawned, because a fork would copy the locks of ONNX Runtime's and PyTorch's threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        return list(tqdm(pool.map(function, jobs), **bar))
    finally:
        pool.shutdown(cancel_futures=True)
