"""Focusing a recording of any length, in frames that overlap by a synthetic aperture."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ...errors import InputError
from ...recordings import Recording
from .focus import Focuser
from .geometry import Geometry, Grid

_MIN_FRAME_PULSES = 2048


class Strip:
    """A recording's pulses, from its `first_pulse` on, with a focuser set up on the first frame."""

    def __init__(self, recording: Recording, geometry: Geometry, autofocus: bool = True) -> None:
        radar = recording.radar
        assert radar is not None and recording.length is not None
        if len(recording.segments) > 1:
            raise InputError(
                f"{recording.path} has a gap or a retune at sample {recording.segments[1].offset}: "
                "choose an unbroken part with --start and --duration"
            )
        grid = Grid(radar, geometry)
        self._recording = recording
        self._first = round(radar.first_pulse or 0) % grid.columns
        self.shape = (recording.length - self._first) // grid.columns, grid.columns
        self._margin = ceil(0.55 * grid.aperture_pulses(grid.columns))
        self._frame = min(max(4 * self._margin, _MIN_FRAME_PULSES), self.shape[0])
        self.focuser = Focuser(radar, geometry, self._frame)
        if autofocus:
            self.focuser.autofocus(self.read(0, self._frame))

    def read(self, start: int, pulses: int) -> np.ndarray:
        columns = self.shape[1]
        self._recording.seek(self._first + start * columns)
        return self._recording.read(pulses * columns).reshape(pulses, columns)

    def image_rows(self) -> Iterator[np.ndarray]:
        """The complex image, some rows at a time."""
        pulses, done = self.shape[0], 0
        while done < pulses:
            start = min(max(done - self._margin, 0), pulses - self._frame)
            stop = pulses if start + self._frame == pulses else start + self._frame - self._margin
            yield self.focuser.focus(self.read(start, self._frame))[done - start : stop - start]
            done = stop
