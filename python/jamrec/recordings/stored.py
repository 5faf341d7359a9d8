"""Samples that lie in a file or a pipe as runs of interleaved I and Q."""

import bisect
import io
import itertools
import lzma
import zipfile
import zlib
from typing import IO, NamedTuple, cast

import numpy as np

from ..errors import InputError
from .pipe import Pipe
from .sample_types import CF32, SampleType

MAX_CHANNELS = 4096
# Large enough that calls cost little, and small enough to stay in the processor's cache.
_SCRATCH_BYTES = 2**19
_PAGE_BYTES = 4096


class Extent(NamedTuple):
    """A run of sample bytes in the file."""

    offset: int
    size: int


def read_buffer(count: int, dtype: type = np.complex64) -> np.ndarray:
    """An empty vector that starts on a page.

    NumPy's large ones start 16 bytes into theirs, and reading a file into those takes six times as
    long on AMD's Zen 3.
    """
    size = count * np.dtype(dtype).itemsize
    room = np.empty(size + _PAGE_BYTES, np.uint8)
    return room[-room.ctypes.data % _PAGE_BYTES :][:size].view(dtype)


def file_size(file: IO[bytes]) -> int:
    """Leaves the position at the end."""
    return file.seek(0, io.SEEK_END)


def read_at(file: IO[bytes], offset: int, size: int) -> bytes:
    """A header's bytes; fewer where the file ends."""
    file.seek(offset)
    return file.read(size)


class StoredSamples:
    """One channel of a file, read in constant memory: a mapping would count as resident.

    `extents` is None for a pipe, which is read forwards only. Channels alternate every `block`
    samples.
    """

    def __init__(
        self,
        file: IO[bytes],
        sample_type: SampleType,
        extents: list[Extent] | None,
        channel: int = 0,
        channels: int = 1,
        block: int = 1,
    ) -> None:
        if not 1 <= channels <= MAX_CHANNELS:
            raise InputError(f"{channels:.6g} channels: there must be 1 to {MAX_CHANNELS}")
        if not 0 <= channel < channels:
            raise InputError(f"has no channel {channel}: --channel is 0 to {channels - 1} here")
        if block < 1:
            raise InputError(f"--channel-block must be 1 sample or more, not {block}")
        self.sample_type, self.extents, self.channels = sample_type, extents, channels
        self.block = block if channels > 1 else 1
        self._file, self._channel = cast(io.RawIOBase, file), channel
        self._group_bytes = channels * self.block * sample_type.size
        counts = [size // self._group_bytes * self.block for _, size in extents or []]
        self.starts = [0, *itertools.accumulate(counts)]
        self.length = None if extents is None else self.starts[-1]
        self.spare_bytes = sum(size % self._group_bytes for _, size in extents or [])
        self._scratch = read_buffer(_SCRATCH_BYTES, np.uint8)
        self.pipe = Pipe(self._file) if extents is None else None

    def read(self, position: int, out: np.ndarray) -> int:
        """Fills `out` from `position`. Only a pipe that ends or stalls gives fewer samples."""
        done = 0
        while done < len(out):
            base, index, stop = 0, position + done, len(out)
            if self.extents is not None:
                run = bisect.bisect_right(self.starts, index) - 1
                base, index = self.extents[run].offset, index - self.starts[run]
                stop = min(stop, self.starts[run + 1] - position)
            count = self._read_piece(base, index, out[done:stop])
            if count == 0 and self.extents is not None:
                raise InputError(f"the recording shrank while it was read, at sample {position}")
            if count == 0:
                break
            done += count
        return done

    def _read_piece(self, base: int, index: int, out: np.ndarray) -> int:
        size = self.sample_type.size
        group, within = divmod(index, self.block)
        offset = base + group * self._group_bytes
        if self.channels == 1:
            return self._read_run(offset, out)
        groups = min(len(out) // self.block, _SCRATCH_BYTES // self._group_bytes)
        if within or groups == 0:
            offset += (self._channel * self.block + within) * size
            return self._read_run(offset, out[: self.block - within])
        raw = self._scratch[: groups * self._group_bytes]
        raw = raw[: self._fill(offset, raw, self._group_bytes) * self._group_bytes]
        ours = raw.view(f"V{self.block * size}")[self._channel :: self.channels].copy()
        self.sample_type.convert(ours.view(np.uint8), out[: len(ours) * self.block])
        return len(ours) * self.block

    def _read_run(self, offset: int, out: np.ndarray) -> int:
        size = self.sample_type.size
        if self.sample_type == CF32:
            return self._fill(offset, out.view(np.uint8), size)
        count = min(len(out), _SCRATCH_BYTES // size)
        count = self._fill(offset, self._scratch[: count * size], size)
        self.sample_type.convert(self._scratch[: count * size], out[:count])
        return count

    def _fill(self, offset: int, raw: np.ndarray, unit: int) -> int:
        """Returns how many pieces of `unit` bytes it has read."""
        if self.pipe:
            return self.pipe.fill(offset, raw, unit) // unit
        try:
            self._file.seek(offset)
            done = 0
            while done < len(raw) and (count := self._file.readinto(raw[done:].data)):
                done += count
        except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise InputError(f"the archive is damaged ({error}): copy it again") from None
        return done // unit
