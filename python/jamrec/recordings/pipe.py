"""Bytes that come only once, and when their writer pleases."""

import io
from select import select

import numpy as np

_SKIPPED_BYTES = 2**19


class Pipe:
    """A read ends early, and sets `stalled`, if nothing comes for `patience_s`."""

    def __init__(self, file: io.RawIOBase) -> None:
        self.patience_s: float | None = None
        self.stalled = False
        self._file, self._position, self._put_back = file, 0, b""

    def fill(self, offset: int, raw: np.ndarray, unit: int) -> int:
        """Reads whole pieces of `unit` bytes from `offset`, and returns how many bytes they are."""
        while (ahead := offset - self._position) > 0:
            if not self._read(memoryview(bytearray(min(ahead, _SKIPPED_BYTES)))):
                return 0
        done = 0
        while ahead == 0 and done < len(raw) and (count := self._read(raw[done:].data)):
            done += count
        whole = done - done % unit
        self._put_back = raw[whole:done].tobytes() + self._put_back
        self._position -= done - whole
        return whole

    def _read(self, room: memoryview) -> int:
        self.stalled = not (self._put_back or select([self._file], [], [], self.patience_s)[0])
        if self._put_back:
            count = min(len(room), len(self._put_back))
            room[:count], self._put_back = self._put_back[:count], self._put_back[count:]
        else:
            count = 0 if self.stalled else self._file.readinto(room) or 0
        self._position += count
        return count
