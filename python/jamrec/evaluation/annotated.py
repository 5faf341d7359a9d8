"""The labels that a SigMF recording's annotations give to its CPIs."""

import bisect
import collections
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..labels import NONE, TYPES, UNKNOWN
from ..radar import Radar
from ..recordings import Recording
from ..recordings.annotations import Span, labelled_spans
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


def radar_beside(path: Path, given: Radar | None) -> Radar:
    """The given radar, else the profile that has the recording's name, else its folder's."""
    if given:
        return given
    for profile in (path.with_suffix(".toml"), path.with_name("radar.toml")):
        if profile.is_file():
            return Radar.load(profile)
    raise InputError(f"{path} has no radar.toml beside it: give its profile with --radar")


def stretches(recording: Recording) -> list[Stretch]:
    assert recording.radar is not None and recording.length is not None
    starts = [segment.offset for segment in recording.segments]
    after_gap = recording.radar.replace(first_pulse=None)
    return [
        Stretch(start, stop, after_gap if start else recording.radar)
        for start, stop in zip(starts, [*starts[1:], recording.length], strict=True)
    ]


def labelled_cpis(recording: Recording) -> list[LabelledCpi]:
    """Those CPIs that lie within annotations, in order. A label "A|B" accepts either."""
    starts = []
    for first, stop, radar in stretches(recording):
        offsets = make_frames(radar, (stop - first) // radar.cpi_samples)["sample_start"] + first
        starts += offsets[offsets + radar.cpi_samples <= stop + 1].tolist()
    size, slack = radar.cpi_samples, _SLACK * radar.cpi_samples
    covering = collections.defaultdict(list)
    for span in _joined(labelled_spans(recording)):
        low = bisect.bisect_left(starts, span.start - slack)
        high = bisect.bisect_right(starts, span.start + span.count - size + slack)
        for start in starts[low:high]:
            covering[start].append(span)
    return [_labelled(start, covering[start]) for start in sorted(covering)]


def _joined(spans: Sequence[Span]) -> list[Span]:
    """Runs of touching annotations of one label, such as one for each pulse, become one."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else None
        if last and _facts(last) == _facts(span) and span.start <= last.start + last.count + 1:
            joined[-1] = last._replace(count=max(span.start + span.count - last.start, last.count))
        else:
            joined.append(span)
    return joined


def _facts(span: Span) -> tuple[object, ...]:
    return span.label.casefold(), span.fields.get("jamrec:jnr_db"), span.fields.get("jamrec:also")


def _labelled(start: int, spans: Sequence[Span]) -> LabelledCpi:
    words = [word.strip() for span in spans for word in span.label.split("|")]
    labels = [_OUR_SPELLING.get(word.casefold(), word) for word in words]
    jnr_db, also = spans[0].fields.get("jamrec:jnr_db"), spans[0].fields.get("jamrec:also")
    accepted = frozenset((*labels, *map(str, also if isinstance(also, list) else ())))
    jnr_db = jnr_db if isinstance(jnr_db, int | float) else math.nan
    return LabelledCpi(start, labels[0], jnr_db, accepted)
