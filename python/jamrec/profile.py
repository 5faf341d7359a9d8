"""Radar profiles on disk: TOML in SI units (docs/profile.md)."""

import contextlib
import dataclasses
import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import numpy as np

from .errors import InputError
from .files import atomic_write, check_writable
from .radar import MAX_STRIDE, Radar

VERSION = 1
REFERENCE_SUFFIX = ".reference.cf32"
MAX_BYTES = 2**16

_FIELDS = dataclasses.fields(Radar)
_KEYS = [field.name for field in _FIELDS]
_REQUIRED = [field.name for field in _FIELDS if field.default is dataclasses.MISSING]
# What engineers also call them. These are only suggested: their units may not be ours.
_OTHER_NAMES = {
    "fs": "sample_rate",
    "samp_rate": "sample_rate",
    "bw": "bandwidth",
    "pw": "pulse_width",
    "tau": "pulse_width",
    "prf": "pri, which is 1 / PRF",
    "prt": "pri",
    "fc": "carrier",
    "frequency": "carrier",
    "center_freq": "carrier",
}


def load_profile(path: str | os.PathLike[str]) -> Radar:
    """Reads and checks a profile. Every refusal starts with the file's name."""
    path = Path(path)
    try:
        values = _values(_parse(path))
        if "reference" in values:
            values["reference"] = _read_reference(path.parent, values)
        return Radar(**values)
    except OSError as error:
        raise InputError(f"{path}: cannot read the radar profile: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def format_profile(radar: Radar, reference_name: str = "reference.cf32") -> str:
    """The profile's text; a measured pulse is referred to by `reference_name`."""
    lines = [f"version = {VERSION}"]
    for key in _KEYS:
        value = getattr(radar, key)
        if isinstance(value, np.ndarray):
            value = reference_name
        if value is not None:
            lines.append(f"{key} = {_toml_value(value)}")
    return "\n".join(lines) + "\n"


def save_profile(radar: Radar, path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Writes the profile and, beside it, the measured pulse if there is one."""
    check_writable(path, overwrite)
    reference = Path(path).with_suffix(REFERENCE_SUFFIX)
    if radar.reference is not None:
        with atomic_write(reference, overwrite) as file:
            file.write(radar.reference.tobytes())
    with atomic_write(path, overwrite) as file:
        file.write(format_profile(radar, reference.name).encode())


def _toml_value(value: str | float) -> str:
    if isinstance(value, str):
        return '"' + re.sub(r'["\\\x00-\x1f\x7f]', lambda c: f"\\u{ord(c[0]):04x}", value) + '"'
    if isinstance(value, int) or value == 0 or 0.1 <= abs(value) < 1e4:
        return repr(value)
    return np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")


def _parse(path: Path) -> dict[str, Any]:
    # Only comments hold anything but ASCII, so a "µs" saved by Notepad need not stop us.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES + 1).replace("\N{NO-BREAK SPACE}", " ")
    if len(text) > MAX_BYTES:
        raise InputError(f"is over {MAX_BYTES // 1024} KiB, so it is not a radar profile")
    if "\0" in text:
        raise InputError("is not UTF-8 text: save the radar profile as UTF-8")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        culprit = text.split("\n")[int(line[1]) - 1] if line else text.rstrip().split("\n")[-1]
        raise InputError(
            f"is not valid TOML: {error} in {culprit.strip()!r:.60}; "
            'write each key once, as in pri = 200e-6 or sweep = "up"'
        ) from None


def _values(table: dict[str, Any]) -> dict[str, Any]:
    pairs = []
    for key, value in table.items():
        is_heading = key.lower() == "radar" and isinstance(value, dict)
        pairs += list(value.items()) if is_heading else [(key, value)]
    values = {key.lower(): value for key, value in pairs}
    if len(values) < len(pairs):
        raise InputError("gives one key twice, perhaps in different letter cases: keep one")
    version = values.pop("version", VERSION)
    if version not in (VERSION, str(VERSION)):
        raise InputError(
            f"is a version {version!r:.20} profile, and this gr-jamrec reads version {VERSION}: "
            "upgrade gr-jamrec"
        )
    for key, value in values.items():
        if key not in _KEYS:
            raise InputError(f"unknown key {key!r:.60}: {_suggestion(key)}")
        if isinstance(value, str) and key not in ("sweep", "reference"):
            with contextlib.suppress(ValueError):
                values[key] = float(value)
    if missing := [key for key in _REQUIRED if key not in values]:
        raise InputError(f"lacks {', '.join(missing)}: `jamrec inspect` can estimate a profile")
    return values


def _suggestion(key: str) -> str:
    names = {name: name for name in _KEYS} | _OTHER_NAMES
    close = difflib.get_close_matches(key[:60], names, n=1)
    return f"did you mean {names[close[0]]}?" if close else f"the keys are {', '.join(_KEYS)}"


def _read_reference(folder: Path, values: dict[str, Any]) -> np.ndarray:
    from .recordings import open_recording
    from .recordings.fitting import agreed_rate

    name = values.pop("reference")
    if not isinstance(name, str) or not name.isprintable():
        raise InputError('reference must name a file, as in reference = "tx.cf32"')
    rate = Radar(**values).sample_rate
    try:
        with open_recording(folder.absolute() / Path(name).expanduser()) as recording:
            # A measured pulse holds at its own rate only, so that rate becomes the profile's.
            values["sample_rate"] = agreed_rate(recording.sample_rate, rate, "record it again")
            if recording.length is None or recording.length > MAX_STRIDE:
                raise InputError(f"{name} is over {MAX_STRIDE} samples: cut it to one pulse")
            return recording.read(recording.length)
    except InputError as error:
        raise InputError(f"reference: {error}") from None
