"""The labels that a SigMF recording carries."""

import bisect
from typing import NamedTuple

from ..errors import InputError
from . import sigmf_metadata as meta
from .recording import Recording

# These mark the model's verdicts, as opposed to labels that somebody vouches for.
GENERATOR = "jamrec replay"
LIVE_GENERATOR = "jamrec live"


class Span(NamedTuple):
    """Labelled samples of the delivered stream, with all the keys of their annotation."""

    start: int
    count: int  # type: ignore[assignment]
    label: str
    fields: meta.Metadata


def labelled_spans(recording: Recording) -> list[Span]:
    """In order, cut to the delivered samples. Our own verdicts are no truth, and are left out."""
    metadata, length = recording.contents.metadata, recording.length or 0
    if metadata is None:
        return []
    origin = meta.index_origin(metadata) + recording.start
    captures = sorted(mark.offset - recording.start for mark in recording.contents.marks)
    spans = []
    for fields in metadata["annotations"]:
        is_verdict = fields.get("core:generator") in (GENERATOR, LIVE_GENERATOR)
        if is_verdict or not fields.get("core:label"):
            continue
        try:
            start = meta.count(fields, "core:sample_start") - origin
            # SigMF lets an annotation without a count run to the end of its capture.
            following = bisect.bisect_right(captures, start)
            capture_end = captures[following] if following < len(captures) else length
            end = start + meta.count(fields, "core:sample_count", capture_end - start)
        except InputError as error:
            raise InputError(f"{recording.path}: {error}") from None
        start, end = max(start, 0), min(end, length)
        if end > start:
            spans.append(Span(start, end - start, str(fields["core:label"]).strip(), fields))
    return sorted(spans, key=lambda span: span.start)
