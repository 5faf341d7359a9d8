"""NumPy's .npy files, streamed rather than loaded. Nothing is ever unpickled."""

import math
import tokenize
from typing import IO

import numpy as np

from ..errors import InputError
from .contents import Contents, Samples, Selection
from .matrices import PulseMatrix, matrix_contents, matrix_shape, pulses_in_rows
from .sample_types import SampleType, real_valued
from .stored import Extent, StoredSamples, file_size


def matches(head: bytes) -> bool:
    """Whether a file starts as this format does."""
    return head.startswith(np.lib.format.MAGIC_PREFIX)


def read(file: IO[bytes], selection: Selection) -> Contents:
    """A complex vector, or a matrix of pulses in either order."""
    shape, by_columns, dtype = _header(file)
    if dtype.kind in "fiub":
        raise real_valued(f"a NumPy array of {dtype}")
    if dtype.kind != "c" or dtype.itemsize > 16:
        raise InputError(f"is a NumPy array of {dtype!s:.60}: save complex64 or complex128")
    extent = Extent(file.tell(), math.prod(shape) * dtype.itemsize)
    if min(shape, default=0) < 0 or extent.offset + extent.size > file_size(file):
        raise InputError(
            f"its header gives the shape {shape!s:.60}, which its {file_size(file)} bytes "
            "cannot hold: it is damaged or was cut short"
        )
    stored = StoredSamples(file, SampleType("f", 4 * dtype.itemsize, dtype.str[0] == ">"), [extent])
    sides = matrix_shape(shape, selection)
    if sides is None:
        return Contents("NumPy", stored)
    in_rows = pulses_in_rows(*sides, selection, usual=True)
    pulses, pulse_length = sides if in_rows else sides[::-1]
    samples = stored if in_rows != by_columns else _transposed(stored, pulses, pulse_length)
    return matrix_contents("NumPy", samples, sides, in_rows, selection)


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    file.seek(0)
    try:
        if np.lib.format.read_magic(file) == (1, 0):
            return np.lib.format.read_array_header_1_0(file)
        return np.lib.format.read_array_header_2_0(file)
    except (ValueError, TypeError, SyntaxError, tokenize.TokenError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"its NumPy header is damaged: {reason:.100}") from None


def _transposed(stored: StoredSamples, pulses: int, pulse_length: int) -> Samples:
    """For a file in which each range cell's samples, not each pulse's, lie together."""

    def fetch(first: int, stop: int) -> np.ndarray:
        block = np.empty((pulse_length, stop - first), np.complex64)
        for cell, line in enumerate(block):
            stored.read(cell * pulses + first, line)
        return block.T

    return PulseMatrix(fetch, pulses, pulse_length)
