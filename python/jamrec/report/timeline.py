"""The labels and confidence of any number of CPIs, in a fixed number of bins."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

from ..labels import NONE, UNKNOWN
from ..records import Record
from .figures import Axis, Plot
from .page import Html, element, join

_WIDTH, _LANE = 1080, 20
_COLOURS = {NONE: "#9aa5b0", UNKNOWN: "#d98a00"}
_JAMMING, _LINE = "#c2362b", "#243a82"


@dataclass(slots=True)
class _Bin:
    labels: Counter[str] = field(default_factory=Counter)
    confidence_sum: float = 0.0
    least_confidence: float = 1.0
    has_gap: bool = False


class Timeline:
    """When the bins run out, neighbours are merged. A label that one CPI had still shows."""

    def __init__(self, first_sample: int, cpi_samples: float, most_bins: int) -> None:
        self._first, self._bin_samples, self._most_bins = first_sample, cpi_samples, most_bins
        self._half_cpi, self._stop = cpi_samples / 2, first_sample + 1
        self._bins: dict[int, _Bin] = {}

    @property
    def labels(self) -> Counter[str]:
        """CPIs by label."""
        return sum((each.labels for each in self._bins.values()), Counter())

    def add_cpi(self, record: Record) -> None:
        each = self._bin(record["sample_start"] + self._half_cpi)
        each.labels[record["label"]] += 1
        each.confidence_sum += record["confidence"]
        each.least_confidence = min(each.least_confidence, record["confidence"])
        self._stop = record["sample_start"] + record["sample_count"]

    def add_gap(self, record: Record) -> None:
        self._bin(record["sample_start"]).has_gap = True

    def figures(self, sample_s: float) -> Html:
        """A lane for each label, and the confidence under them."""
        unit, scale = ("s", 1.0) if self._stop * sample_s >= 1 else ("ms", 1e3)
        step = sample_s * scale
        axis = Axis(f"Time in the recording ({unit})", self._first * step, self._stop * step)
        return join([self._lanes(axis), self._confidence(axis)])

    def _bin(self, sample: float) -> _Bin:
        while (index := int((sample - self._first) // self._bin_samples)) >= self._most_bins:
            old, self._bins = self._bins, {}
            self._bin_samples *= 2
            for old_index, each in old.items():
                merged = self._bins.setdefault(old_index // 2, _Bin())
                merged.labels += each.labels
                merged.confidence_sum += each.confidence_sum
                merged.least_confidence = min(merged.least_confidence, each.least_confidence)
                merged.has_gap |= each.has_gap
        if index not in self._bins:
            self._bins[index] = _Bin()
        return self._bins[index]

    def _x(self, index: float) -> float:
        return min(index * self._bin_samples / (self._stop - self._first), 1) * _WIDTH

    def _lanes(self, time: Axis) -> Html:
        names = sorted(self.labels, key=lambda name: (name != NONE, name))
        plot = Plot(time, Axis("", 0, 1, tuple(names)), _WIDTH, _LANE * len(names))
        marks = []
        for lane, name in enumerate(reversed(names)):
            shares = [self._share(index, name) for index in range(max(self._bins) + 1)]
            runs, index = [], 0
            for share, run in itertools.groupby(shares):
                first, index = index, index + len(list(run))
                if share:
                    height = 4 + (_LANE - 8) * share
                    left, right = self._x(first), self._x(index)
                    runs.append(
                        f"M{left:.1f} {_LANE * (lane + 1) - 2}v{-height:g}H{right:.1f}v{height:g}z"
                    )
            marks.append(element("path", d="".join(runs), fill=_COLOURS.get(name, _JAMMING)))
        gaps = [
            f"M{self._x(i + 0.5):.1f} 0v{plot.height}" for i, b in self._bins.items() if b.has_gap
        ]
        marks.append(element("path", d="".join(gaps), stroke="#000", stroke_dasharray="3 2"))
        return plot.figure("Timeline" + " (gaps are dashed)" * bool(gaps), *marks)

    def _share(self, index: int, name: str) -> float:
        """In quarters, rounded up."""
        labels = self._bins[index].labels if index in self._bins else Counter()
        return -(-4 * labels[name] // labels.total()) / 4 if labels[name] else 0.0

    def _confidence(self, time: Axis) -> Html:
        plot = Plot(time, Axis("Confidence (%)", 0, 102), _WIDTH, 130)
        line, spread = [], []
        for index, each in sorted(self._bins.items()):
            if each.labels:
                mean = plot.at(0, 100 * each.confidence_sum / each.labels.total())[1]
                least = plot.at(0, 100 * each.least_confidence)[1]
                line.append(f"{self._x(index):.1f},{mean:.0f} {self._x(index + 1):.1f},{mean:.0f}")
                if least - mean > 1:
                    spread.append(f"M{self._x(index + 0.5):.1f} {mean:.0f}V{least:.0f}")
        return plot.figure(
            "Confidence in the label" + ": mean, and down to the least" * bool(spread),
            element("path", d="".join(spread), stroke=_LINE, opacity=0.3),
            element("polyline", points=" ".join(line), fill="none", stroke=_LINE, stroke_width=1.5),
        )
