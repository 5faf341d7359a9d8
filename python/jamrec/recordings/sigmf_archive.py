"""SigMF archives, read in place: the sigmf package would unpack a compressed one into memory."""

import contextlib
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import InputError
from .contents import Contents, Selection, choose_member
from .sigmf_metadata import dataset_name, parse_metadata
from .sigmf_reader import read_dataset
from .stored import Extent, file_size, read_at

EXTENSIONS = (".sigmf", ".sigmf.gz", ".sigmf.xz", ".sigmf.zip")


def matches(path: Path) -> bool:
    """Whether the name is an archive's."""
    return path.name.lower().endswith(EXTENSIONS)


def read(file: IO[bytes], selection: Selection, files: contextlib.ExitStack) -> Contents:
    """The archive's one recording, or the one that `selection` names."""
    try:
        is_zip = read_at(file, 0, 4) == b"PK\x03\x04"
        file.seek(0)
        return (_read_zip if is_zip else _read_tar)(file, selection, files)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"is not a whole SigMF archive ({reason}): copy it again") from None
    except (RuntimeError, UnicodeDecodeError) as error:  # zipfile's, for passwords and odd methods
        raise InputError(f"cannot be read in place ({error}): unpack it first") from None


def _read_zip(file: IO[bytes], selection: Selection, files: contextlib.ExitStack) -> Contents:
    archive = files.enter_context(zipfile.ZipFile(file))
    metadata, name = _choose(archive.namelist(), archive.open, selection)
    dataset = Extent(0, archive.getinfo(name).file_size)
    return read_dataset(metadata, files.enter_context(archive.open(name)), dataset, selection)


def _read_tar(file: IO[bytes], selection: Selection, files: contextlib.ExitStack) -> Contents:
    archive = files.enter_context(tarfile.open(fileobj=file))  # noqa: SIM115
    members = {member.name: member for member in archive if member.isfile()}

    def open_member(name: str) -> IO[bytes]:
        stream = archive.extractfile(members[name])
        assert stream is not None
        return stream

    metadata, name = _choose(list(members), open_member, selection)
    member = members[name]
    if archive.fileobj is not file or member.issparse():
        return read_dataset(metadata, open_member(name), Extent(0, member.size), selection)
    size = min(member.size, file_size(file) - member.offset_data)
    return read_dataset(metadata, file, Extent(member.offset_data, size), selection)


def _choose(
    names: list[str], open_member: Callable[[str], IO[bytes]], selection: Selection
) -> tuple[dict, str]:
    """The chosen recording's metadata and the name of its dataset."""
    paths = {PurePosixPath(name): name for name in names}
    # macOS adds a "._" file beside each one that it archives.
    metas = [p for p in paths if p.suffix == ".sigmf-meta" and not p.name.startswith("._")]
    if not metas:
        raise InputError("is an archive with no .sigmf-meta file in it")
    unique = len({path.stem for path in metas}) == len(metas)
    choices = {path.stem if unique else str(path.with_suffix("")): path for path in metas}
    meta_path = choices[choose_member(list(choices), selection, "recordings")]
    metadata = parse_metadata(open_member(paths[meta_path]))
    data_path = meta_path.with_suffix(".sigmf-data")
    if data_path not in paths:
        data_path = meta_path.parent / (dataset_name(metadata) or data_path.name)
    if data_path not in paths:
        raise InputError(f"its data file, {data_path.name}, is missing from the archive")
    return metadata, paths[data_path]
