"""Finding files, and writing them so that a failure never leaves half of the new state."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from .errors import InputError


def visible_files(folder: Path, seen: set[Path] | None = None) -> Iterator[Path]:
    """In depth, following links to each folder once.

    A broken link or a folder that cannot be read is given too, so that opening it reports it.
    """
    seen = seen or set()
    seen.add(folder.resolve())
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file() or not os.access(path, os.R_OK | os.X_OK * path.is_dir()):
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from visible_files(path, seen)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None


def check_writable(
    path: str | os.PathLike[str],
    overwrite: bool = True,
    sources: Iterable[str | os.PathLike[str]] = (),
) -> None:
    """Refuses an output path now, before the work whose result it is to hold."""
    target = Path(path).resolve()
    if any(target == Path(source).resolve() for source in sources):
        raise InputError(f"{path} is the input: give the output another name")
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is a folder or a device: give the name of a file")
    if target.exists() and not overwrite:
        raise InputError(f"{path} exists already: remove it or choose another name")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is read-only")


@contextlib.contextmanager
def atomic_write(path: str | os.PathLike[str], overwrite: bool = True) -> Iterator[BinaryIO]:
    """A binary file that takes the name `path` only if the block ends without an exception."""
    check_writable(path, overwrite)
    target = Path(path).resolve()
    partial = target.with_name(f".jamrec-{secrets.token_hex(8)}.part")
    try:
        file = partial.open("xb")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        with file:
            yield file
            check_writable(path, overwrite)
            if target.exists():
                shutil.copymode(target, partial)
                file.flush()
                os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
