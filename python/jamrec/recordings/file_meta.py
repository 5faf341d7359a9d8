"""What GNU Radio's File Meta Sink writes: segments whose headers are inline or in FILE.hdr."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .contents import Contents, Selection
from .sample_types import SampleType, real_valued
from .segments import Mark, later
from .stored import Extent, StoredSamples, file_size, read_at

_FIXED_BYTES = 149
_MAX_EXTRA_BYTES = 2**20
_TYPES = {0: "ci8", 1: "ci16", 2: "ci32", 5: "cf32", 6: "cf64"}
_FIELDS = {
    "version": int,
    "rx_rate": float,
    "rx_time": tuple,
    "type": int,
    "cplx": bool,
    "strt": int,
    "bytes": int,
}
# A serialised dictionary (a list of pairs before GNU Radio 3.9), then its first key.
_DICTIONARY_STARTS = (b"\x09\x07\x02", b"\x07\x07\x02")


def read_if_present(
    path: Path, file: IO[bytes], selection: Selection, files: contextlib.ExitStack
) -> Contents | None:
    """None unless `path` is such a recording, its detached header, or that header's data."""
    if not _header_at(file, 0):
        detached = Path(f"{path}.hdr")
        if not detached.is_file():
            return None
        headers = files.enter_context(detached.open("rb"))
        return _read(headers, file, selection) if _header_at(headers, 0) else None
    if path.suffix.lower() != ".hdr":
        return _read(file, file, selection)
    data_path = path.with_suffix("")
    if not data_path.is_file():
        raise InputError(
            f"is a detached GNU Radio header whose data file, {data_path.name}, is missing: "
            "put it in the same folder"
        )
    contents = _read(file, files.enter_context(data_path.open("rb", buffering=0)), selection)
    contents.data_path = data_path
    return contents


def _read(headers: IO[bytes], data: IO[bytes], selection: Selection) -> Contents:
    notes: list[str] = []
    segments = [segment for segment in _segments(headers, data, notes) if segment[1].size]
    if not segments:
        raise InputError("is empty: it holds a GNU Radio header and no samples")
    first = segments[0][0]
    if not first["cplx"]:
        raise real_valued("GNU Radio file-meta with cplx false")
    if first["type"] not in _TYPES:
        raise InputError(f"has GNU Radio file type {first['type']}: record float or short")
    for header, _ in segments:
        if any(header[key] != first[key] for key in ("rx_rate", "type", "cplx")):
            raise InputError("changes its sample rate or type part-way: split it there")
    extents = [extent for _, extent in segments]
    samples = StoredSamples(
        data, SampleType.parse(_TYPES[first["type"]]), extents, selection.channel
    )
    marks = list(map(_mark, (header for header, _ in segments), samples.starts))
    marks[1:] = [_if_news(*pair, first["rx_rate"]) for pair in itertools.pairwise(marks)]
    return Contents("GNU Radio file-meta", samples, first["rx_rate"], marks, notes)


def _segments(
    headers: IO[bytes], data: IO[bytes], notes: list[str]
) -> Iterator[tuple[dict[str, Any], Extent]]:
    inline, headers_end, data_end = headers is data, file_size(headers), file_size(data)
    position = offset = 0
    while position + _FIXED_BYTES <= headers_end:
        header = _parse(headers, position)
        position += header["strt"]
        offset = position if inline else offset
        size, left = header["bytes"], max(data_end - offset, 0)
        # A recorder that was killed never went back to fill in its last segment's size.
        unfinished = size == 0 and not _header_at(headers, position)
        if size > left or (unfinished and left):
            notes.append(f"its last header gives {size} bytes; the {left} there are read")
            yield header, Extent(offset, left)
            return
        yield header, Extent(offset, size)
        offset += size
        position = offset if inline else position


def _header_at(file: IO[bytes], position: int) -> bool:
    head = read_at(file, position, _FIXED_BYTES)
    return head.startswith(_DICTIONARY_STARTS) and b"rx_rate" in head and b"strt" in head


def _parse(file: IO[bytes], position: int) -> dict[str, Any]:
    header = _dictionary(read_at(file, position, _FIXED_BYTES), list(_FIELDS))
    if not all(isinstance(header.get(key), kind) for key, kind in _FIELDS.items()):
        raise InputError(f"its GNU Radio header at byte {position} is damaged")
    if header["version"] != 0:
        raise InputError(f"is GNU Radio file-meta version {header['version']}: only 0 is known")
    extra_bytes = header["strt"] - _FIXED_BYTES
    if not 0 <= extra_bytes <= _MAX_EXTRA_BYTES or header["bytes"] < 0:
        raise InputError(f"its GNU Radio header claims {header['strt']} bytes: the limit is 1 MiB")
    return header | _dictionary(read_at(file, position + _FIXED_BYTES, extra_bytes), ["rx_freq"])


def _dictionary(serialised: bytes, keys: list[str]) -> dict[str, Any]:
    """Empty where the bytes are no PMT dictionary."""
    import pmt

    if not serialised.startswith(_DICTIONARY_STARTS):
        return {}
    try:
        entries = pmt.deserialize_str(serialised)
        found = {key: pmt.dict_ref(entries, pmt.intern(key), pmt.PMT_NIL) for key in keys}
        return {key: pmt.to_python(value) for key, value in found.items()}
    except (RuntimeError, ValueError, TypeError, MemoryError):
        return {}


def _mark(header: dict[str, Any], offset: int) -> Mark:
    time, frequency = None, header.get("rx_freq")
    match header["rx_time"]:
        case (int(seconds), float(fraction)) if seconds < 2**40 and abs(fraction) < 2**40:
            time = later((seconds, 0.0), fraction)
    known = isinstance(frequency, float | int) and math.isfinite(frequency)
    return Mark(offset, time, float(header["rx_freq"]) if known else None)


def _if_news(before: Mark, mark: Mark, rate: float) -> Mark:
    """Without a new rx_time tag the sink repeats its last time, or counts on from that."""
    if before.time and mark.time:
        elapsed = ((mark.time[0] - before.time[0]) + (mark.time[1] - before.time[1])) * rate
        if elapsed == 0 or abs(elapsed - (mark.offset - before.offset)) < 0.5:
            return mark._replace(time=None)
    return mark
