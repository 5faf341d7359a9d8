"""MIDAS Blue files of type 1000 (a vector) and 2000 (frames), by the sigmf package's parser."""

import struct
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .contents import Contents, Selection
from .sample_types import SampleType, real_valued
from .segments import Mark, Time, later
from .stored import Extent, StoredSamples, file_size, read_at

_TYPES = {"B": "i8", "I": "i16", "U": "u16", "L": "i32", "F": "f32", "D": "f64"}
_SECONDS_1950_TO_1970 = 631152000
_MAX_EXTENDED_BYTES = 2**20
_HERTZ = 3  # the code of that unit


def matches(head: bytes) -> bool:
    """Whether a file starts as this format does."""
    return head[:8] in (b"BLUEEEEI", b"BLUEIEEE")


def read(file: IO[bytes], selection: Selection) -> Contents:
    """The samples, with the rate and time of the header."""
    size = file_size(file)
    fixed, adjunct = _headers(file)
    if fixed["detached"]:
        raise InputError("is a detached Blue header: give its .det file, with --format")
    if adjunct["xunits"] == _HERTZ:
        raise InputError("is a Blue file of spectra, not of IQ samples in time")
    mode, component = fixed["format"]
    if mode == "S":
        raise real_valued(f"Blue format {fixed['format']}")
    if component not in _TYPES:
        raise InputError(f"has the Blue format {fixed['format']!r}: convert it to CI or CF")
    order = "be" if fixed["data_rep"] == "IEEE" else "le"
    start, stated = fixed["data_start"], fixed["data_size"]
    if not (256 <= start <= size and 0 <= stated <= 2**50):
        raise InputError(
            f"its Blue header puts {stated:g} bytes of samples at byte {start:g} of {size}: "
            "the header is damaged"
        )
    extent = Extent(int(start), min(int(stated), size - int(start)))
    sample_type = SampleType.parse(f"c{_TYPES[component]}_{order}")
    samples = StoredSamples(file, sample_type, [extent], selection.channel)
    start_mark = Mark(0, _start_time(fixed["timecode"], adjunct["xstart"]))
    contents = Contents("MIDAS Blue", samples, 1 / adjunct["xdelta"], [start_mark])
    if extent.size < stated:
        contents.notes.append(
            f"holds {extent.size} of the {stated:.0f} bytes that its header gives"
        )
    return contents


def _headers(file: IO[bytes]) -> tuple[dict[str, Any], dict[str, Any]]:
    from sigmf.convert.blue import read_hcb
    from sigmf.error import SigMFError

    head = read_at(file, 0, 512)
    if len(head) < 512:
        raise InputError("is a Blue file cut off inside its header: copy it again")
    if head[4:8] != head[8:12]:
        raise InputError("is a Blue file whose header and data differ in byte order: convert it")
    order = "<" if head[4:8] == b"EEEI" else ">"
    block, extended, kind = struct.unpack_from(f"{order}2i16xi", head, 24)
    if kind not in (1000, 1001, 2000):
        raise InputError(f"is a Blue file of type {kind}: convert it to type 1000 or 2000")
    if not 0 <= extended <= _MAX_EXTENDED_BYTES or block < 0:
        raise InputError(f"its Blue keywords take {extended} bytes: the limit is 1 MiB")
    try:
        return read_hcb(Path(file.name))
    except SigMFError as error:
        raise InputError(f"its Blue header cannot be used: {error!s:.100}") from None


def _start_time(timecode: float, xstart: float) -> Time | None:
    if 0 < timecode < 1e10 and abs(xstart) < 1e10:
        return later(later((-_SECONDS_1950_TO_1970, 0.0), timecode), xstart)
    return None
