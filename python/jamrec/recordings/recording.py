"""An open recording: the part that was asked for, as one stream of complex64."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import InputError
from ..radar import Radar
from . import fitting
from .contents import Contents
from .pipe import Pipe
from .segments import Segment, find_segments, time_at
from .sigmf_metadata import STARTS_ON_CPI
from .stored import StoredSamples, read_buffer

_HEAD_SAMPLES = 2**20


class Recording:
    """Made by `open_recording`. Positions count from the first sample delivered.

    `start` is that sample's index in the file, and `length` is None for a pipe of unknown length.
    A segment after the first marks a gap or a retune. `notes` are oddities that the user should
    hear of. `head` keeps the first samples of a pipe, which cannot be read again.
    """

    def __init__(
        self,
        path: Path,
        contents: Contents,
        files: contextlib.ExitStack,
        radar: Radar | None,
        sample_rate: float | None,
        start_s: float | None,
        duration_s: float | None,
        swap_iq: bool,
        stream_name: str,
    ) -> None:
        self.path, self.contents, self.sample_rate = path, contents, sample_rate
        self.stream_name = stream_name  # tells the channels and members of one file apart
        self.notes = [f"{path}: {note}" for note in contents.notes]
        self._files, self.swap_iq, self._position = files, swap_iq, 0
        self.start = fitting.sample_at(start_s, "--start", radar, sample_rate) if start_s else 0
        self._limit = None
        if duration_s is not None:
            self._limit = fitting.sample_at(duration_s, "--duration", radar, sample_rate)
        self.length = contents.samples.length
        if self.length is not None:
            self.length = self._limit = self._samples_left(self.length)
        rate = fitting.stream_rate(radar, sample_rate)
        duty = rate / sample_rate if rate and sample_rate else 1.0
        segments = self.file_segments = find_segments(contents.marks, rate, duty)
        skipped = [segment for segment in segments if segment.offset <= self.start]
        first = Segment(0, time_at(skipped[-1], self.start, rate), skipped[-1].frequency)
        self.segments = [first] + [
            dataclasses.replace(segment, offset=segment.offset - self.start)
            for segment in segments[len(skipped) :]
            if segment.offset - self.start < (self.length or 0)
        ]
        self.head = np.empty(0, np.complex64)
        is_clip = contents.metadata and contents.metadata["global"].get(STARTS_ON_CPI) is True
        if radar and radar.first_pulse and is_clip:
            radar = radar.replace(first_pulse=0)
        self._radar = radar and fitting.radar_from(radar, self.start, skipped)

    @property
    def radar(self) -> Radar:
        """The profile that it was opened with, completed and fitted to the delivered stream."""
        if self._radar is None:
            raise ValueError("this recording was opened without a radar")
        return self._radar

    @property
    def frequency(self) -> float | None:
        """The tuned frequency at the start, where the file states one."""
        return self.segments[0].frequency

    @property
    def pipe(self) -> Pipe | None:
        samples = self.contents.samples
        return samples.pipe if isinstance(samples, StoredSamples) else None

    def shortfall(self, length: int) -> str | None:
        """Why so many samples hold no CPI of its radar, if it has one."""
        radar = self._radar
        if radar is None or length >= (first := int(radar.first_cpi() + 0.5)) + radar.cpi_samples:
            return None
        after = f" from sample {first}, by first_pulse" if first else ""
        return (
            f"is too short: {length} samples, where one CPI of {radar.pulses} pulses needs "
            f"{radar.cpi_samples}{after}; record for longer, or lower pulses in the profile"
        )

    def read_into(self, out: np.ndarray) -> int:
        """Fills a contiguous complex64 vector. The count falls short at the end or a stall."""
        if out.dtype != np.complex64 or out.ndim != 1 or not out.flags.c_contiguous:
            raise ValueError("read_into needs a contiguous complex64 vector")
        if self._limit is not None:
            out = out[: max(self._limit - self._position, 0)]
        count = self.contents.samples.read(self.start + self._position, out)
        self._position += count
        if self.swap_iq:
            pairs, half = out[:count].view(np.uint64), np.uint64(32)
            np.bitwise_or(pairs << half, pairs >> half, out=pairs)
        if self.length is None and len(self.head) < _HEAD_SAMPLES:
            self.head = np.concatenate(
                [self.head, out[: min(count, _HEAD_SAMPLES - len(self.head))]]
            )
        return count

    def read(self, count: int) -> np.ndarray:
        """The next `count` samples, or those that are left."""
        out = read_buffer(count if self._limit is None else min(count, self._limit))
        return out[: self.read_into(out)]

    def seek(self, position: int) -> None:
        """Moves to a sample of the delivered stream. A pipe cannot."""
        if self.length is None or position < 0:
            raise ValueError(f"cannot seek to {position} in {self.path}")
        self._position = position

    def close(self) -> None:
        """Closes its files."""
        self._files.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _samples_left(self, stored: int) -> int:
        if stored == 0:
            raise InputError("is empty: it holds no samples")
        if self.start >= stored:
            raise InputError(f"--start is sample {self.start}, past the end at {stored}")
        return stored - self.start if self._limit is None else min(stored - self.start, self._limit)
