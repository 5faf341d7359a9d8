"""The labels that a recording's SigMF metadata gives it."""

import bisect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..radar import Radar
from . import sigmf_metadata as meta
from .opening import open_recording
from .recording import Recording

# These mark the model's verdicts, as opposed to labels that somebody vouches for.
GENERATOR = "jamrec replay"
LIVE_GENERATOR = "jamrec live"
# How the samples were read when an annotation was made.
STREAM, SWAPPED = "jamrec:stream", "jamrec:swap_iq"

_STREAM_NAME = re.compile(r"(?:(.+) )?channel (\d{1,9})", re.DOTALL)


class Span(NamedTuple):
    """Labelled samples of the delivered stream, with all the keys of their annotation."""

    start: int
    count: int  # type: ignore[assignment]
    label: str
    fields: meta.Metadata


def open_labelled(path: Path, radar: Radar | None = None) -> Recording:
    """Opens the channel and member that the labels are about, as it was read for them."""
    is_pair = path.suffix.lower() in (".sigmf-meta", ".sigmf-data")
    try:
        metadata = meta.read_metadata(meta.sibling(path, ".sigmf-meta")) if is_pair else None
    except (InputError, OSError):
        metadata = None  # opening it says why
    labels = _labels(metadata) if metadata else ()
    streams = {(str(each[STREAM]), each.get(SWAPPED) is True) for each in labels if STREAM in each}
    if len(streams) > 1:
        raise InputError(f"{path}: its labels differ in {STREAM} or {SWAPPED}: keep those of one")
    name, swapped = streams.pop() if streams else ("channel 0", False)
    if not (parts := _STREAM_NAME.fullmatch(name)):
        raise InputError(f'{path}: {STREAM} must be like "channel 0", not {name!r:.60}')
    return open_recording(path, radar, member=parts[1], channel=int(parts[2]), swap_iq=swapped)


def labelled_spans(recording: Recording) -> list[Span]:
    """In order, cut to the delivered samples."""
    try:
        documents = filter(None, (recording.contents.metadata, _unread_sidecar(recording)))
        spans = [span for metadata in documents for span in _spans(recording, metadata)]
    except InputError as error:
        raise InputError(f"{recording.path}: {error}") from None
    return sorted(spans, key=lambda span: span.start)


def _labels(metadata: meta.Metadata) -> Iterator[meta.Metadata]:
    """Our own verdicts are no truth, and are left out."""
    for fields in metadata["annotations"]:
        is_verdict = fields.get("core:generator") in (GENERATOR, LIVE_GENERATOR)
        if fields.get("core:label") and not is_verdict:
            yield fields


def _unread_sidecar(recording: Recording) -> meta.Metadata | None:
    """That of a file which was opened by its own header or extension."""
    path = None if recording.contents.meta_path else meta.find_metadata(recording.path)
    if path is None:
        return None
    metadata = meta.read_metadata(path)
    meta.check_supported(metadata)
    if not any(_labels(metadata)):
        return None
    if meta.is_stale(metadata, recording.path):
        raise InputError(f"{path.name} labels an earlier recording of this name: move it away")
    channels = getattr(recording.contents.samples, "channels", 1)
    if meta.count(metadata["global"], "core:num_channels", channels) != channels:
        raise InputError("its labels need --channel-block: save that channel as a file of its own")
    return metadata


def _spans(recording: Recording, metadata: meta.Metadata) -> Iterator[Span]:
    origin, length = meta.index_origin(metadata) + recording.start, recording.length or 0
    captures = sorted(mark.offset - recording.start for mark in recording.contents.marks)
    for fields in _labels(metadata):
        start = meta.count(fields, "core:sample_start") - origin
        # SigMF lets an annotation without a count run to the end of its capture.
        following = bisect.bisect_right(captures, start)
        capture_end = captures[following] if following < len(captures) else length
        end = start + meta.count(fields, "core:sample_count", capture_end - start)
        start, end = max(start, 0), min(end, length)
        if end > start and fields.get(STREAM, recording.stream_name) == recording.stream_name:
            yield Span(start, end - start, str(fields["core:label"]).strip(), fields)
