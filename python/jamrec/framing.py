"""The framer's output as Python sees it, and the names of the stream tags."""

from enum import IntEnum

import numpy as np

FAILURE_TAG = "source_failure"
LOST_TAG = "lost_samples"
RESULT_TAG = "jamrec"


class Kind(IntEnum):
    CPI = 0
    GAP = 1
    RETUNE = 2
    END = 3
    FAILURE = 4


TOTALS = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("samples", "framed", "skipped", "lost"),
            *("gaps", "lost_samples", "leftover_samples"),
        )
    ]
)

# Mirrors Frame in lib/dsp/framer.h, which explains the fields.
FRAME = np.dtype(
    [
        ("kind", np.int64),
        ("seq", np.int64),
        ("sample_start", np.int64),
        ("sample_count", np.int64),
        ("time_s", np.int64),
        ("time_frac", np.float64),
        ("pulse_origin", np.float64),
        ("frequency", np.float64),
        ("lost_samples", np.int64),
        ("totals", TOTALS),
    ]
)
