"""Records as PMT dictionaries."""

from typing import Any

import pmt

from ..records import Record

# A PMT string is a symbol, which is never freed, so text that can differ every time goes as bytes.
_FREE_TEXT = frozenset({"file", "message"})


def to_pmt(record: Record) -> Any:
    """Lists become vectors, since GNU Radio cannot read an empty tuple back.

    `time` takes the form of an rx_time tag.
    """
    # dict_add would search the whole dictionary for each key.
    entries = pmt.make_dict()
    for key, value in reversed(record.items()):
        if key == "time" and isinstance(value, list):
            converted = time_to_pmt(*value)
        elif key in _FREE_TEXT and isinstance(value, str):
            converted = pmt.init_u8vector(len(value.encode()), list(value.encode()))
        else:
            converted = _convert(value)
        entries = pmt.acons(pmt.intern(key), converted, entries)
    return entries


def time_to_pmt(seconds: int, fraction: float) -> Any:
    return pmt.make_tuple(pmt.from_uint64(seconds), pmt.from_double(fraction))


def serialise(record: Record) -> bytes:
    return pmt.serialize_str(to_pmt(record))


def _convert(value: Any) -> Any:
    if isinstance(value, float):
        return pmt.from_double(value)
    if isinstance(value, dict):
        return to_pmt(value)
    if isinstance(value, list | tuple):
        elements = pmt.make_vector(len(value), pmt.PMT_NIL)
        for index, element in enumerate(value):
            pmt.vector_set(elements, index, _convert(element))
        return elements
    return pmt.to_pmt(value)
