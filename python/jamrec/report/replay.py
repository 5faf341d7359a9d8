"""One recording's part of a replay report, gathered from its records in bounded memory."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from .. import views
from ..labels import NONE, tally
from ..recordings import Recording
from ..records import Record
from ..session import Batch
from ..units import si
from .figures import Plot, heatmap
from .page import Html, element, join, table
from .pictures import pc_tf_pictures, range_origin, rd_picture
from .timeline import Timeline

_LISTED_PER_PICTURED = 8
_BINS_PER_PICTURED = 18


class _Sample(NamedTuple):
    """The CPI that stands for an event."""

    record: Record
    item: np.ndarray


class ReplayReport:
    """Pictures at most `most_events`: the longest, but first one of every label."""

    def __init__(self, recording: Recording, most_events: int) -> None:
        self._recording, self._radar, self._most_events = recording, recording.radar, most_events
        self._sample_s = self._radar.pri / self._radar.stride
        bins = max(_BINS_PER_PICTURED * most_events, 100)
        self._timeline = Timeline(recording.start, self._radar.pulses * self._radar.stride, bins)
        self._warnings: list[str] = []
        self._flags: Counter[str] = Counter()
        self._listed: list[Record] = []
        self._event_count = 0
        self._pictured: list[tuple[Record, _Sample]] = []
        self._samples: dict[str, _Sample] = {}
        self._open_label: str | None = None

    def add(self, batch: Batch) -> None:
        """Takes every batch of the replay."""
        items = iter(batch.items)
        for record in batch.records:
            if record["type"] == "cpi":
                self._add_cpi(_Sample(record, next(items)))
            elif record["type"] == "event":
                self._add_event(record)
            elif record["type"] == "gap":
                self._timeline.add_gap(record)
            elif record["type"] == "start":
                self._warnings += record["warnings"]
        # The batch's items are lent only for this call.
        for label, sample in self._samples.items():
            self._samples[label] = _owned(sample)

    def section(self, notes: list[str]) -> Html:
        """The recording's heading, facts, timeline and events."""
        parts = [element("h2", self._recording.path)]
        parts += [element("p", text, class_="warning") for text in notes + self._warnings]
        parts.append(table(None, self._facts()))
        if self._timeline.labels:
            parts += [self._timeline.figures(self._sample_s), self._events()]
        return element("section", *parts)

    def _add_cpi(self, sample: _Sample) -> None:
        record, label = sample.record, sample.record["label"]
        self._timeline.add_cpi(record)
        self._flags.update(record["flags"])
        # Until an event is declared we keep the latest CPI, which lies within it; then the surest.
        held = self._samples.get(label)
        if (
            label != self._open_label
            or not held
            or record["confidence"] > held.record["confidence"]
        ):
            self._samples[label] = sample

    def _add_event(self, event: Record) -> None:
        self._open_label = event["label"] if event["state"] == "start" else None
        if self._open_label:
            return
        self._event_count += 1
        if len(self._listed) < _LISTED_PER_PICTURED * self._most_events:
            self._listed.append(event)
        self._pictured.append((event, _owned(self._samples[event["label"]])))
        if len(self._pictured) > self._most_events:
            counts = Counter(each["label"] for each, _ in self._pictured)
            worth = [(counts[each["label"]] == 1, each["cpis"]) for each, _ in self._pictured]
            del self._pictured[min(reversed(range(len(worth))), key=worth.__getitem__)]

    def _facts(self) -> list[tuple[str, str]]:
        radar, labels = self._radar, self._timeline.labels
        pulse = f"{radar.sweep}-chirp" if radar.reference is None else "measured pulse"
        facts = [
            (
                "Radar",
                f"{si(radar.bandwidth, 'Hz')} {pulse} of {si(radar.pulse_width, 's')}, "
                f"PRI {si(radar.pri, 's', 6)}, {radar.pulses} per CPI, {si(radar.rate, 'S/s', 6)}",
            ),
            ("CPIs", f"{labels.total():,}: {tally(labels)}"),
        ]
        return facts + [("Flags", tally(self._flags))] * bool(self._flags)

    def _events(self) -> Html:
        if not self._event_count:
            parts = [element("h3", "No lasting jamming was found")]
            if NONE in self._samples:
                parts.append(self._pictures(self._samples[NONE]))
            return join(parts)
        head = ["Event", "From", "To", "CPIs", "Confidence", "JNR"]
        parts = [element("h3", "Events"), table(head, map(self._row, self._listed))]
        if self._event_count > len(self._pictured):
            shown = f"{len(self._listed)} are listed and {len(self._pictured)} pictured"
            text = f"Of {self._event_count:,} events, {shown}; --json gives them all."
            parts.append(element("p", text, class_="quiet"))
        for event, sample in self._pictured:
            label, start, stop, *_ = self._row(event)
            parts += [element("h3", f"{label}, {start} to {stop}"), self._pictures(sample)]
        return join(parts)

    def _row(self, event: Record) -> list[str]:
        return [
            event["label"],
            self._time(event["spell_start"]),
            self._time(event["sample_start"]),
            f"{event['cpis']:,}",
            f"{event['confidence']:.0%}",
            "" if event["jnr_db"] is None else f"{event['jnr_db']:.1f} dB",
        ]

    def _pictures(self, sample: _Sample) -> Html:
        record = sample.record
        caption = f"CPI {record['seq']}, at {self._time(record['sample_start'])}"
        radar, item = self._radar, sample.item
        format = next(name for name in views.FORMATS if views.layout(name).size == len(item))
        origin = range_origin(record, item, radar, format)
        drawn = [*pc_tf_pictures(item, radar, format), rd_picture(item, radar, format, origin)]
        figures = (
            heatmap(p.title, p.values, Plot(p.x, p.y, 300, 190), p.darkest, p.brightest)
            for p in drawn
        )
        return element("div", element("div", caption, class_="quiet"), *figures)

    def _time(self, sample: int) -> str:
        return si(sample * self._sample_s, "s", 6)


def _owned(sample: _Sample) -> _Sample:
    return sample if sample.item.base is None else _Sample(sample.record, sample.item.copy())
