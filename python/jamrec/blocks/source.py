"""Plays a recording of any supported format, with its times, retunes and gaps as tags."""

from __future__ import annotations

import os
from collections import deque
from typing import Any

import numpy as np
import pmt

from ..errors import InputError
from ..framing import FAILURE_TAG, LOST_TAG
from ..inspection.misfit import describe_misfit
from ..recordings import Recording, open_recording
from ..terminal import notify
from .base import DONE, Buffers, GuardedBlock, describe
from .to_pmt import time_to_pmt

_LEAST_BUFFERED_SAMPLES = 1 << 20
# A read from a pipe waits until it is full, so a long one would hold results back.
_PIPE_READ_SAMPLES = 1 << 16
# A flowgraph cannot stop while its source waits.
_PIPE_PATIENCE_S = 0.1


class recording_source(GuardedBlock):
    """Reads straight into its output buffer. `options` are those of `open_recording`."""

    def __init__(self, recording: Recording | str | os.PathLike[str], **options: Any) -> None:
        super().__init__("recording_source", None, [np.complex64])
        self._warns = False
        if isinstance(recording, str | os.PathLike):
            radar = options.get("radar")
            if options.get("start") and radar and radar.first_pulse is not None:
                raise InputError(
                    "first_pulse counts from the file's start, so with start= call "
                    "open_recording yourself, and give the chain that recording's radar"
                )
            recording = open_recording(recording, **options)
            self._warns = radar is not None
            for note in recording.notes:
                notify(note)
        self.recording = recording
        self._segments = deque(recording.segments)
        self.set_min_output_buffer(0, _LEAST_BUFFERED_SAMPLES)
        self._pipe = recording.pipe
        if self._pipe:
            self._pipe.patience_s = _PIPE_PATIENCE_S
            self.set_max_noutput_items(_PIPE_READ_SAMPLES)
        else:
            self._warn_of_misfit()

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        try:
            count = self.recording.read_into(outputs[0])
        except Exception as error:
            cause = pmt.intern(describe(error))
            self.add_item_tag(0, self.nitems_written(0), pmt.intern(FAILURE_TAG), cause)
            raise
        while self._segments and self._segments[0].offset < self.nitems_written(0) + count:
            self._tag(self._segments.popleft())
        if count or self._pipe is None:
            return count or DONE
        if self._pipe.stalled:
            return 0
        if shortfall := self.recording.shortfall(self.nitems_written(0)):
            raise InputError(f"the input {shortfall}")
        self._warn_of_misfit()
        return DONE

    def _warn_of_misfit(self) -> None:
        if self._warns and (misfit := describe_misfit(self.recording)):
            notify(misfit)

    def _tag(self, segment: Any) -> None:
        tags = {}
        if segment.offset:
            lost = segment.lost_samples
            tags[LOST_TAG] = pmt.from_long(-1 if lost is None else lost)
        if segment.time is not None and segment.time[0] >= 0:
            tags["rx_time"] = time_to_pmt(*segment.time)
        if segment.frequency is not None:
            tags["rx_freq"] = pmt.from_double(segment.frequency)
        if self.recording.sample_rate is not None:
            tags["rx_rate"] = pmt.from_double(self.recording.sample_rate)
        for key, value in tags.items():
            self.add_item_tag(0, segment.offset, pmt.intern(key), value)
