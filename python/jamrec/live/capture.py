"""`--capture`: the samples around the start and the end of each spell, saved as SigMF."""

import re
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..radar import Radar
from ..recordings.annotations import LIVE_GENERATOR
from ..recordings.sigmf_metadata import STARTS_ON_CPI
from ..recordings.sigmf_writer import SigmfWriter
from ..records import Record
from ..session import Batch
from .history import sample_history

SAMPLE_BYTES = np.dtype(np.complex64).itemsize
METADATA_BYTES = 4096
MAX_HISTORY_BYTES = 2**31
# An event is known some CPIs after its edge, and later still when the classifier is behind.
MIN_LAG_CPIS = 16
LAG_SAMPLES = 2**24
MAX_PENDING = 256
POLL_S = 0.01


class Capture:
    """Saves `cpis` CPIs either side of each event, on its own thread, until the cap is reached.

    The cap counts the SigMF files already in the folder. Nothing is ever deleted or overwritten.
    Connect `history` to the radio, subscribe `note` to the chain, and stream inside `with`.
    """

    def __init__(
        self, folder: Path, radar: Radar, cpis: int, cap_bytes: float, warn: Callable[[str], None]
    ) -> None:
        self._folder, self._radar, self._cpis, self._warn = folder, radar, cpis, warn
        self._cpi_span = radar.pulses * radar.stride
        clip = round(2 * cpis * self._cpi_span)
        capacity = clip + max(LAG_SAMPLES, MIN_LAG_CPIS * radar.cpi_samples)
        if capacity * SAMPLE_BYTES > MAX_HISTORY_BYTES:
            raise InputError(
                f"--capture would hold {capacity * SAMPLE_BYTES / 2**30:.1f} GiB of samples, over "
                f"the limit of {MAX_HISTORY_BYTES >> 30} GiB: lower --capture-cpis, or pulses"
            )
        self._room_bytes = cap_bytes - _bytes_in(folder)
        if self._room_bytes < clip * SAMPLE_BYTES + METADATA_BYTES:
            raise InputError(
                f"no room in {folder} for one capture of {clip * SAMPLE_BYTES / 1e6:.3g} MB: "
                "raise --capture-limit, or move the old captures away"
            )
        self.history = sample_history(capacity)
        self._pending: deque[Record] = deque(maxlen=MAX_PENDING)
        self._gaps: deque[int] = deque(maxlen=MAX_PENDING)
        self._judged = 0
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._write_events, name="capture")

    def __enter__(self) -> "Capture":
        self._writer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._writer.join()

    def note(self, batch: Batch) -> None:
        for record in batch.records:
            if record["type"] == "cpi":
                self._judged = record["sample_start"] + record["sample_count"]
            elif record["type"] == "gap":
                self._gaps.append(record["sample_start"])
            elif record["type"] == "event":
                self._pending.append(record)

    def _write_events(self) -> None:
        try:
            while not self._closing.wait(POLL_S):
                # Gaps are known only as far as the verdicts have come.
                known = min(self._judged, self.history.written)
                while self._pending and self._offset(self._pending[0], self._cpis) <= known:
                    self._save(self._pending.popleft())
            while self._pending:
                self._save(self._pending.popleft())
        except (InputError, OSError) as error:
            self._warn(f"capture has stopped, recognition goes on: {error}")

    def _offset(self, event: Record, cpis: int) -> int:
        return event["sample_start"] + round(cpis * self._cpi_span)

    def _span(self, event: Record) -> tuple[int, int]:
        """Starts on a CPI and holds no gap or retune, so that it replays with the same profile."""
        edge = event["sample_start"]
        inside = edge if event["state"] == "start" else edge - 1
        breaks = [*self._gaps.copy(), *self.history.retunes()]
        earliest = max([self.history.oldest, *(at for at in breaks if at <= inside)])
        latest = min([self.history.written, *(at for at in breaks if at > inside)])
        before = min(self._cpis, max(0, int((edge - earliest) / self._cpi_span)))
        return self._offset(event, -before), min(latest, self._offset(event, self._cpis))

    def _save(self, event: Record) -> None:
        start, stop = self._span(event)
        samples = self.history.read(start, stop) if stop > start else None
        if samples is None:
            self._warn(f"the samples of the event at CPI {event['seq']} were gone before capture")
            return
        self._room_bytes -= samples.nbytes + METADATA_BYTES
        if self._room_bytes < 0:
            raise InputError(f"{self._folder} has reached --capture-limit")
        edge = event["sample_start"] - start
        with SigmfWriter(
            self._folder / _file_name(event),
            self._radar.rate,
            frequency=self.history.frequency_at(start),
            time=_earlier(event["time"], edge / self._radar.rate),
            description=f"The {event['state']} of a spell of {event['label']}, model-labelled",
            fields={STARTS_ON_CPI: True},
        ) as writer:
            writer.write(samples)
            if event["state"] == "start":
                mark = {"core:generator": LIVE_GENERATOR}
                writer.annotate(edge, len(samples) - edge, event["label"], mark)


def _bytes_in(folder: Path) -> int:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Found out now, rather than when the first jammer comes on.
        tempfile.TemporaryFile(dir=folder).close()
        return sum(path.stat().st_size for path in folder.glob("*.sigmf-*"))
    except OSError as error:
        raise InputError(f"cannot capture into {folder}: {error.strerror}") from None


def _file_name(event: Record) -> str:
    label = re.sub(r"[^\w-]", "_", event["label"])
    stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    return f"{stamp}_cpi{event['seq']}_{label}_{event['state']}"


def _earlier(moment: list[Any] | None, seconds: float) -> tuple[int, float] | None:
    if moment is None:
        return None
    carry, fraction = divmod(moment[1] - seconds, 1)
    return moment[0] + int(carry), fraction
