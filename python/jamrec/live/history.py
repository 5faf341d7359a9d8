"""The most recent samples of a stream, kept so that an event can be saved after the fact."""

from collections import deque

import numpy as np
import pmt

from ..blocks.base import Buffers, GuardedBlock

MAX_RETUNES = 1024


class sample_history(GuardedBlock):
    """A ring that never makes the radio wait: a reader that comes too late gets nothing."""

    def __init__(self, capacity: int) -> None:
        super().__init__("sample_history", [np.complex64], None)
        self._ring = np.zeros(capacity, np.complex64)
        self._frequency_key = pmt.intern("rx_freq")
        self._tunings: deque[tuple[int, float]] = deque(maxlen=MAX_RETUNES)
        self._claimed = 0  # Runs ahead of `written` while a copy is under way.
        self.written = 0

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        at = self.written % len(self._ring)
        samples = inputs[0][: len(self._ring) - at]
        for tag in self.get_tags_in_window(0, 0, len(samples), self._frequency_key):
            frequency = pmt.to_double(tag.value)
            if not self._tunings or self._tunings[-1][1] != frequency:
                self._tunings.append((tag.offset, frequency))
        self._claimed += len(samples)
        self._ring[at : at + len(samples)] = samples
        self.written = self._claimed
        self.consume(0, len(samples))
        return 0

    @property
    def oldest(self) -> int:
        return max(0, self._claimed - len(self._ring))

    def read(self, start: int, stop: int) -> np.ndarray | None:
        """Samples `start` to `stop` of the stream, or None if some were overwritten."""
        at = start % len(self._ring)
        head = self._ring[at : at + stop - start]
        samples = np.concatenate([head, self._ring[: stop - start - len(head)]])
        return samples if start >= self.oldest else None

    def retunes(self) -> list[int]:
        return [at for at, _ in self._tunings.copy()]

    def frequency_at(self, sample: int) -> float | None:
        return next((hz for at, hz in reversed(self._tunings.copy()) if at <= sample), None)
