"""Spreads jobs over processes."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import active_children
from typing import TypeVar

from tqdm import tqdm

from ..processes import follow_parent, worker_context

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
    others = active_children()
    with ProcessPoolExecutor(workers, worker_context(), follow_parent) as pool:
        try:
            futures = [pool.submit(function, job) for job in jobs]
            return [future.result() for future in tqdm(futures, **bar)]
        except BaseException:  # or the pool would finish its jobs, and one may be hours of samples
            for worker in set(active_children()).difference(others):
                worker.terminate()
            raise
