"""Simulated scenes as annotated SigMF, each with its radar's profile beside it."""

import itertools
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import check_writable
from ..labels import NONE
from ..profile import save_profile
from ..radar import Radar
from ..recordings.sigmf_writer import SigmfWriter
from .example import JAMMING, Example
from .stream import StreamCpi

_DESCRIPTION = "Simulated by gr-jamrec"


def write_stream(path: Path, radar: Radar, cpis: Iterable[StreamCpi], overwrite: bool) -> Path:
    """One annotation for each run of CPIs that share a label. Returns the profile."""
    with _writer(path, radar, overwrite) as writer:
        runs = itertools.groupby(cpis, lambda cpi: (cpi.label, _strength(cpi.jnr_db)))
        for (label, fields), run in runs:
            start = writer.length
            for cpi in run:
                writer.write(cpi.iq)
            writer.annotate(start, writer.length - start, label, fields)
    return _with_profile(writer, radar, overwrite)


def write_example(path: Path, example: Example, overwrite: bool) -> Path:
    """A recording of one CPI, which also lists the other answers that its samples allow."""
    jammed = JAMMING in example.presence and example.label != NONE
    allowed = example.presence - {JAMMING} | (example.types if jammed else frozenset())
    fields = _strength(example.jnr_db) | {"jamrec:also": sorted(allowed - {example.label})}
    with _writer(path, example.radar, overwrite) as writer:
        writer.write(example.iq)
        writer.annotate(0, writer.length, example.label, fields)
    return _with_profile(writer, example.radar, overwrite)


def _strength(jnr_db: float) -> dict[str, Any]:
    return {} if math.isnan(jnr_db) else {"jamrec:jnr_db": round(jnr_db, 2)}


def _writer(path: Path, radar: Radar, overwrite: bool) -> SigmfWriter:
    writer = SigmfWriter(
        path, radar.rate, radar.carrier, description=_DESCRIPTION, overwrite=overwrite
    )
    profile = writer.meta_path.with_suffix(".toml")
    if not _describes(profile, radar):
        check_writable(profile, overwrite)
    return writer


def _with_profile(writer: SigmfWriter, radar: Radar, overwrite: bool) -> Path:
    profile = writer.meta_path.with_suffix(".toml")
    if not _describes(profile, radar):
        save_profile(radar, profile, overwrite)
    return profile


def _describes(profile: Path, radar: Radar) -> bool:
    """Whether that profile is there already, and is to be left as its owner wrote it."""
    try:
        return Radar.load(profile) == radar
    except InputError:
        return False
