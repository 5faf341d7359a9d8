"""Worker processes on this machine."""

import multiprocessing
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

from ..processes import follow_parent
from .job import Outcome, Settings, failed, replay_file


class LocalWorkers:
    """Each process has a pipe of its own: in a shared pool, one crash would fail every file."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count)
        self._workers = [_Worker() for _ in range(count)]
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, path: Path, settings: Settings) -> Callable[[], Outcome]:
        """Queues a recording, and returns the call that waits for its outcome."""
        return self._threads.submit(self._replay, path, settings).result

    def close(self) -> None:
        """Abandons whatever is still running."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    def _replay(self, path: Path, settings: Settings) -> Outcome:
        worker = self._idle.get()
        try:
            return worker.replay(path, settings)
        finally:
            self._idle.put(worker)


class _Worker:
    """Starts its process when first needed, so a rerun with nothing to do starts none."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None

    def replay(self, path: Path, settings: Settings) -> Outcome:
        if self._process is None or not self._process.is_alive():
            # Neither CUDA nor running threads survive a fork.
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            self._process = process
            theirs.close()
        try:
            self._pipe.send((path, settings))
            return self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            return failed(path, f"the process reading it died (status {self._process.exitcode})")

    def stop(self) -> None:
        if self._process is not None:
            self._process.terminate()


def _serve(pipe: Connection) -> None:
    follow_parent()
    try:
        while True:
            pipe.send(replay_file(*pipe.recv()))
    except (EOFError, OSError):
        return
