"""MATLAB's .mat files: up to version 7 through SciPy, and 7.3 (HDF5) streamed through h5py."""

import dataclasses
import math
import zlib
from typing import IO, Any

import numpy as np

from ..errors import InputError
from ..radar import MAX_STRIDE
from .contents import Contents, Selection, choose_member
from .matrices import PulseMatrix, matrix_contents, matrix_shape, pulses_in_rows
from .sample_types import real_valued
from .stored import read_at

# Before version 7.3 a variable can only be loaded whole, at up to 16 bytes a sample.
MAX_LOADED_SAMPLES = 2**27

_RATE_NAMES = ("fs", "sample_rate", "samplerate", "samp_rate")
_NUMERIC = ("double", "single", "int", "uint")


def matches(head: bytes) -> bool:
    """Whether a file starts as this format does."""
    return head.startswith(b"MATLAB") and head[126:128] in (b"IM", b"MI")


def read(file: IO[bytes], selection: Selection) -> Contents:
    """The one complex array, or the one that `selection` names; a scalar `fs` is its rate."""
    hdf5 = read_at(file, 124, 4) in (b"\0\2IM", b"\2\0MI")
    try:
        variables = _hdf5_variables(file) if hdf5 else _loaded_variables(file, selection.member)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, IndexError, MemoryError, zlib.error) as error:
        raise InputError(f"is a damaged .mat file ({error!s:.80}): save it again") from None
    arrays = [name for name, value in variables.items() if value.size != 1]
    candidates = [name for name in arrays if _is_complex(variables[name])]
    if arrays and not candidates:
        raise real_valued(f"variable {', '.join(arrays[:12])}")
    if not candidates:
        raise InputError("holds no array of samples at its top level: save one as a variable")
    rates = [value for name, value in variables.items() if name.lower() in _RATE_NAMES]
    rate = next((float(np.ravel(r)[0]) for r in rates if r.size == 1 and not _is_complex(r)), None)
    if selection.radar and not (selection.sample_rate or selection.radar.sample_rate):
        selection = dataclasses.replace(selection, sample_rate=rate)
    contents = _read_array(variables[choose_member(candidates, selection, "arrays")], selection)
    contents.sample_rate = rate
    return contents


def _loaded_variables(file: IO[bytes], member: str | None) -> dict[str, Any]:
    """Transposed, as HDF5 holds them."""
    import scipy.io

    try:
        file.seek(0)
        listed = scipy.io.whosmat(file)
        sizes = {
            name: math.prod(shape) for name, shape, kind in listed if kind.startswith(_NUMERIC)
        }
        if member in sizes:
            sizes = {name: size for name, size in sizes.items() if name == member or size == 1}
        if sum(sizes.values()) > MAX_LOADED_SAMPLES:
            raise InputError(
                f"holds {sum(sizes.values()):.3g} values, over the limit of {MAX_LOADED_SAMPLES} "
                "for this .mat version: save it with -v7.3"
            )
        file.seek(0)
        loaded = scipy.io.loadmat(file, variable_names=list(sizes))
    except scipy.io.matlab.MatReadError as error:
        raise ValueError(error) from None
    return {name: loaded[name].T for name in sizes}


def _hdf5_variables(file: IO[bytes]) -> dict[str, Any]:
    import h5py

    root = h5py.File(file)
    stored = (name for name in root if isinstance(root.get(name, getlink=True), h5py.HardLink))
    return {
        name: value
        for name in stored
        if isinstance(value := root[name], h5py.Dataset)
        and (value.dtype.kind in "fiu" or _is_complex(value))
    }


def _is_complex(variable: Any) -> bool:
    return variable.dtype.kind == "c" or variable.dtype.names == ("real", "imag")


def _read_array(transposed: Any, selection: Selection) -> Contents:
    sides = matrix_shape(transposed.shape[::-1], selection)
    axes = [axis for axis, side in enumerate(transposed.shape) if side > 1]
    in_rows = sides is not None and pulses_in_rows(*sides, selection, usual=None)
    pulse_axis = axes[-1] if in_rows else axes[0]
    pulses = transposed.shape[pulse_axis]
    pulse_length = transposed.size // pulses
    if pulse_length > MAX_STRIDE:
        raise InputError(f"has {pulse_length} samples per pulse; the limit is {MAX_STRIDE}")

    def fetch(first: int, stop: int) -> np.ndarray:
        block = transposed[(slice(None),) * pulse_axis + (slice(first, stop),)]
        if block.dtype.names:
            block = block["real"] + np.complex64(1j) * block["imag"]
        return np.moveaxis(block, pulse_axis, 0)

    samples = PulseMatrix(fetch, pulses, pulse_length)
    if sides is None:
        return Contents("MATLAB", samples)
    return matrix_contents("MATLAB", samples, sides, in_rows, selection)
