"""Where a replay's records go: the terminal, as JSON or as a timeline, and ZMQ."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from ..session import Batch, print_warnings
from ..terminal import notify
from .timeline import Timeline

if TYPE_CHECKING:
    from ..publisher import Publisher


class Outlets:
    """One socket serves every file of a run, so that subscribers stay connected between them."""

    def __init__(self, as_json: bool, zmq_address: str | None, encoding: str) -> None:
        self._timeline = None if as_json else Timeline()
        self._publisher: Publisher | None = None
        if zmq_address:
            from .. import publisher

            self._publisher = publisher.Publisher(zmq_address, encoding)

    def wait_for_subscriber(self) -> None:
        if self._publisher is not None:
            notify(f"waiting for a subscriber on {self._publisher.address}")
            self._publisher.wait_for_subscriber()

    def send(self, batch: Batch) -> None:
        if self._publisher is not None:
            self._publisher.send_batch(batch)
        if self._timeline is None:
            sys.stdout.buffer.write(b"".join(batch.lines))
            sys.stdout.buffer.flush()
        else:
            self._timeline.add(batch.records)
        print_warnings(batch)

    def abandon(self) -> None:
        """Stops waiting for slow subscribers."""
        if self._publisher is not None:
            self._publisher.abandon()

    def close(self) -> None:
        if self._publisher is not None:
            self._publisher.close()
