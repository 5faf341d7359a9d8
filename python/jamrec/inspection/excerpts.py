"""Looking at a recording of any size in bounded time."""

from collections.abc import Iterator

import numpy as np

from ..recordings import Recording


def spread_blocks(recording: Recording, blocks: int, size: int) -> Iterator[tuple[int, np.ndarray]]:
    """Positions and samples: the whole file if that many blocks cover it, else evenly spread."""
    length = recording.length or 0
    covered = length <= blocks * size
    step = size if covered else (length - size) // (blocks - 1)
    for position in range(0, length, step)[:blocks]:
        recording.seek(position)
        yield position, recording.read(size)
    recording.seek(0)


def loudest_excerpt(recording: Recording, size: int) -> np.ndarray:
    """Unbroken samples from where the file is loudest, for a radar that was not always on.

    A pipe gives its first samples, and only once they have been read.
    """
    if recording.length is None:
        return tidied(recording.head[:size])
    probe = min(size, 2**15)
    powers = {at: np.var(tidied(block)) for at, block in spread_blocks(recording, 24, probe)}
    loud = 0.5 * max(powers.values())
    centre = next(at for at, power in powers.items() if power >= loud)
    edges = [*(segment.offset for segment in recording.segments), recording.length]
    first = max(edge for edge in edges if edge <= centre)
    stop = min(edge for edge in edges if edge > centre)
    start = max(first, min(centre, stop - size))
    recording.seek(start)
    samples = recording.read(min(size, stop - start))
    recording.seek(0)
    return tidied(samples)


def tidied(samples: np.ndarray) -> np.ndarray:
    """In double precision, which holds any float's square, without DC, NaN or infinity."""
    finite = np.isfinite(samples)
    clean = np.where(finite, samples, 0).astype(np.complex128)
    return np.where(finite, clean - clean.sum() / max(finite.sum(), 1), 0)
