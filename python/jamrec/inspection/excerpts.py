"""Looking at a recording of any size in bounded time."""

from collections.abc import Iterator

import numpy as np

from ..recordings import Recording

_GLITCH_SAMPLES = 32
_LINE_BINS, _MOST_SPURS = 64, 4


def spread_blocks(recording: Recording, blocks: int, size: int) -> Iterator[tuple[int, np.ndarray]]:
    """Positions and samples: the whole file if that many blocks cover it, else evenly spread."""
    length = recording.length or 0
    covered = length <= blocks * size
    step = size if covered else (length - size) // (blocks - 1)
    for position in range(0, length, step)[:blocks]:
        recording.seek(position)
        yield position, recording.read(size)
    recording.seek(0)


def excerpts(recording: Recording, size: int) -> Iterator[np.ndarray]:
    """Unbroken samples from where the file is loudest, for a radar that was not always on. Then,
    if there is more, from where it is quietest and so least likely to be jammed.

    A pipe gives its first samples, and only once they have been read.
    """
    if recording.length is None:
        yield tidied(recording.head[:size])
        return
    probe = min(size, 2**15)
    powers = {at: float(np.var(tidied(block))) for at, block in spread_blocks(recording, 24, probe)}
    loud = 0.5 * max(powers.values())
    yield _excerpt(recording, next(at for at, power in powers.items() if power >= loud), size)
    if recording.length > size:
        yield _excerpt(recording, min(powers, key=powers.__getitem__), size)


def _excerpt(recording: Recording, centre: int, size: int) -> np.ndarray:
    edges = [*(segment.offset for segment in recording.segments), recording.length or 0]
    first = max(edge for edge in edges if edge <= centre)
    stop = min(edge for edge in edges if edge > centre)
    start = max(first, min(centre, stop - size))
    recording.seek(start)
    samples = recording.read(min(size, stop - start))
    recording.seek(0)
    return tidied(samples)


def tidied(samples: np.ndarray) -> np.ndarray:
    """In double precision, which holds any float's square, without DC, NaN or glitches."""
    finite = np.isfinite(samples)
    clean = np.where(finite, samples, 0).astype(np.complex128)
    if len(clean) > 4 * _GLITCH_SAMPLES:
        sizes = np.abs(clean)
        ceiling = 2 * np.partition(sizes, -_GLITCH_SAMPLES)[-_GLITCH_SAMPLES]
        clean[sizes > ceiling] *= ceiling / sizes[sizes > ceiling]
    return np.where(finite, clean - clean.sum() / max(finite.sum(), 1), 0)


def without_spurs(samples: np.ndarray) -> np.ndarray | None:
    """Notches the few lines that stand far over those of a pulse train. None if there are none."""
    spectrum = np.fft.fft(samples)
    tops = np.maximum.reduceat(np.abs(spectrum), np.arange(0, len(spectrum), _LINE_BINS))
    spurs = tops > 3 * np.sort(tops)[-3 * _MOST_SPURS :][0]
    if not spurs.any():
        return None
    notched = spurs | np.roll(spurs, 1) | np.roll(spurs, -1)
    return np.fft.ifft(spectrum * ~notched.repeat(_LINE_BINS)[: len(spectrum)])
