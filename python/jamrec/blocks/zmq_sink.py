"""Publishes a stream of records over ZMQ."""

from __future__ import annotations

import numpy as np

from .. import records
from ..publisher import DEFAULT_ADDRESS, Publisher
from .base import Buffers, GuardedBlock, LineSplitter

_WAIT_S = 0.1
_LAST_WAIT_S = 1.0


class zmq_sink(GuardedBlock):
    """Takes JSON Lines. Loses nothing unless `live`, and then never holds the flowgraph up."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        encoding: str = "json",
        live: bool = False,
        wait_for_subscriber: bool = False,
    ) -> None:
        super().__init__("zmq_sink", [np.uint8], None)
        self._publisher = Publisher(address, encoding, live)
        self.address = self._publisher.address
        self._waiting = wait_for_subscriber
        self._lines = LineSplitter()
        self._last_type = "end"

    def start(self) -> bool:
        self._last_type = ""
        self._publisher.reopen()
        return super().start()

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        # Short waits, so that the flowgraph can still be stopped.
        if self._waiting and not self._publisher.wait_for_subscriber(_WAIT_S):
            return 0
        self._waiting = False
        lines = self._lines.split(inputs[0])
        self.consume(0, len(inputs[0]))
        if batch := [records.decode(line) for line in lines]:
            self._publisher.send(batch, lines)
            self._last_type = batch[-1]["type"]
        return 0

    def stop(self) -> bool:
        # Stopping a flowgraph cuts its streams, so the `end` record from upstream never arrives.
        if self._last_type != "end":
            if self._waiting:  # no record has come, as in a SAR scene without targets
                self._publisher.wait_for_subscriber(_LAST_WAIT_S)
            self._publisher.abandon()
            self._publisher.send([records.end(reason="stopped")])
        self._publisher.close()
        return super().stop()
