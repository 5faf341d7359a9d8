"""SAR blocks: raw echoes → sar_focus → sar_detect → sar_screen → records."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import records
from ..errors import InputError
from ..radar import Radar
from ..sar.detection import DEFAULT_THRESHOLD_DB, detect
from ..sar.echoes.focus import MAX_FRAME_SAMPLES, Focuser
from ..sar.echoes.geometry import Geometry
from ..sar.phase import phased_window
from ..sar.screener import Screener
from ..sar.windows import MIN_CHIP_SIDE, WINDOW_SIDE
from ..terminal import notify
from .base import Buffers, GuardedBlock, RecordWriter

_WINDOW = (np.complex64, WINDOW_SIDE**2)
_PLACE = (np.int32, 5)  # frame, left, top, right, bottom


class _FrameBlock(GuardedBlock):
    """Gathers a frame of complex samples, then writes out what `transform` makes of it."""

    def __init__(self, name: str, shape: tuple[int, int], out_sig: list[object]) -> None:
        if min(shape) < MIN_CHIP_SIDE or shape[0] * shape[1] > MAX_FRAME_SAMPLES:
            raise InputError(f"{name}: {shape[0]} × {shape[1]} is not the size of a frame")
        super().__init__(name, [np.complex64], out_sig)
        self._frame = np.empty(shape, np.complex64)
        self._filled = 0
        self._unwritten: Sequence[np.ndarray] = [np.empty(0)]

    def transform(self, frame: np.ndarray) -> Sequence[np.ndarray]:
        """The items for each output, as many for one as for another."""
        raise NotImplementedError

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [0 if len(self._unwritten[0]) else 1]

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        if not len(self._unwritten[0]):
            self._gather(inputs[0])
        count = min(len(self._unwritten[0]), len(outputs[0]))
        if count:
            for output, items in zip(outputs, self._unwritten, strict=True):
                output[:count] = items[:count]
            self._unwritten = [items[count:] for items in self._unwritten]
        return count

    def _gather(self, samples: np.ndarray) -> None:
        room = self._frame.reshape(-1)[self._filled :][: len(samples)]
        room[:] = samples[: len(room)]
        self.consume(0, len(room))
        self._filled += len(room)
        if self._filled == self._frame.size:
            self._filled = 0
            self._unwritten = self.transform(self._frame)

    def stop(self) -> bool:
        if self._filled:
            notify(f"{self.name()}: {self._filled} samples left over")
        self._filled = 0
        return super().stop()


class sar_focus(_FrameBlock):
    """Frames of raw echoes in, complex images of the same size out, both a row after another."""

    def __init__(
        self,
        radar: Radar,
        velocity_mps: float,
        near_range_m: float,
        pulses: int,
        doppler_centroid_hz: float | None = None,
        autofocus: bool = True,
    ) -> None:
        geometry = Geometry(velocity_mps, near_range_m, doppler_centroid_hz)
        self._focuser = Focuser(radar, geometry, pulses)
        self._autofocus_due = autofocus
        super().__init__("sar_focus", self._focuser.shape, [np.complex64])
        self.set_min_output_buffer(1 << 18)

    def transform(self, frame: np.ndarray) -> Sequence[np.ndarray]:
        if self._autofocus_due:
            self._focuser.autofocus(frame)
            self._autofocus_due = False
        return [self._focuser.focus(frame).ravel()]


class sar_detect(_FrameBlock):
    """Complex images in; for each target that CFAR finds, its window and its place out."""

    def __init__(self, rows: int, columns: int, threshold_db: float = DEFAULT_THRESHOLD_DB) -> None:
        super().__init__("sar_detect", (rows, columns), [_WINDOW, _PLACE])
        self.set_min_output_buffer(256)
        self._threshold_db = threshold_db
        self._frames = 0

    def transform(self, frame: np.ndarray) -> Sequence[np.ndarray]:
        boxes = list(detect(frame, self._threshold_db))
        windows = [phased_window(box.cut(frame)).ravel() for box in boxes]
        places = [(self._frames, *box.corners) for box in boxes]
        self._frames += 1
        return np.array(windows), np.array(places)


class sar_screen(RecordWriter):
    """Windows and places in, `target` records out. `source` is what they give as `file`."""

    def __init__(self, model: str | None = None, source: str = "stream") -> None:
        self._screener = Screener(model)
        self._source = source
        super().__init__("sar_screen", [_WINDOW, _PLACE])

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [0 if self.unwritten else 1] * ninputs

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        count = 0 if self.unwritten else min(map(len, inputs))
        verdicts = self._screener.judge(inputs[0][:count].reshape(-1, WINDOW_SIDE, WINDOW_SIDE))
        targets = [
            records.target(self._source, *verdict, frame=frame, box=box)
            for verdict, (frame, *box) in zip(verdicts, inputs[1][:count].tolist(), strict=True)
        ]
        self.queue([records.encode_lines(targets)])
        self.consume_each(count)
        return self.write_queued(outputs[0])
