"""What the Python blocks share: failing without a hang, and streams of JSON Lines."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from gnuradio import gr

from ..errors import InputError, RunError
from ..records import printable
from ..terminal import notify

DONE = -1  # gr.WORK_DONE cannot be returned from Python.
_RECORD_CHUNK_BYTES = 1 << 18
_address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)

Buffers = Sequence[np.ndarray]


def describe(error: Exception) -> str:
    """One line for an `error` record."""
    expected = isinstance(error, InputError | RunError | OSError)
    return printable(error if expected else f"{type(error).__name__}: {error}")


def report(error: Exception) -> None:
    notify(f"the flowgraph failed: {describe(error)}")


def _array_at(capsule: object, item: np.dtype, count: int) -> np.ndarray:
    interface = {
        "data": (_address_in(capsule, None), False),
        "typestr": item.base.str,
        "shape": (count, *item.shape),
        "version": 3,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


class GuardedBlock(gr.basic_block):
    """Ends the flowgraph when `process` raises, where a plain Python block would hang it."""

    def __init__(self, name: str, in_sig: Any, out_sig: Any) -> None:
        super().__init__(name, in_sig, out_sig)
        self.set_tag_propagation_policy(gr.TPP_DONT)
        self.failure: Exception | None = None
        self.on_failure: Callable[[Exception], None] = report
        self._held_states: dict[int, int] = {}

    def start(self) -> bool:
        """Keeps the block thread's Python state, which is otherwise mapped anew for every call."""
        self._held_states[threading.get_ident()] = ctypes.pythonapi.PyGILState_Ensure()
        return True

    def stop(self) -> bool:
        if (state := self._held_states.pop(threading.get_ident(), None)) is not None:
            ctypes.pythonapi.PyGILState_Release(state)
        return True

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        """Like `general_work`: consumes its inputs, and returns the items written or DONE."""
        raise NotImplementedError

    def offer_room_for(self, items: int, buffered_items: int) -> None:
        """Makes the output of every call `items` long.

        A starved block is otherwise asked for its forecast again and again, with the room halved
        each time, and each question takes the GIL.
        """
        self.set_output_multiple(items)
        self.set_max_noutput_items(items)
        # Or GNU Radio would make every input buffer twice as many items long.
        self.set_relative_rate(items, 1)
        self.set_min_output_buffer(0, buffered_items)

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [1] * ninputs

    def handle_general_work(
        self, room: int, waiting: Sequence[int], inputs: Sequence[object], outputs: Sequence[object]
    ) -> int:
        """GNU Radio's own defines a class for each buffer, and collecting those stalls a stream."""
        in_items = self.in_sig().port_types(len(inputs))
        out_items = self.out_sig().port_types(len(outputs))
        return self.general_work(
            list(map(_array_at, inputs, in_items, waiting)),
            list(map(_array_at, outputs, out_items, [room] * len(outputs))),
        )

    def general_work(self, input_items: Buffers, output_items: Buffers) -> int:
        try:
            return self.process(input_items, output_items)
        except Exception as error:
            self.failure = error
            self.on_failure(error)
            return DONE


class RecordWriter(GuardedBlock):
    """A block whose one output is a byte stream of JSON Lines."""

    def __init__(self, name: str, in_sig: Any) -> None:
        super().__init__(name, in_sig, [np.uint8])
        self.offer_room_for(_RECORD_CHUNK_BYTES, 4 * _RECORD_CHUNK_BYTES)
        self.unwritten = bytearray()

    def queue(self, lines: Iterable[bytes]) -> None:
        self.unwritten += b"".join(lines)

    def write_queued(self, output: np.ndarray) -> int:
        """Returns the bytes written. Forecast no input for as long as `unwritten` holds more."""
        chunk = self.unwritten[: len(output)]
        del self.unwritten[: len(chunk)]
        output[: len(chunk)] = np.frombuffer(chunk, np.uint8)
        return len(chunk)


class LineSplitter:
    """Reassembles lines from a byte stream, wherever the scheduler cut it."""

    def __init__(self) -> None:
        self._partial = b""

    def split(self, data: np.ndarray) -> list[bytes]:
        *lines, self._partial = (self._partial + data.tobytes()).split(b"\n")
        return lines
