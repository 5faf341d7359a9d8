"""SigMF recordings: where each capture's samples lie, and what it says of them."""

import contextlib
from pathlib import Path
from typing import IO

from ..errors import InputError
from . import sigmf_metadata as meta
from .contents import Contents, Selection
from .sample_types import SampleType
from .segments import Mark, parse_time
from .stored import Extent, StoredSamples, file_size


def read_pair(path: Path, selection: Selection, files: contextlib.ExitStack) -> Contents:
    """From either file of the pair."""
    meta_path = meta.sibling(path, ".sigmf-meta")
    if path.exists() and not meta_path.exists():
        raise InputError(
            f"its SigMF metadata, {meta_path.name}, is missing: put it beside the data, "
            "or give --format"
        )
    metadata = meta.read_metadata(meta_path)
    if metadata["global"].get("core:metadata_only") is True:
        raise InputError("is SigMF metadata only (core:metadata_only): it has no samples")
    name = meta.dataset_name(metadata)
    data_path = path.parent / name if name else meta.sibling(path, ".sigmf-data")
    if not data_path.is_file():
        raise InputError(f"its data file, {data_path.name}, is missing: put it in the same folder")
    if meta.is_stale(metadata, data_path):
        raise InputError(f"describes an earlier {data_path.name}: delete it, or name that file")
    data = files.enter_context(data_path.open("rb", buffering=0))
    contents = read_dataset(metadata, data, Extent(0, file_size(data)), selection)
    contents.meta_path, contents.data_path = meta_path, data_path
    return contents


def read_dataset(
    metadata: meta.Metadata, file: IO[bytes], dataset: Extent, selection: Selection
) -> Contents:
    """From parsed metadata and the bytes of `file` that are its dataset."""
    meta.check_supported(metadata)
    fields = metadata["global"]
    if "core:datatype" not in fields:
        raise InputError("its SigMF metadata lacks core:datatype: add it, such as cf32_le")
    sample_type = SampleType.parse(str(fields["core:datatype"]))
    channels = meta.count(fields, "core:num_channels", 1)
    origin = meta.index_origin(metadata)
    captures = sorted(metadata["captures"], key=lambda c: meta.count(c, "core:sample_start"))
    marks = [_mark(capture, origin) for capture in captures]
    if marks and marks[0].global_index is None:
        marks[0] = marks[0]._replace(global_index=marks[0].offset + origin)
    headers = [meta.count(capture, "core:header_bytes") for capture in captures]
    size = dataset.size - meta.count(fields, "core:trailing_bytes")
    if dataset.size and size - sum(headers[:1]) <= 0:
        raise InputError(
            f"core:header_bytes and core:trailing_bytes leave nothing of its {dataset.size} bytes"
        )
    starts = [mark.offset * channels * sample_type.size for mark in marks]
    extents = _extents(Extent(dataset.offset, size), starts, headers)
    samples = StoredSamples(file, sample_type, extents, selection.channel, channels)
    contents = Contents("SigMF", samples, meta.number(fields, "core:sample_rate"), marks)
    contents.metadata = metadata
    if samples.spare_bytes or (marks and marks[-1].offset > samples.starts[-1]):
        contents.notes.append("the data ends before its metadata says it does: was it cut short?")
    return contents


def _mark(capture: meta.Metadata, origin: int) -> Mark:
    mark = Mark(meta.count(capture, "core:sample_start") - origin)
    if (frequency := meta.number(capture, "core:frequency")) is not None:
        mark = mark._replace(frequency=float(frequency))
    if capture.get("core:global_index") is not None:
        mark = mark._replace(global_index=meta.count(capture, "core:global_index"))
    if capture.get("core:datetime"):
        time, step_s = parse_time(str(capture["core:datetime"]))
        mark = mark._replace(time=time, time_step_s=step_s)
    return mark


def _extents(dataset: Extent, starts: list[int], headers: list[int]) -> list[Extent]:
    """Cuts out each capture's header. `starts` count sample bytes only."""
    extents, position, skipped = [], 0, 0
    for start, header in zip(starts, headers, strict=True):
        if header and start + skipped < dataset.size:
            extents.append(Extent(dataset.offset + position, start + skipped - position))
            skipped += header
            position = start + skipped
    extents.append(Extent(dataset.offset + position, dataset.size - position))
    return [extent for extent in extents if extent.size > 0]
