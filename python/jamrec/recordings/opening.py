"""Telling a file's format from the file itself, and opening it."""

import contextlib
import math
import os
import sys
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..radar import Radar
from . import arrays, blue, file_meta, fitting, matlab, sigmf_archive, sigmf_reader, wav
from .contents import Contents, Selection
from .recording import Recording
from .sample_types import RAW_FORMATS, SampleType
from .sigmf_metadata import described_file, find_metadata, is_stale, read_metadata, sibling
from .stored import Extent, StoredSamples, file_size, read_at

# Modules with `matches(head)` and `read(file, selection)`, by the extensions that promise them.
CONTAINERS = {".wav": wav, ".rf64": wav, ".npy": arrays, ".mat": matlab, ".blue": blue}


def open_recording(
    path: str | os.PathLike[str],
    radar: Radar | None = None,
    *,
    format: str | None = None,
    sample_rate: float | None = None,
    channel: int = 0,
    channels: int = 1,
    channel_block: int = 1,
    swap_iq: bool = False,
    start: float | None = None,
    duration: float | None = None,
    member: str | None = None,
    pulse_axis: str | None = None,
) -> Recording:
    """Opens any supported recording, or standard input for "-" (docs/recordings.md).

    The options are those of the command line, with `start` and `duration` in seconds. Given a
    `radar`, the recording must agree with it and hold a CPI. Refusals raise `InputError`.
    """
    path = _with_samples(Path(path))
    files, source = contextlib.ExitStack(), ""
    try:
        sample_rate = _checked_rate(sample_rate, "--sample-rate")
        selection = Selection(
            channel, channels, channel_block, member, pulse_axis, radar, sample_rate
        )
        contents = _read(path, format, selection, files)
        if contents.meta_path and not path.suffix.lower().startswith(".sigmf"):
            source = f" ({contents.meta_path.name} says how to read it)"
        _check_channels(contents, selection)
        rate = sample_rate or fitting.agreed_rate(
            _checked_rate(contents.sample_rate, "its sample rate"),
            radar.sample_rate if radar else None,
            "give --sample-rate if the file is wrong",
        )
        radar = radar and fitting.fit_radar(radar, rate, contents.pulse_length)
        name = f"{member or ''} channel {channel}".strip()
        recording = Recording(path, contents, files, radar, rate, start, duration, swap_iq, name)
        if recording.length is not None and (shortfall := recording.shortfall(recording.length)):
            raise InputError(shortfall)
        return recording
    except (InputError, OSError) as error:
        files.close()
        cause = (
            f"cannot be read: {error.strerror or error}" if isinstance(error, OSError) else error
        )
        shown = "standard input" if str(path) == "-" else path
        raise InputError(f"{shown}: {cause}{source}") from None


def _with_samples(path: Path) -> Path:
    """The file that a sidecar annotates, where SigMF has no way to describe its samples."""
    name = described_file(path) if path.suffix.lower() == ".sigmf-meta" else None
    if not name or described_file(path, with_samples=True):
        return path
    return path.parent / Path(str(name)).name


def _read(
    path: Path, format: str | None, selection: Selection, files: contextlib.ExitStack
) -> Contents:
    if str(path) == "-":
        if sys.stdin.isatty():
            raise InputError("is a terminal: pipe samples in, or name a file")
        stdin = files.enter_context(open(sys.stdin.fileno(), "rb", 0, closefd=False))  # noqa: SIM115
        return _read_raw(stdin, _raw_type(path, format), None, selection)
    if not path.exists() and (pair := Path(f"{path}.sigmf-meta")).exists():
        path = pair
    is_pair = path.suffix.lower() in (".sigmf-meta", ".sigmf-data")
    if is_pair and (format is None or sibling(path, ".sigmf-meta").exists()):
        return _beside_format(sigmf_reader.read_pair(path, selection, files), format)
    file = files.enter_context(path.open("rb", buffering=0))
    if not file.seekable() or path.is_char_device():
        return _read_raw(file, _raw_type(path, format), None, selection)
    head = read_at(file, 0, 512)
    if not head:
        raise InputError("is empty: it holds no samples")
    if contents := _read_container(path, file, head, selection, files):
        return _beside_format(contents, format)
    sidecar = find_metadata(path, with_samples=True)
    if sidecar and not is_stale(read_metadata(sidecar), path):
        return _beside_format(sigmf_reader.read_pair(sidecar, selection, files), format, sidecar)
    if format is None and path.suffix.lower() in CONTAINERS:
        raise InputError(f"is not a {path.suffix} file inside: if it is raw IQ, give --format")
    sample_type, named = _raw_type(path, format, head), path.suffix.lower().removeprefix(".")
    contents = _read_raw(file, sample_type, [Extent(0, file_size(file))], selection)
    if RAW_FORMATS.get(named) not in (None, sample_type.name.partition("_")[0]):
        contents.notes.append(f"its name says {named}, but it is read as --format {format}")
    return contents


def _read_container(
    path: Path, file: IO[bytes], head: bytes, selection: Selection, files: contextlib.ExitStack
) -> Contents | None:
    if sigmf_archive.matches(path):
        return sigmf_archive.read(file, selection, files)
    for container in CONTAINERS.values():
        if container.matches(head):
            return container.read(file, selection)
    return file_meta.read_if_present(path, file, selection, files)


def _beside_format(contents: Contents, format: str | None, sidecar: Path | None = None) -> Contents:
    """A file that states its sample type is believed, so --format can serve a mixed folder."""
    samples = contents.samples
    if format is None or format.lower() in ("sigmf", "wav", "npy", "mat", "blue", "file-meta"):
        return contents
    if isinstance(samples, StoredSamples) and samples.sample_type != SampleType.parse(format):
        conflict = f"says that the samples are {samples.sample_type.name}, not --format {format}"
        if sidecar:
            raise InputError(f"{sidecar.name} {conflict}: drop --format, or correct that file")
        contents.notes.append(f"its header {conflict}; the header is followed")
    return contents


def _raw_type(path: Path, format: str | None, head: bytes = b"") -> SampleType:
    extension = path.suffix.lower().removeprefix(".")
    if format is not None or extension in RAW_FORMATS:
        return SampleType.parse(extension if format is None else format)
    if head and head.isascii() and " ".join(head.decode().split()).isprintable():
        raise InputError("is a text file, not a recording of IQ samples")
    raise InputError("does not say how its samples are stored: give --format cf32|cs16|cs8|cu8")


def _read_raw(
    file: IO[bytes], sample_type: SampleType, extents: list[Extent] | None, selection: Selection
) -> Contents:
    samples = StoredSamples(
        file, sample_type, extents, selection.channel, selection.channels, selection.channel_block
    )
    contents = Contents("raw", samples)
    if samples.spare_bytes:
        contents.notes.append(
            f"ends with {samples.spare_bytes} spare bytes: was it cut short, "
            f"or is it not {sample_type.name}?"
        )
    return contents


def _check_channels(contents: Contents, selection: Selection) -> None:
    samples, asked = contents.samples, (selection.channels, selection.channel_block)
    found = (samples.channels, samples.block) if isinstance(samples, StoredSamples) else (1, 1)
    if asked not in ((1, 1), found):
        raise InputError(
            f"is read as {found[0]} channel(s): --channels and --channel-block go together, "
            "for raw files without SigMF metadata"
        )


def _checked_rate(rate: float | None, name: str) -> float | None:
    if rate is not None and not (math.isfinite(rate) and 1e-3 <= rate <= 1e13):
        raise InputError(f"{name} of {rate:g} S/s is impossible: give the true --sample-rate")
    return None if rate is None else float(rate)
