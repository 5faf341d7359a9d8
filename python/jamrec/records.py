"""Result records: what every command prints and every socket sends (docs/records.md)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import orjson

from .errors import InputError

VERSION = 1
RECORD_TYPES = ("start", "cpi", "event", "gap", "heartbeat", "error", "end", "target")

Record = dict[str, Any]

_LINE = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE


def build(kind: str, /, **facts: Any) -> Record:
    """A record of one of `RECORD_TYPES`."""
    return {"version": VERSION, "type": kind, **facts}


def start(**facts: Any) -> Record:
    """Opens a run: its source, radar and model."""
    return build("start", **facts)


def gap(sample_start: int, lost_samples: int | None, **facts: Any) -> Record:
    """Samples are missing before `sample_start`; None where nobody knows how many."""
    return build("gap", sample_start=sample_start, lost_samples=lost_samples, **facts)


def heartbeat(**facts: Any) -> Record:
    """Says that a live receiver still runs, with its counts so far."""
    return build("heartbeat", **facts)


def error(message: str, **facts: Any) -> Record:
    """The failure that ends a run."""
    return build("error", message=message, **facts)


def end(**facts: Any) -> Record:
    """Closes a run, with its totals."""
    return build("end", **facts)


def target(file: str, label: str, confidence: float, **facts: Any) -> Record:
    """Whether a target in a SAR image is "true" or "false"."""
    return build("target", file=file, label=label, confidence=confidence, **facts)


def printable(text: object) -> str:
    """JSON cannot hold the bytes of a file name that is not UTF-8."""
    return str(text).encode(errors="backslashreplace").decode()


def decibels(value: float) -> float | None:
    """To a tenth, or None for NaN."""
    return None if math.isnan(value) else round(value, 1)


def encode(record: Record) -> bytes:
    """UTF-8 JSON. NaN and infinities become null."""
    return orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY)


def encode_lines(records: Iterable[Record]) -> bytes:
    """JSON Lines."""
    return b"".join([orjson.dumps(record, option=_LINE) for record in records])


def decode(text: bytes | str) -> Record:
    """Reads one record, refusing what is not one or comes from a newer gr-jamrec."""
    try:
        record = orjson.loads(text)
    except orjson.JSONDecodeError as cause:
        raise InputError(f"not a jamrec record: {cause}") from None
    if not (
        isinstance(record, dict)
        and isinstance(record.get("version"), int)
        and isinstance(record.get("type"), str)
    ):
        raise InputError("not a jamrec record: it has no version or no type")
    if record["version"] > VERSION:
        raise InputError(
            f"record version {record['version']} is newer than this gr-jamrec reads "
            f"({VERSION}): upgrade it"
        )
    return record
