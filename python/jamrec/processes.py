"""How the processes that simulate and score CPIs start and end."""

import multiprocessing
import os
import signal
import threading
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


def follow_parent() -> None:
    """In a worker: leaves Ctrl-C to the parent, and ends as soon as that does."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def end_with_it() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()
