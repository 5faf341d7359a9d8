"""Records as short lines for people. They may come from another machine, so none is trusted."""

from ..records import Record
from ..terminal import plain

MAX_LINE = 300


def short_line(text: str) -> str:
    return plain(text[:MAX_LINE])


def verdict(record: Record) -> str:
    text = f"{record['label']}, confidence {record['confidence']:.2f}"
    if record.get("jnr_db") is not None:
        text += f", JNR {record['jnr_db']:z.0f} dB"
    return text


def totals(record: Record) -> str:
    return "{classified} CPIs classified, {skipped} skipped, {lost} lost".format_map(record)


def narrate(record: Record) -> str | None:
    """What is news in a record; None for the routine ones."""
    match record:
        case {"type": "event", "state": "start"}:
            flags = "".join(f", {flag}" for flag in record.get("flags", ()))
            return f"jamming at CPI {record['seq']}: {verdict(record)}{flags}"
        case {"type": "event"}:
            return f"{record['label']} ended after {record['cpis']} CPIs"
        case {"type": "gap", "lost_samples": None}:
            return "gap of unknown length"
        case {"type": "gap"}:
            return f"gap of {record['lost_samples']} samples"
        case {"type": "start", "source": source, "radar": {"sample_rate": rate}}:
            return f"started: {source} at {rate / 1e6:.9g} MS/s"
        case {"type": "start"}:
            return "started"
        case {"type": "error"}:
            return f"failed: {record['message']}"
        case {"type": "end", "classified": _}:
            return f"ended: {totals(record)}"
        case {"type": "end"}:
            return "ended"
        case {"type": "target"}:
            return f"{record['file']}: {record['label']} target"
    return None
