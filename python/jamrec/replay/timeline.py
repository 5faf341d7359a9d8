"""What people see of a replay: a progress bar, the spells of jamming, and the totals."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..labels import NONE, PULL_OFF_TYPES, tally
from ..radar import Radar
from ..records import Record
from ..terminal import plain
from ..verdict.flags import NEEDS_BACKGROUND, SILENT

_MOST_ROWS = 40
_DOUBT = "the noise may be clutter, or the receiver's filter or gain curve: see `jamrec calibrate`"
_UNSETTLED = "no jamming named, but the noise may be jamming: `jamrec calibrate` would settle it"
_ROW = "  {:>12}  {:>12}  {:>7}  {:<9}  {:>10}  {:>8}"


class Timeline:
    """Prints the records of one file after another. Its memory does not grow with their number."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._reset()

    def add(self, batch: Iterable[Record]) -> None:
        for record in batch:
            if show := getattr(self, f"_on_{record['type']}", None):
                show(record)
        if self._bar is not None:
            self._bar.update(self._labels.total() - self._bar.n)

    def _reset(self) -> None:
        self._labels: Counter[str] = Counter()
        self._unconfirmed: Counter[str] = Counter()
        self._flags: Counter[str] = Counter()
        self._rows = 0
        self._doubted = False

    def _on_start(self, record: Record) -> None:
        self._reset()
        radar = Radar(**record["radar"])
        self._sample_s = radar.pri / radar.stride
        self._print(record["file"])
        if sys.stderr.isatty():
            from tqdm import tqdm

            total = record["samples"] and record["samples"] // radar.cpi_samples
            self._bar = tqdm(total=total, unit=" CPIs", leave=False)

    def _on_cpi(self, record: Record) -> None:
        self._labels[record["label"]] += 1
        if record["flags"]:
            self._flags.update(record["flags"])
        if record["label"] == NONE and record["candidate"] in PULL_OFF_TYPES:
            self._unconfirmed[record["candidate"]] += 1

    def _on_event(self, record: Record) -> None:
        if record["state"] == "end":
            self._doubted |= NEEDS_BACKGROUND in record.get("flags", ())
            self._add_row(
                self._seconds(record["spell_start"]),
                self._seconds(record["sample_start"]),
                record["cpis"],
                record["label"],
                f"{record['confidence']:.0%}",
                "" if record["jnr_db"] is None else f"{record['jnr_db']:.1f} dB",
            )

    def _on_gap(self, record: Record) -> None:
        lost = record["lost_samples"]
        what = "gap of unknown length" if lost is None else f"gap of {lost:,} samples"
        self._add_row(self._seconds(record["sample_start"]), "", "", what, "", "")

    def _on_end(self, record: Record) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
        if self._rows > _MOST_ROWS:
            self._print(f"  and {self._rows - _MOST_ROWS:,} more; --json gives them all")
        elif self._flags[SILENT] == self._labels.total() > 0:
            self._print("  no signal: every sample is zero or not a number")
        elif set(self._labels) == {NONE}:
            self._print(f"  {_UNSETTLED if self._flags[NEEDS_BACKGROUND] else 'no jamming found'}")
        count = f"{record['classified']:,} CPI{'' if record['classified'] == 1 else 's'}"
        self._print(f"  {count}: {tally(self._labels)}")
        notes = {
            "like pull-off in one CPI, but not in their history": tally(self._unconfirmed),
            "flagged": tally(self._flags),
            "CPIs lost in gaps": record["lost"],
            "leftover samples, in no whole CPI": record["leftover_samples"],
        }
        for name, value in notes.items():
            if value:
                self._print(f"  {name}: {value}")
        if self._doubted:
            self._print(f"  {_DOUBT}")

    def _add_row(self, *cells: object) -> None:
        if self._rows == 0:
            self._print(_ROW.format("from", "to", "CPIs", "jamming", "confidence", "JNR"))
        self._rows += 1
        if self._rows <= _MOST_ROWS:
            self._print(_ROW.format(*cells).rstrip())

    def _seconds(self, sample: int) -> str:
        return f"{sample * self._sample_s:.4f} s"

    def _print(self, text: str) -> None:
        line = plain(text)
        if self._bar is None:
            print(line, flush=True)
        else:
            self._bar.write(line)
