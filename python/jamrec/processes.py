"""How the processes that simulate and score CPIs are started."""

import multiprocessing
import os
from multiprocessing.context import SpawnContext

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # By default glibc hands back every CPI-sized array, and faults it in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(2**28),
    "MALLOC_TRIM_THRESHOLD_": str(2**29),
}


def worker_context() -> SpawnContext:
    """Spawns, because a fork would copy the locks of threads and any CUDA context."""
    os.environ.update(_ENVIRONMENT)
    return multiprocessing.get_context("spawn")
