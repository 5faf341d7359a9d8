"""Spreads jobs over processes."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from tqdm import tqdm

from ..processes import worker_context

Job = TypeVar("Job")
Result = TypeVar("Result")


def parallel_map(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> list[Result]:
    """The results in order, with a progress bar on a terminal. One worker means this process."""
    workers = min(workers, len(jobs))
    bar = {"total": len(jobs), "disable": None, "leave": False, "delay": 1}
    if workers <= 1:
        return list(tqdm(map(function, jobs), **bar))
    pool = ProcessPoolExecutor(workers, worker_context())
    try:
        return list(tqdm(pool.map(function, jobs), **bar))
    finally:
        pool.shutdown(cancel_futures=True)
