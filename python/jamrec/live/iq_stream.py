"""Samples from a GNU Radio ZMQ PUB Sink, or any publisher of bare complex64.

The stock SUB Source must be told whether tags are passed, dies if told wrong, and does not notice
the messages that a publisher drops, after which pulses would be misaligned for good.
"""

import struct
from typing import Any

import numpy as np
import pmt
import zmq

from ..blocks.base import Buffers, GuardedBlock
from ..framing import LOST_TAG
from .subscriber import subscribe

MAX_MESSAGE_BYTES = 2**28
MAX_TAG_BYTES = 2**17
POLL_MS = 100
TAG_MAGIC = struct.pack("=HB", 0x5FF0, 1)
TAG_HEADER = struct.Struct("=3xQQ")  # Offset of the first sample, number of tags.
TAG_OFFSET = struct.Struct("=Q")
SAMPLE_BYTES = np.dtype(np.complex64).itemsize

Tag = tuple[int, Any, Any]  # Offset in the message, key, value.


class iq_stream_source(GuardedBlock):
    def __init__(self, address: str) -> None:
        super().__init__("iq_stream_source", None, [np.complex64])
        self._address = address
        self._socket = subscribe(address, MAX_MESSAGE_BYTES)
        self._samples = np.empty(0, np.complex64)
        self._next_offset: int | None = None

    def stop(self) -> bool:
        self._socket.close()
        return super().stop()

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        if len(self._samples) == 0 and self._socket.poll(POLL_MS, zmq.POLLIN):
            # A sink with a filter key sends it as a frame of its own, first.
            self._open(self._socket.recv_multipart(copy=False)[-1].buffer)
        count = min(len(outputs[0]), len(self._samples))
        outputs[0][:count], self._samples = self._samples[:count], self._samples[count:]
        return count

    def _open(self, message: memoryview) -> None:
        offset, tags, payload = split_message(message)
        if len(payload) % SAMPLE_BYTES:
            raise ValueError(
                f"{self._address} sent {len(payload)} bytes, which are not whole complex64 "
                "samples: set the sender's type to complex"
            )
        self._samples = np.frombuffer(payload, np.complex64)
        if offset is not None:
            if self._next_offset not in (None, offset):
                # An offset that went back is a restarted sender: the loss is unknown.
                lost = max(-1, offset - (self._next_offset or 0))
                tags.append((0, pmt.intern(LOST_TAG), pmt.from_long(lost)))
            self._next_offset = offset + len(self._samples)
        for at, key, value in tags:
            self.add_item_tag(0, self.nitems_written(0) + at, key, value)


def split_message(message: memoryview) -> tuple[int | None, list[Tag], memoryview]:
    """The sender's offset of the first sample (None without a tag header), tags and samples."""
    if message[: len(TAG_MAGIC)] != TAG_MAGIC:
        return None, [], message
    offset, count = TAG_HEADER.unpack_from(message)
    rest, tags = message[TAG_HEADER.size :], []
    for _ in range(count):
        (at,) = TAG_OFFSET.unpack_from(rest)
        key, rest = _take_pmt(rest[TAG_OFFSET.size :])
        value, rest = _take_pmt(rest)
        _, rest = _take_pmt(rest)
        tags.append((at - offset, key, value))
    return offset, tags, rest


def _take_pmt(data: memoryview) -> tuple[Any, memoryview]:
    # The bindings do not say how much they read, but serialising is exact.
    value = pmt.deserialize_str(bytes(data[:MAX_TAG_BYTES]))
    return value, data[len(pmt.serialize_str(value)) :]
