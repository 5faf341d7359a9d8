"""Finding the recordings in folders."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import InputError
from ..files import visible_files
from ..profile import REFERENCE_SUFFIX
from . import sigmf_archive
from .opening import CONTAINERS
from .sample_types import RAW_FORMATS
from .sigmf_metadata import described_file, find_metadata, sibling

# These could hold anything, so they are tried, and reported if they turn out unreadable.
_UNTYPED = (".bin", ".dat", ".iq", ".raw", ".tmp", ".prm", ".meta")
_EXTENSIONS = (
    *CONTAINERS,
    *(f".{name}" for name in RAW_FORMATS),
    *sigmf_archive.EXTENSIONS,
    *_UNTYPED,
    ".sigmf-data",
)

Stamps = dict[str, list[int]]


def find_recordings(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Files as given and folders searched in depth, in a fixed order, each recording once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        files = _search(path) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: this folder holds no recordings; name the files themselves")
        for file in files:
            found.setdefault(data_file(file).resolve(), file)
    return list(found.values())


def find_annotated(paths: Sequence[Path]) -> list[Path]:
    """Files as given, and those in folders that have SigMF metadata, by the path that has it."""
    files, given = [], set(paths)
    for path in find_recordings(paths):
        if sidecar := find_metadata(path):
            files.append(sidecar)
        elif (
            path in given or path.suffix.lower().startswith(".sigmf") or sigmf_archive.matches(path)
        ):
            files.append(path)
    return files


def _search(folder: Path) -> list[Path]:
    files = []
    for path in visible_files(folder):
        if path.suffix.lower() == ".sigmf-meta":
            name = described_file(path)
            files.append(path.parent / str(name) if name else path)
        elif path.suffix.lower() == ".sigmf-data" and sibling(path, ".sigmf-meta").exists():
            continue
        elif (
            path.name.lower().endswith(_EXTENSIONS) or path.is_dir() or Path(f"{path}.hdr").exists()
        ):
            files.append(path)
    return [file for file in files if not file.name.endswith(REFERENCE_SUFFIX)]


def has_namesake(path: Path) -> bool:
    """Whether a recording beside it differs only in its extension. The folder may be huge."""
    others = (path.with_suffix(case(end)) for end in _EXTENSIONS for case in (str, str.upper))
    return any(other.exists() and not other.samefile(path) for other in others)


def data_file(path: Path) -> Path:
    """The file with the samples, from either of a pair: a shell's `*` gives us both."""
    suffix = path.suffix.lower()
    if suffix == ".sigmf-meta":
        name = described_file(path)
        path = path.parent / str(name) if name else sibling(path, ".sigmf-data")
    return path.with_suffix("") if suffix == ".hdr" else path


def files_of(path: str | os.PathLike[str]) -> list[Path]:
    """Those that a recording consists of, or would: its samples, and metadata beside them."""
    data = data_file(Path(path))
    if data.is_dir():
        return []
    is_pair = data.suffix.lower() == ".sigmf-data"
    metadata = sibling(data, ".sigmf-meta") if is_pair else find_metadata(data)
    return [file for file in (data, metadata, Path(f"{data}.hdr")) if file]


def stamps(path: Path) -> Stamps:
    """Size and time of change of each file that a recording consists of."""
    files = filter(Path.is_file, files_of(path))
    return {file.name.lower(): [file.stat().st_size, file.stat().st_mtime_ns] for file in files}
