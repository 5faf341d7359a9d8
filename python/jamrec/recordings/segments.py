"""From the times and indices that a file notes down to the gaps and retunes that they imply."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from ..errors import InputError

# Whole seconds and a fraction: one double holding an epoch time has steps of 238 ns.
Time = tuple[int, float]


class Mark(NamedTuple):
    """What a file says about one of its samples."""

    offset: int
    time: Time | None = None
    frequency: float | None = None
    global_index: int | None = None
    time_step_s: float = 0.0  # the last digit of `time`


@dataclass(frozen=True)
class Segment:
    """An unbroken run of samples at one frequency, from `offset` to the next segment."""

    offset: int
    time: Time | None = None
    frequency: float | None = None
    lost_samples: int | None = 0  # just before `offset`; None for a gap of unknown length


def later(time: Time, seconds: float) -> Time:
    """`time` moved on, with its fraction back in 0..1."""
    whole = math.floor(time[1] + seconds)
    return time[0] + whole, time[1] + seconds - whole


def parse_time(text: str) -> tuple[Time, float]:
    """An ISO 8601 time (UTC unless it says otherwise) with every digit kept, and its last step."""
    digits = re.search(r"[.,](\d+)", text)
    try:
        moment = datetime.fromisoformat(re.sub(r"[.,]\d+", "", text.strip().upper(), count=1))
    except ValueError:
        raise InputError(f"{text!r:.60} is not a time like 2026-07-16T09:14:22.5Z") from None
    seconds = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    decimals = digits[1][:15] if digits else ""
    return (seconds, float(f"0.{decimals}")), 10.0 ** -len(decimals)


def format_time(time: Time) -> str:
    """As SigMF writes it, to the picosecond."""
    carry, picoseconds = divmod(round(time[1] * 1e12), 10**12)
    moment = datetime.fromtimestamp(time[0] + carry, UTC)
    return f"{moment:%Y-%m-%dT%H:%M:%S}.{picoseconds:012d}Z"


def time_at(segment: Segment, offset: int, stream_rate: float | None) -> Time | None:
    """When the sample at `offset` was taken, if the stream ran on unbroken from `segment`."""
    if segment.time is None or offset == segment.offset:
        return segment.time
    return later(segment.time, (offset - segment.offset) / stream_rate) if stream_rate else None


def find_segments(marks: list[Mark], stream_rate: float | None, duty: float = 1.0) -> list[Segment]:
    """Keeps only the marks that change something.

    `stream_rate` is stored samples per second, and `duty` the share of all samples that a range
    gate stores.
    """
    if not marks:
        return [Segment(0)]
    step_s = min((mark.time_step_s for mark in marks if mark.time), default=0.0)
    counted = marks[0]
    start_time = time_at(Segment(counted.offset, counted.time), 0, stream_rate)
    segments = [Segment(0, start_time, counted.frequency)]
    for mark in marks[1:]:
        last = segments[-1]
        if mark.global_index is not None and counted.global_index is not None:
            lost = _lost_by_index(counted, mark, duty)
        else:
            lost = _lost_by_time(time_at(last, mark.offset, stream_rate), mark, stream_rate, step_s)
        if mark.global_index is not None or lost != 0:
            counted = mark
        frequency = last.frequency if mark.frequency is None else mark.frequency
        if lost != 0 or (last.frequency is not None and frequency != last.frequency):
            # Counting samples is exact, where a printed time is rounded.
            time = None if lost is None else time_at(last, mark.offset + lost, stream_rate)
            segments.append(Segment(mark.offset, time or mark.time, frequency, lost))
        elif frequency != last.frequency:
            segments[-1] = Segment(last.offset, last.time, frequency, last.lost_samples)
    return segments


def _lost_by_index(before: Mark, mark: Mark, duty: float) -> int | None:
    assert before.global_index is not None and mark.global_index is not None
    stored, advanced = mark.offset - before.offset, mark.global_index - before.global_index
    if advanced == stored:
        return 0
    # A gated recorder counts the samples between its gates too, and those are not losses.
    lost = round(advanced * duty) - stored
    if duty < 1 and abs(advanced - stored / duty) <= 1:
        return 0
    return lost if lost > 0 else None


def _lost_by_time(due: Time | None, mark: Mark, rate: float | None, step_s: float) -> int | None:
    if due is None or mark.time is None or rate is None:
        return 0
    late_s = (mark.time[0] - due[0]) + (mark.time[1] - due[1])
    if abs(late_s) <= step_s + 0.5 / rate:
        return 0
    return round(late_s * rate) if late_s > 0 and step_s * rate <= 1 else None
