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


class recording_source(GuardedBlock):
    """Reads straight into its output buffer. `options` are those of `open_recording`."""

    def __init__(self, recording: Recording | str | os.PathLike[str], **options: Any) -> None:
        super().__init__("recording_source", None, [np.complex64])
        if isinstance(recording, str | os.PathLike):
            radar = options.get("radar")
            if options.get("start") and radar and radar.first_pulse is not None:
                raise InputError(
                    "first_pulse counts from the file's start, so with start= call "
                    "open_recording yourself, and give the chain that recording's radar"
                )
            recording = open_recording(recording, **options)
            misfit = describe_misfit(recording) if radar else None
            for note in filter(None, (*recording.notes, misfit)):
                notify(note)
        self.recording = recording
        self._segments = deque(recording.segments)
        self.set_min_output_buffer(0, _LEAST_BUFFERED_SAMPLES)
        if recording.length is None:
            self.set_max_noutput_items(_PIPE_READ_SAMPLES)

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        try:
            count = self.recording.read_into(outputs[0])
        except Exception as error:
            cause = pmt.intern(describe(error))
            self.add_item_tag(0, self.nitems_written(0), pmt.intern(FAILURE_TAG), cause)
            raise
        while self._segments and self._segments[0].offset < self.nitems_written(0) + count:
            self._tag(self._segments.popleft())
        return count or DONE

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
