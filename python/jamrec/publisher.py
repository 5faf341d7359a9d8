"""Sends records to ZMQ subscribers."""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import zmq

from . import records
from .errors import InputError
from .records import Record

if TYPE_CHECKING:
    from .session import Batch

DEFAULT_ADDRESS = "tcp://127.0.0.1:5555"
ENCODINGS = ("json", "pmt")

# Records held for each slow subscriber: several seconds' worth at the top rate, about 10 MB.
_QUEUED_RECORDS = 10_000
_POLL_MS = 100
_BRIEF_LINGER_MS = 1000
# A subscriber to several topics announces them one after another.
_SUBSCRIPTIONS_SETTLE_S = 0.05


class Publisher:
    """A bound socket for SUB sockets to connect to. Use it from one thread at a time.

    JSON goes as two frames, the record's type and the record. PMT goes as the single frame that
    GNU Radio's ZMQ SUB Message Source reads. A subscriber that falls behind holds `send` up,
    unless `live`: then that subscriber alone misses records.
    """

    def __init__(
        self, address: str = DEFAULT_ADDRESS, encoding: str = "json", live: bool = False
    ) -> None:
        if encoding not in ENCODINGS:
            raise InputError(f"the ZMQ encoding must be json or pmt, not {encoding!r}")
        self._encoding = encoding
        self._live = live
        self._bind(address)

    def reopen(self) -> None:
        """Binds the same address again if the socket has been closed."""
        if self._socket.closed:
            self._bind(self.address)

    def _bind(self, address: str) -> None:
        self._abandoned = threading.Event()
        # A context of its own, because only ending a context waits for queued messages to leave.
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.XPUB)
        # A context that is garbage-collected together with an open socket waits for it for ever.
        weakref.finalize(self, self._socket.close, 0)
        self._socket.sndhwm = _QUEUED_RECORDS
        self._socket.sndtimeo = _POLL_MS
        self._socket.setsockopt(zmq.XPUB_NODROP, not self._live)
        try:
            self._socket.bind(complete_address(address))
        except zmq.ZMQError as error:
            self._context.destroy()
            mend = "choose another port" if error.errno == zmq.EADDRINUSE else None
            raise InputError(
                f"cannot publish on {address}: {zmq.strerror(error.errno)}; "
                + (mend or f"give an address of this machine, such as {DEFAULT_ADDRESS}")
            ) from None
        self.address: str = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def wait_for_subscriber(self, timeout_s: float | None = None) -> bool:
        """ZMQ discards what is sent before anyone subscribes. False if nobody came in time."""
        if not self._socket.poll(None if timeout_s is None else round(timeout_s * 1000)):
            return False
        time.sleep(_SUBSCRIPTIONS_SETTLE_S)
        return True

    def send(self, batch: Sequence[Record], lines: Iterable[bytes] | None = None) -> None:
        """`lines` saves encoding the records again, where the caller has their JSON."""
        # Reading takes in new subscriptions, and keeps old ones from piling up.
        while self._socket.getsockopt(zmq.EVENTS) & zmq.POLLIN:  # type: ignore[operator]
            self._socket.recv()
        if self._encoding == "pmt":
            from .blocks.to_pmt import serialise

            for record in batch:
                self._send_first(serialise(record), 0)
            return
        for record, line in zip(batch, lines or map(records.encode, batch), strict=True):
            if self._send_first(record["type"].encode(), zmq.SNDMORE):
                self._socket.send(line.rstrip())

    def send_batch(self, batch: Batch) -> None:
        self.send(batch.records, batch.lines)

    def abandon(self) -> None:
        """Stops waiting for slow subscribers. Any thread may call this."""
        self._abandoned.set()

    def close(self) -> None:
        """Returns once the subscribers have been sent all that was queued for them."""
        patient = not (self._live or self._abandoned.is_set())
        self._context.destroy(-1 if patient else _BRIEF_LINGER_MS)

    def _send_first(self, frame: bytes, flags: int) -> bool:
        """Only a message's first frame can find the queue full."""
        while True:
            abandoned = self._abandoned.is_set()
            try:
                self._socket.send(frame, flags | zmq.DONTWAIT if abandoned else flags)
                return True
            except zmq.Again:
                if abandoned:
                    return False


def complete_address(address: str) -> str:
    """Allows `5555`, `host:5555` and `localhost`, which ZMQ itself cannot bind."""
    address = address.strip()
    if address.lstrip(":").isdigit():
        address = f"127.0.0.1:{address.lstrip(':')}"
    if "://" not in address:
        address = f"tcp://{address}"
    port = address.rpartition(":")[2]
    # ZMQ would quietly take the port modulo 65536.
    if address.startswith("tcp://") and port.isdecimal() and int(port) > 65535:
        raise InputError(f"there is no port {port}: choose one up to 65535")
    return address.replace("tcp://localhost:", "tcp://127.0.0.1:")
