"""Level, DC and clipping."""

import math
from dataclasses import dataclass

import numpy as np

from ..recordings import Recording
from .excerpts import spread_blocks

MAX_SAMPLES = 2**23
_BLOCKS = 128


@dataclass(frozen=True)
class Levels:
    """Decibels are relative to a complex amplitude of 1, which is an integer file's full scale."""

    examined: int
    non_finite: int
    mean_db: float
    peak_db: float
    dc_db: float
    clipped: float  # share of the samples


def examined_samples(recording: Recording) -> np.ndarray:
    """All of a short recording, the start of a pipe, or blocks from all over a long file."""
    if recording.length is None:
        return recording.read(MAX_SAMPLES)
    blocks = spread_blocks(recording, _BLOCKS, MAX_SAMPLES // _BLOCKS)
    return np.concatenate([block for _, block in blocks])


def measure_levels(samples: np.ndarray) -> Levels:
    """Of the finite samples."""
    finite = samples[np.isfinite(samples)]
    parts = (finite if len(finite) else np.zeros(1, np.complex64)).view(np.float32).reshape(-1, 2)
    powers = np.einsum("ij,ij->i", parts, parts, dtype=np.float64)
    dc = parts.view(np.complex64).mean(dtype=np.complex128)
    at_rails = _at_rail(parts) | _at_rail(-parts)
    return Levels(
        examined=len(samples),
        non_finite=len(samples) - len(finite),
        mean_db=_db(powers.mean()),
        peak_db=_db(powers.max()),
        dc_db=_db(abs(dc) ** 2),
        clipped=float(np.mean(at_rails[:, 0] | at_rails[:, 1])),
    )


def _at_rail(parts: np.ndarray) -> np.ndarray:
    """Values piled up at the largest one, since 12 bits in 16, or floats, have no known rail."""
    rail = parts.max()
    at_rail = parts == rail
    count = np.count_nonzero(at_rail)
    next_code = parts.max(where=~at_rail, initial=0)  # of a weak signal, far under the largest
    nearly = np.count_nonzero(parts >= min(0.95 * rail, next_code or rail)) - count
    piled_up = rail > 0 and count >= max(8, nearly / 2, 2e-5 * parts.size)
    return at_rail if piled_up else np.zeros_like(at_rail)


def _db(power: float) -> float:
    return 10 * math.log10(power) if power > 0 else -math.inf
