"""SigMF metadata: finding it, parsing it and checking the fields that we rely on.

The sigmf package is not imported here: that and its schema check would be a fifth of the time to
a replay's first result, and would refuse recordings over keys that have no bearing on the samples.
"""

import json
import re
import zlib
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .stored import file_size, read_at

MAX_BYTES = 2**26
# Marks a clip of a longer stream, in which a profile's `first_pulse` has become sample 0.
STARTS_ON_CPI = "jamrec:starts_on_cpi"
# Of a file's first bytes, in a sidecar that we made for it.
HEAD_CHECKSUM = "jamrec:head_crc32"
_HEAD_BYTES = 2**20  # past the zeros of a radio's start-up
EXTENSION = {"name": "jamrec", "version": "1.0.0", "optional": True}
SPECIFICATION = "1.2.0"
# Extensions that only describe a recording: marked as required or not, they change no sample.
_HARMLESS = {"adsb", "antenna", "capture_details", "signal", "spatial", "traceability", "wifi"}
# Control characters, and the surrogates that stand for no byte.
_NOT_IN_NAMES = re.compile(r"[/\x00-\x1f\x7f-\x9f\ud800-\udc7f\udd00-\udfff]")

Metadata = dict[str, Any]


def parse_metadata(file: IO[bytes]) -> Metadata:
    """The JSON, with its three sections present and of the right kinds."""
    size = file_size(file)
    if size > MAX_BYTES:
        raise InputError(f"its SigMF metadata is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        metadata = json.loads(read_at(file, 0, size))
    except (ValueError, RecursionError) as error:
        raise InputError(f"its SigMF metadata is not valid JSON: {error}") from None
    if not isinstance(metadata, dict) or not isinstance(metadata.get("global"), dict):
        raise InputError('its SigMF metadata has no "global" object')
    for section in ("captures", "annotations"):
        metadata[section] = _objects(metadata.get(section), section)
    return metadata


def check_supported(metadata: Metadata) -> None:
    """Refuses a newer specification, and extensions that we would have to understand."""
    fields = metadata["global"]
    if _major(fields.get("core:version")) > _major(SPECIFICATION):
        raise InputError(f"is SigMF {fields['core:version']!s:.20}, newer than 1.x: upgrade jamrec")
    for extension in extensions(metadata):
        name = str(extension.get("name"))
        if name == EXTENSION["name"]:
            if _major(extension.get("version")) > _major(EXTENSION["version"]):
                raise InputError("has annotations from a newer gr-jamrec: upgrade gr-jamrec")
        elif extension.get("optional") is False and name not in _HARMLESS:
            raise InputError(
                f"requires the SigMF extension {name!r:.40}, which jamrec does not know: "
                'if it does not change the samples, mark it "optional": true'
            )


def extensions(metadata: Metadata) -> list[Metadata]:
    """The declared extensions."""
    return _objects(metadata["global"].get("core:extensions"), "core:extensions")


def number(fields: Metadata, key: str) -> float | None:
    """A numeric field, or None where it is absent."""
    value = fields.get(key)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise InputError(f"{key} must be a finite number without quotes, not {value!r:.40}")
    return value


def count(fields: Metadata, key: str, default: int = 0) -> int:
    """A field that counts samples or bytes."""
    value = number(fields, key)
    if value is not None and not (0 <= value < 2**63 and value == int(value)):
        raise InputError(f"{key} must be a whole number from 0 to 2^63, not {value:.6g}")
    return default if value is None else int(value)


def index_origin(metadata: Metadata) -> int:
    """The index of the file's first sample: a split recording numbers on from `core:offset`."""
    offset = count(metadata["global"], "core:offset")
    starts = [count(capture, "core:sample_start") for capture in metadata["captures"]]
    return offset if min(starts, default=offset) >= offset else 0


def dataset_name(metadata: Metadata) -> str | None:
    """The file of another format that this metadata describes, if any."""
    name = metadata["global"].get("core:dataset")
    if name is not None and (not isinstance(name, str) or _NOT_IN_NAMES.search(name)):
        raise InputError(f"core:dataset must name a file in the same folder, not {name!r:.60}")
    return name or None


def sibling(path: Path, suffix: str) -> Path:
    """The other file of a pair, whose extension is in the same letter case."""
    return path.with_suffix(suffix.upper() if path.suffix.isupper() else suffix)


def sidecar_paths(path: Path) -> list[Path]:
    """Where metadata for a file of another format may lie; the second tells a.cf32 from a.wav."""
    return [path.with_suffix(".sigmf-meta"), Path(f"{path}.sigmf-meta")]


def described_file(meta_path: Path, with_samples: bool = False) -> str | None:
    """The name of the file that a sidecar is about, or None.

    `with_samples` counts only a sidecar that also says how to read that file's samples.
    """
    try:
        metadata = read_metadata(meta_path)
        annotated = None if with_samples else metadata["global"].get("jamrec:recording")
        return dataset_name(metadata) or annotated
    except (InputError, OSError):
        return None


def find_metadata(path: Path, with_samples: bool = False) -> Path | None:
    """The sidecar that names this file."""
    sidecars = sidecar_paths(path)
    return next(
        (meta for meta in sidecars if described_file(meta, with_samples) == path.name), None
    )


def read_metadata(path: Path) -> Metadata:
    with path.open("rb") as file:
        return parse_metadata(file)


def head_checksum(path: Path) -> int:
    with path.open("rb") as file:
        return zlib.crc32(file.read(_HEAD_BYTES))


def is_stale(metadata: Metadata, data_path: Path) -> bool:
    """Whether we wrote it for an earlier file of this name, whose format may have differed."""
    checksum = metadata["global"].get(HEAD_CHECKSUM)
    return checksum is not None and checksum != head_checksum(data_path)


def _objects(value: Any, name: str) -> list[Metadata]:
    if value and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise InputError(f'"{name}" in its SigMF metadata must be a list of objects')
    return value or []


def _major(version: Any) -> int:
    digits = str(version).lstrip("v").partition(".")[0][:9]
    return int(digits) if digits.isdecimal() else 0
