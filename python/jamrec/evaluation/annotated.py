"""The labels that a SigMF recording's annotations give to its CPIs."""

import bisect
import collections
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..labels import NONE, TYPES, UNKNOWN
from ..radar import Radar
from ..recordings import Recording
from ..recordings.annotations import Span, labelled_spans, open_labelled
from ..verdict import make_frames

_OUR_SPELLING = {label.casefold(): label for label in (*TYPES, NONE, UNKNOWN)}
# People draw annotations by eye, so one may miss this share of a CPI and still label it.
_SLACK = 0.05


class LabelledCpi(NamedTuple):
    """`accepted` holds `label` and any other answer that is as right. `jnr_db` may be NaN."""

    start: int
    label: str
    jnr_db: float
    accepted: frozenset[str]


class Stretch(NamedTuple):
    """Samples without a gap, and the radar with its `first_pulse` counted from their start."""

    start: int
    stop: int
    radar: Radar


def profiles_beside(path: Path) -> tuple[Path, Path]:
    return path.with_suffix(".toml"), path.with_name("radar.toml")


def open_with_profile(path: Path, given: Radar | None) -> Recording:
    """With the given radar, else the profile that has the recording's name, else its folder's."""
    radar = given or next(map(Radar.load, filter(Path.is_file, profiles_beside(path))), None)
    recording = open_labelled(path, radar)  # a fault of the file is named before a missing profile
    if radar is None:
        recording.close()
        raise InputError(f"{path} has no radar.toml beside it: give its profile with --radar")
    return recording


def stretches(recording: Recording) -> Iterator[Stretch]:
    """They hold a replay's CPIs, which keep in step over a retune or a gap of known length."""
    radar, segments = recording.radar, recording.segments
    assert recording.length is not None
    ends = [*(each.offset for each in segments[1:]), recording.length]
    gaps = [*(each.offset for each in segments if each.lost_samples != 0), recording.length]
    pulse, timed = radar.first_pulse or 0.0, radar.first_pulse is not None
    for segment, end in zip(segments, ends, strict=True):
        if segment.lost_samples is None:
            pulse, timed = segment.offset, False
        pulse -= segment.lost_samples or 0
        first = segment.offset + max(radar.first_cpi(pulse - segment.offset), 0)
        if first < end:
            # Its last CPI may run on over a retune, but no further CPI fits.
            stop = min(end + radar.cpi_samples - 2, gaps[bisect.bisect_left(gaps, end)])
            yield Stretch(int(first), stop, radar.replace(first_pulse=first % 1 if timed else None))


def labelled_cpis(recording: Recording) -> list[LabelledCpi]:
    """Those CPIs that lie within annotations, in order. A label "A|B" accepts either."""
    starts = []
    for first, stop, radar in stretches(recording):
        offsets = make_frames(radar, (stop - first) // radar.cpi_samples)["sample_start"] + first
        spare = stop == recording.length  # The last CPI of a file can be one sample short.
        starts += offsets[offsets + radar.cpi_samples <= stop + spare].tolist()
    by_label = collections.defaultdict(list)
    for span in labelled_spans(recording):
        by_label[span.label.casefold()].append(span)
    covering, cpi_starts = collections.defaultdict(list), np.array(starts)
    for spans in by_label.values():
        for start, span in _covered(cpi_starts, recording.radar.cpi_samples, spans):
            covering[start].append(span)
    return [_labelled(start, covering[start]) for start in sorted(covering)]


def _covered(starts: np.ndarray, size: int, spans: Sequence[Span]) -> Iterator[tuple[int, Span]]:
    """The CPIs that `spans` cover between them, each with the last to begin before its middle."""
    firsts, counts = np.array([span[:2] for span in spans]).T
    stops = np.maximum.accumulate(firsts + counts)
    fresh = np.maximum(firsts, np.r_[0, stops[:-1]])
    edges, totals = np.c_[fresh, stops].ravel(), np.r_[0, (stops - fresh).cumsum()].repeat(2)[1:-1]
    starts = starts[slice(*starts.searchsorted([firsts[0] - size, stops[-1]]))]
    covered = np.interp(starts + size, edges, totals) - np.interp(starts, edges, totals)
    starts = starts[covered >= (1 - _SLACK) * size]
    latest = firsts.searchsorted(starts + size // 2, "right") - 1
    return zip(starts.tolist(), (spans[index] for index in latest), strict=True)


def _labelled(start: int, spans: Sequence[Span]) -> LabelledCpi:
    # Jamming that is marked within a stretch of `none` is the CPI's label.
    jammed = [span for span in spans if span.label.casefold() != NONE]
    spans = sorted(jammed or spans, key=lambda span: span.start)
    words = [word.strip() for span in spans for word in span.label.split("|")]
    labels = [_OUR_SPELLING.get(word.casefold(), word) for word in words]
    jnr_db, also = spans[0].fields.get("jamrec:jnr_db"), spans[0].fields.get("jamrec:also")
    accepted = frozenset((*labels, *map(str, also if isinstance(also, list) else ())))
    jnr_db = jnr_db if isinstance(jnr_db, int | float) else math.nan
    return LabelledCpi(start, labels[0], jnr_db, accepted)
