"""Arrays of samples: a vector, or a matrix with one pulse in each row or in each column."""

from collections.abc import Callable

import numpy as np

from ..errors import InputError
from .contents import Contents, Samples, Selection

_BLOCK_SAMPLES = 2**20


class PulseMatrix:
    """Pulses end to end. `fetch(first, stop)` gives those pulses as rows, a block at a time."""

    def __init__(
        self, fetch: Callable[[int, int], np.ndarray], pulses: int, pulse_length: int
    ) -> None:
        self.length = pulses * pulse_length
        self._fetch, self._pulses, self._pulse_length = fetch, pulses, pulse_length
        self._block, self._block_start = np.empty(0, np.complex64), 0

    def read(self, position: int, out: np.ndarray) -> int:
        """Fills `out` from `position`."""
        done = 0
        while done < len(out):
            if not 0 <= position + done - self._block_start < len(self._block):
                self._load((position + done) // self._pulse_length)
            piece = self._block[position + done - self._block_start :][: len(out) - done]
            out[done : done + len(piece)] = piece
            done += len(piece)
        return done

    def _load(self, first: int) -> None:
        stop = min(first + max(_BLOCK_SAMPLES // self._pulse_length, 8), self._pulses)
        with np.errstate(over="ignore"):
            self._block = np.ascontiguousarray(self._fetch(first, stop), np.complex64).ravel()
        self._block_start = first * self._pulse_length


def matrix_shape(shape: tuple[int, ...], selection: Selection) -> tuple[int, int] | None:
    """Rows and columns, or None for a vector."""
    if selection.channel:
        raise InputError(f"has no channel {selection.channel}: an array is one channel")
    sides = [side for side in shape if side != 1]
    if 0 in sides:
        raise InputError("is empty: it holds no samples")
    if len(sides) > 2:
        raise InputError(
            f"is a {' × '.join(map(str, shape))} array: save a vector, or a matrix of pulses"
        )
    return (sides[0], sides[1]) if len(sides) == 2 else None


def pulses_in_rows(rows: int, columns: int, selection: Selection, usual: bool | None) -> bool:
    """Which way a matrix lies. `usual` is its format's habit, where it has one."""
    wanted = selection.samples_per_pulse
    ways = {"rows": columns, "columns": rows}
    if selection.pulse_axis is not None:
        if selection.pulse_axis not in ways:
            raise InputError(f"--pulse-axis is rows or columns, not {selection.pulse_axis!r:.40}")
        ways = {selection.pulse_axis: ways[selection.pulse_axis]}
    if wanted is None:
        return max(ways, key=ways.__getitem__) == "rows"
    fitting = [way for way, length in ways.items() if abs(length - wanted) < 1 - 1e-6]
    if not fitting:
        raise InputError(
            f"is a {rows} × {columns} matrix, but the profile has {wanted:.7g} samples per pulse: "
            f"if it is range-gated, set window = {' or '.join(map(str, ways.values()))}"
        )
    if len(fitting) == 2 and usual is None:
        raise InputError("is a square matrix: say which way it lies with --pulse-axis rows|columns")
    return fitting == ["rows"] if len(fitting) == 1 else bool(usual)


def matrix_contents(
    format: str, samples: Samples, shape: tuple[int, int], in_rows: bool, selection: Selection
) -> Contents:
    """Says which way the matrix was read, where nothing but its shape told us."""
    contents = Contents(format, samples, pulse_length=shape[1] if in_rows else shape[0])
    if selection.samples_per_pulse is None and selection.pulse_axis is None:
        contents.notes.append(
            f"each {'row' if in_rows else 'column'} of its {shape[0]} × {shape[1]} matrix "
            "is taken as a pulse; --pulse-axis changes that"
        )
    return contents
