"""Passes IQ through, with each result tagged on the samples that it describes."""

from __future__ import annotations

import time
from collections import deque

import numpy as np
import pmt

from .. import records
from ..framing import RESULT_TAG
from ..radar import Radar
from .base import Buffers, GuardedBlock, LineSplitter
from .to_pmt import to_pmt

_KEY = pmt.intern(RESULT_TAG)
_CHUNK_SAMPLES = 1 << 17
_LIVE_PATIENCE_S = 0.1
_SILENCE_S = 2.0
_POLL_S = 0.002
_MOST_HELD_SAMPLES = 1 << 22


class iq_tagger(GuardedBlock):
    """Input 0 is the stream that was classified, input 1 its records. Other tags pass through.

    Samples wait for their result. If `live`, no more than a tenth of a second of them wait, and
    the rest pass untagged, so that a slow classifier cannot stall the radio.
    """

    def __init__(self, radar: Radar, live: bool = False, first_sample: int = 0) -> None:
        super().__init__("iq_tagger", [np.complex64, np.uint8], [np.complex64])
        self.offer_room_for(_CHUNK_SAMPLES, 4 * _CHUNK_SAMPLES)
        patience = min(round(_LIVE_PATIENCE_S * radar.rate), _MOST_HELD_SAMPLES)
        self._most_held = max(patience, 3 * radar.cpi_samples)
        self._longest_wait_s = _SILENCE_S + 3 * radar.pulses * radar.pri
        self._live = live
        self._first_sample = first_sample
        self._lines = LineSplitter()
        self._results: deque[records.Record] = deque()
        self._judged_until: float = 0
        self._last_progress = time.monotonic()

    def start(self) -> bool:
        self._last_progress = time.monotonic()
        return super().start()

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        has_samples_to_pass = self._live or self.nitems_read(0) < self._judged_until
        return [1, 0] if has_samples_to_pass else [0, 1]

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        samples, text = inputs
        for line in self._lines.split(text):
            self._note(records.decode(line))
        self.consume(1, len(text))

        first = self.nitems_read(0)
        if self._live:
            self._limit_waiting(first, len(samples))
        count = int(max(0, min(len(samples), len(outputs[0]), self._judged_until - first)))
        outputs[0][:count] = samples[:count]
        self._tag(first, first + count)
        self.consume(0, count)
        return count

    def _limit_waiting(self, first: int, held: int) -> None:
        # A source that has stopped cannot push its last samples out, so time does.
        stalled = time.monotonic() - self._last_progress > self._longest_wait_s
        self._judged_until = max(self._judged_until, first + held - self._most_held * (not stalled))
        if self._judged_until > first:
            self._last_progress = time.monotonic()
        else:
            time.sleep(_POLL_S)  # A forecast cannot wait for samples or records, whichever comes.

    def _note(self, record: records.Record) -> None:
        if record["type"] == "end":
            self._judged_until = np.inf
        elif record["type"] in ("cpi", "gap"):
            reached = record["sample_start"] - self._first_sample + record.get("sample_count", 0)
            self._judged_until = max(self._judged_until, reached)
            if record["type"] == "cpi":
                self._results.append(record)

    def _tag(self, first: int, stop: int) -> None:
        for tag in self.get_tags_in_range(0, first, stop):
            self.add_item_tag(0, tag)
        while self._results and self._results[0]["sample_start"] - self._first_sample < stop:
            record = self._results.popleft()
            offset = record["sample_start"] - self._first_sample
            if offset >= first:
                self.add_item_tag(0, offset, _KEY, to_pmt(record))
