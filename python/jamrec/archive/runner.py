"""Sharing recordings out among workers, and handing their outcomes on in order."""

import collections
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from .. import records
from ..recordings.folders import Stamps, stamps
from ..records import printable
from ..session import Batch
from .job import Outcome, Settings
from .results import ResultFolder

# Outcomes wait in memory for their turn, so only this many files per worker are under way.
_AHEAD = 4
_BATCH_RECORDS = 256


class Workers(Protocol):
    """Local processes or a cluster."""

    count: int

    def submit(self, path: Path, settings: Settings) -> Callable[[], Outcome]:
        """Queues a recording, and returns the call that waits for its outcome."""

    def close(self) -> None:
        """Abandons whatever is still running."""


class Replayed(NamedTuple):
    """`reused` says that the outcome came from the results folder."""

    path: Path
    outcome: Outcome
    reused: bool

    def batches(self, files_left: int) -> Iterator[Batch]:
        """Its records, naming the file as the user did; for a bad file, one `error` record."""
        place = {"file": printable(self.path), "files_left": files_left}
        if self.outcome.error is not None:
            yield Batch([records.error(printable(self.outcome.error), **place)])
            return
        lines = self.outcome.lines()
        yield Batch([records.decode(next(lines)) | place])
        while some := list(itertools.islice(lines, _BATCH_RECORDS)):
            batch = Batch([records.decode(line) for line in some])
            batch.lines = some
            yield batch


def replay_all(
    paths: list[Path], settings: Settings, workers: Workers, results: ResultFolder | None = None
) -> Iterator[Replayed]:
    """In the order of `paths`, whichever finishes first."""

    def begin(path: Path) -> Callable[[], Replayed]:
        absolute = path.absolute()
        if results and (stored := results.load(absolute)):
            return lambda: Replayed(path, stored, reused=True)
        before: Stamps = stamps(absolute) if results else {}
        wait = workers.submit(absolute, settings)

        def finish() -> Replayed:
            outcome = wait()
            if results and outcome.error is None:
                results.store(absolute, outcome, before)
            return Replayed(path, outcome, reused=False)

        return finish

    under_way: collections.deque[Callable[[], Replayed]] = collections.deque()
    for path in paths:
        under_way.append(begin(path))
        if len(under_way) >= _AHEAD * workers.count:
            yield under_way.popleft()()
    while under_way:
        yield under_way.popleft()()
