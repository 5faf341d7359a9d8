"""Classifies NumPy arrays with the kernels and the verdict that a flowgraph uses."""

from __future__ import annotations

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _dsp, views
from .errors import InputError
from .framing import FRAME, Kind
from .radar import Radar
from .records import Record
from .session import BackgroundChoice, ModelChoice, Session, load_background, load_classifier

_BATCH_CPIS = 16
_MOST_THREADS = 4


class Recognizer:
    """Gives the same records as `jamrec replay`, with no flowgraph and no GNU Radio.

    Making one is cheap, since each model is loaded only once. `plan="estimate"` also saves
    timing FFT plans for sizes new to this machine; results may then differ in the last digit.
    """

    def __init__(
        self,
        radar: Radar,
        model: ModelChoice = None,
        device: str = "auto",
        background: BackgroundChoice = None,
        vote: str | None = None,
        plan: Literal["measure", "estimate"] = "measure",
    ) -> None:
        self.radar = radar
        self._native = radar.native()
        self._classifier = load_classifier(model, device)
        self._background = load_background(background)
        self._vote, self._plan = vote, plan
        self._idle_front_ends = [self._new_front_end()]

    def process(self, iq: ArrayLike, *, events: bool = False) -> list[Record]:
        """The `cpi` record of every whole CPI, and if asked the `event` records among them.

        `iq` is a complex vector, or a matrix with a pulse or a CPI in each row. Each call is a
        recording of its own; `stream` carries the history from one array to the next.
        """
        samples = self._as_samples(iq)
        found = [record for record in self.stream([samples]) if events or record["type"] == "cpi"]
        if not found:
            raise InputError(
                f"iq is too short: {len(samples)} samples hold no whole CPI of "
                f"{self.radar.cpi_samples}; give more, or lower pulses in the radar"
            )
        return found

    def stream(self, chunks: Iterable[ArrayLike]) -> Iterator[Record]:
        """The `cpi` and `event` records of one stream that arrives in pieces of any length."""
        session = Session(self.radar, self._classifier.description, self._background, self._vote)
        threads = min(len(os.sched_getaffinity(0)), _MOST_THREADS)
        with ThreadPoolExecutor(threads) as pool:
            for samples, first, frames in self._cut(chunks):
                batches = np.split(frames, range(_BATCH_CPIS, len(frames), _BATCH_CPIS))
                make = partial(self._views, samples, first)
                made = _in_order(pool, make, batches) if batches[1:] else map(make, batches)
                for batch, items in zip(batches, made, strict=True):
                    yield from session.advance(batch, items, self._classifier(items))
        yield from session.finish()

    def _cut(self, chunks: Iterable[ArrayLike]) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """Samples, the place in the stream of the first, and the frames of the CPIs in them."""
        framer = _dsp.Framer(self._native)
        held: list[np.ndarray] = []
        first_held = arrived = 0
        for chunk in itertools.chain(map(self._as_samples, chunks), [None]):
            arrived += 0 if chunk is None else len(chunk)
            frames = np.frombuffer(framer.frames(arrived, chunk is None), FRAME)
            frames = frames[frames["kind"] == Kind.CPI]
            # The last CPI of a stream can be one sample short.
            samples = np.zeros(1, np.complex64) if chunk is None else chunk
            if len(frames):
                samples, held = np.concatenate([*held, samples]) if held else samples, []
                yield samples, first_held, frames
                used = min(framer.next_start, arrived) - first_held
                samples, first_held = samples[used:], first_held + used
            if len(samples):
                held.append(samples.copy())  # The caller may reuse its array for the next chunk.

    def _views(self, samples: np.ndarray, first: int, frames: np.ndarray) -> np.ndarray:
        try:
            front_end = self._idle_front_ends.pop()
        except IndexError:
            front_end = self._new_front_end()
        items = front_end.process(samples, (frames["sample_start"] - first).tolist())
        self._idle_front_ends.append(front_end)
        return items

    def _new_front_end(self) -> views.FrontEnd:
        spectrum = None if self._background is None else self._background.spectrum
        return views.FrontEnd(
            self.radar, self._classifier.description["views"], spectrum, self._plan
        )

    def _as_samples(self, iq: ArrayLike) -> np.ndarray:
        samples = np.asarray(iq)
        if not np.iscomplexobj(samples):
            raise InputError(f"iq must be complex, not {samples.dtype}: give I + 1j * Q")
        if sum(length > 1 for length in samples.shape) > 1:
            row, stride = samples.shape[-1], self.radar.stride
            if row % stride and row != self.radar.cpi_samples:
                raise InputError(
                    f"iq has rows of {row} samples, but pulses are {stride:g} apart: "
                    "give a vector, or a matrix with one pulse in each row"
                )
        return np.ascontiguousarray(samples, np.complex64).reshape(-1)


def _in_order(
    pool: Executor, make: Callable[[np.ndarray], np.ndarray], batches: list[np.ndarray]
) -> Iterator[np.ndarray]:
    """Like `pool.map`, but only a few batches ahead, so that their views do not pile up."""
    under_way: deque[Future[np.ndarray]] = deque()
    for batch in batches:
        under_way.append(pool.submit(make, batch))
        if len(under_way) > _MOST_THREADS:
            yield under_way.popleft().result()
    for future in under_way:
        yield future.result()
