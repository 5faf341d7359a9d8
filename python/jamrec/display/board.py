"""What the flowgraph's thread leaves for the Qt thread to draw."""

import time
from collections import deque

import numpy as np

from ..live.narration import narrate, totals
from ..records import Record


class Board:
    """Fields are only ever replaced or appended to, which needs no lock."""

    def __init__(self, history_cpis: int) -> None:
        self.history: deque[tuple[int, str]] = deque(maxlen=history_cpis)  # seq and label
        self.history_cpis = history_cpis
        self.latest: tuple[Record, np.ndarray] | None = None  # A `cpi` record and its views.
        self.news = ""
        self.totals = ""
        self.failure = ""
        self.ended = False
        self.last_cpi_at = time.monotonic()

    def note(self, record: Record) -> None:
        self.ended = record["type"] == "end"
        if record["type"] == "cpi":
            self.history.append((record["seq"], record["label"]))
            self.last_cpi_at = time.monotonic()
        elif record["type"] == "error":
            self.failure = record["message"]
        elif record["type"] in ("heartbeat", "end"):
            self.totals = totals(record)
        else:
            self.news = narrate(record) or self.news
