"""Where in the stream, and when, each CPI was received."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..radar import Radar

NO_TIME = -1


class Frame(NamedTuple):
    """One row of an array of `FRAME`."""

    seq: int
    sample_start: int
    sample_count: int
    time_s: int  # NO_TIME where the source gives none
    time_frac: float
    pulse_origin: float  # samples from the CPI's start to a transmit time; NaN if unknown

    @property
    def time(self) -> list[float] | None:
        """As records give it."""
        return None if self.time_s == NO_TIME else [self.time_s, self.time_frac]


FRAME = np.dtype(list(zip(Frame._fields, ["i8"] * 4 + ["f8"] * 2, strict=True)))


def make_frames(radar: Radar, count: int) -> np.ndarray:
    """Frames of consecutive CPIs in a stream that has no gaps and no time."""
    frames = np.zeros(count, FRAME)
    frames["seq"] = seqs = np.arange(count)
    pulse_starts = radar.first_cpi() + seqs * radar.pulses * radar.stride
    frames["sample_start"] = starts = np.floor(pulse_starts + 0.5)
    frames["sample_count"] = radar.cpi_samples
    frames["time_s"] = NO_TIME
    known = radar.first_pulse is not None
    frames["pulse_origin"] = pulse_starts - starts if known else np.nan
    return frames
