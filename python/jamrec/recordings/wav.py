"""WAV and RF64 files with I on the left channel and Q on the right.

The chunks are walked here because audio libraries believe the length field, which SDR recorders
often leave wrong, and stop at the first `data` chunk, of which a KiwiSDR writes hundreds.
"""

import re
import struct
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import IO

from ..errors import InputError
from .contents import Contents, Selection
from .sample_types import SampleType, real_valued
from .segments import Mark
from .stored import Extent, StoredSamples, file_size, read_at

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_KINDS = {_PCM: {8: "u", 16: "i", 24: "i", 32: "i"}, _FLOAT: {32: "f", 64: "f"}}
_CHUNK_NAME = re.compile(rb"[A-Za-z_][A-Za-z0-9_ ]{3}")
_MAX_WRAPS = 1024  # of the 32-bit length field: files of up to 4 TiB


def matches(head: bytes) -> bool:
    """Whether a file starts as this format does."""
    return head[:4] in (b"RIFF", b"RF64", b"BW64") and head[8:12] == b"WAVE"


def read(file: IO[bytes], selection: Selection) -> Contents:
    """Every `data` chunk, in order."""
    notes: list[str] = []
    extents, headers = [], {}
    for name, extent in _chunks(file, notes):
        if name == b"data":
            extents.append(extent)
        elif name in (b"fmt ", b"auxi"):
            headers[name] = read_at(file, extent.offset, min(extent.size, 64))
    if len(headers.get(b"fmt ", b"")) < 16 or not extents:
        raise InputError("is a WAV file cut off before its format or its samples: copy it again")
    sample_type, channels, rate = _format(headers[b"fmt "])
    samples = StoredSamples(file, sample_type, extents, selection.channel, channels)
    return Contents("WAV", samples, rate or None, _marks(headers.get(b"auxi", b"")), notes)


def _chunks(file: IO[bytes], notes: list[str]) -> Iterator[tuple[bytes, Extent]]:
    end, position, long_size = file_size(file), 12, None
    while header := _header(file, position, end):
        name, size = header
        position += 8
        if name == b"ds64" and size >= 16 and position + 16 <= end:
            long_size = struct.unpack("<Q", read_at(file, position + 8, 8))[0]
        if name == b"data":
            stated = long_size if size == 0xFFFFFFFF and long_size is not None else size
            size = _true_size(file, position, stated, end)
            if size != stated:
                notes.append(
                    f"its header gives {stated} bytes of samples; the {size} there are read"
                )
        yield name, Extent(position, size)
        position += size + size % 2


def _header(file: IO[bytes], position: int, end: int) -> tuple[bytes, int] | None:
    if position + 8 > end:
        return None
    name, size = struct.unpack("<4sI", read_at(file, position, 8))
    return (name, size) if _CHUNK_NAME.fullmatch(name) else None


def _true_size(file: IO[bytes], position: int, stated: int, end: int) -> int:
    """The stated size, or that plus some 4 GiB, if what follows it is no longer samples."""
    for size in range(stated, end - position + 1, 2**32)[:_MAX_WRAPS]:
        if _chunks_follow(file, position + size + size % 2, end):
            return size
    return end - position


def _chunks_follow(file: IO[bytes], position: int, end: int) -> bool:
    # Samples can spell one chunk's name by chance, but hardly that of the next one as well.
    for _ in range(2):
        if position >= end:
            break
        header = _header(file, position, end)
        if header is None or header[0] == b"data":
            return header is not None
        position += 8 + header[1] + header[1] % 2
    return position <= end + 1


def _format(chunk: bytes) -> tuple[SampleType, int, float]:
    tag, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", chunk)
    if tag == _EXTENSIBLE and len(chunk) >= 26:
        tag = struct.unpack_from("<H", chunk, 24)[0]
    if channels % 2:
        raise real_valued("a mono WAV" if channels == 1 else f"a WAV of {channels} channels")
    stored_bits = -(-bits // 8) * 8
    if stored_bits not in _KINDS.get(tag, {}):
        raise InputError(f"is a WAV of encoding {tag} and {bits} bits: save it as PCM or float")
    return SampleType(_KINDS[tag][stored_bits], stored_bits), channels // 2, float(rate)


def _marks(auxi: bytes) -> list[Mark]:
    """SpectraVue's chunk, which most recorders copy: start time, stop time, tuned frequency."""
    if len(auxi) < 36 or auxi.startswith(b"<"):  # SDR Console puts XML under the same name
        return []
    year, month, _, day, hour, minute, second, millisecond = struct.unpack_from("<8H", auxi)
    frequency = float(struct.unpack_from("<I", auxi, 32)[0]) or None
    try:
        start = datetime(year, month, day, hour, minute, second, 1000 * millisecond, UTC)
    except ValueError:
        return [Mark(0, None, frequency)]
    return [Mark(0, (int(start.timestamp()), millisecond / 1000), frequency)]
