"""A source that delivers samples at a radio's pace and tags them as gr-uhd does."""

import time
from collections.abc import Iterable
from queue import SimpleQueue

import numpy as np
import pmt

from ..blocks.base import DONE, Buffers, GuardedBlock
from ..blocks.to_pmt import time_to_pmt

PACKET_S = 0.01
# A radio cannot make up for lost time with a burst, so nor does this source.
MAX_BACKLOG_S = 0.1


class virtual_radio(GuardedBlock):
    """Plays arrays of samples one after another in real time, or slower if it is held up.

    `rx_time`, `rx_rate` and `rx_freq` come together: on the first sample, and on the first after
    `set_center_freq` or `overflow`, which any thread may call. An empty array is a receive timeout.
    """

    def __init__(self, chunks: Iterable[np.ndarray], sample_rate: float, frequency: float) -> None:
        super().__init__("virtual_radio", None, [np.complex64])
        self._chunks = iter(chunks)
        self._chunk = np.empty(0, np.complex64)
        self._sample_rate = sample_rate
        self._frequency = frequency
        self._packet = max(1, round(PACKET_S * sample_rate))
        # Each entry asks for tags, after that many samples are lost.
        self._interruptions: SimpleQueue[int] = SimpleQueue()
        self._interruptions.put(0)
        self._epoch_s = int(time.time())
        self._due: float | None = None
        self.position = 0  # Samples that reached the antenna, delivered or not.
        self.held_up_s = 0.0

    def set_center_freq(self, frequency: float) -> None:
        self._frequency = frequency
        self._interruptions.put(0)

    def overflow(self, lost_samples: int) -> None:
        self._interruptions.put(lost_samples)

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        if not self._refill():
            return DONE
        if len(self._chunk) == 0:
            time.sleep(PACKET_S)
            return 0
        if not self._interruptions.empty():
            while not self._interruptions.empty():
                self._lose(self._interruptions.get())
            if not self._refill():
                return DONE
            self._tag()
        samples = self._take(min(len(outputs[0]), self._packet))
        outputs[0][: len(samples)] = samples
        self._pace(len(samples))
        return len(samples)

    def _refill(self) -> bool:
        if len(self._chunk) == 0:
            chunk = next(self._chunks, None)
            if chunk is None:
                return False
            self._chunk = chunk
        return True

    def _take(self, count: int) -> np.ndarray:
        samples, self._chunk = self._chunk[:count], self._chunk[count:]
        self.position += len(samples)
        return samples

    def _lose(self, count: int) -> None:
        resume = self.position + count
        while self.position < resume and self._refill():
            self._take(resume - self.position)
        self._pace(count)

    def _tag(self) -> None:
        seconds, fraction = divmod(self.position / self._sample_rate, 1)
        now = time_to_pmt(self._epoch_s + int(seconds), fraction)
        for key, value in (
            ("rx_time", now),
            ("rx_rate", pmt.from_double(self._sample_rate)),
            ("rx_freq", pmt.from_double(self._frequency)),
        ):
            self.add_item_tag(0, self.nitems_written(0), pmt.intern(key), value)

    def _pace(self, count: int) -> None:
        now = time.monotonic()
        due = (self._due or now) + count / self._sample_rate
        self._due = max(due, now - MAX_BACKLOG_S)
        self.held_up_s += self._due - due
        time.sleep(max(0.0, due - now))
