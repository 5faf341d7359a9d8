"""The vote and the verdict: scores in, records out."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import records, views
from ..errors import RunError
from ..framing import FRAME, Kind
from ..model.outputs import output_size
from ..radar import Radar
from ..session import (
    BackgroundChoice,
    Batch,
    ModelChoice,
    Session,
    load_background,
    load_classifier,
    opening_record,
    print_warnings,
)
from .base import DONE, Buffers, RecordWriter, describe, report
from .classifier import SCORES, Scorer

VIEWS, FRAMES, OUTPUTS = range(3)


class adf_verdict(RecordWriter):
    """Inputs are views, frames and scores; the output is JSON Lines, from `start` to `end`.

    Subscribers get the same records, and also those that follow `top_block.stop()`, which cuts
    the streams. `details` go into the `start` record. Warnings and a failure are also printed on
    standard error, unless `quiet`. With `classify` there is no scores input: the block runs the
    model itself, which spares each CPI a hand-over between threads.
    """

    def __init__(
        self,
        radar: Radar,
        model: ModelChoice = None,
        background: BackgroundChoice = None,
        vote: str | None = None,
        *,
        details: dict[str, Any] | None = None,
        heartbeat_s: float = 1.0,
        first_sample: int = 0,
        quiet: bool = False,
        classify: bool = False,
    ) -> None:
        loaded = load_classifier(model)
        description = loaded.description
        item = (np.float32, views.layout(description["views"]).size)
        ports = [item, (np.uint8, FRAME.itemsize)]
        super().__init__("adf_verdict", ports if classify else [*ports, SCORES])
        self._score = Scorer(loaded) if classify else None
        self._new_session = lambda: Session(
            radar, description, load_background(background), vote, first_sample
        )
        self._session = self._new_session()
        self._width = output_size(len(description["classes"]))
        self._opening = opening_record(radar, description, details or {})
        self._quiet = quiet
        self._heartbeat_s = heartbeat_s
        self._heartbeat_due = 0.0
        self._subscribers: list[Callable[[Batch], None]] = [] if quiet else [print_warnings]
        self._delivery = threading.RLock()
        self._started = self._concluded = self._aborted = self._starved = False
        self.finished = threading.Event()
        #: The views block, where known: its totals are fresher, and its failure has a message.
        self.upstream: Any = None
        #: Holds the first record back until it returns True. It should wait briefly, not spin.
        self.may_start: Callable[[], bool] = lambda: True

    def subscribe(self, callback: Callable[[Batch], None]) -> None:
        self._subscribers.append(callback)

    def publish(self, batch: Batch) -> None:
        """Hands records to the subscribers. Any thread may call this."""
        with self._delivery:
            for callback in list(self._subscribers):
                try:
                    callback(batch)
                except Exception as error:
                    self._subscribers.remove(callback)
                    self.abort(error)

    def note_failure(self, error: Exception) -> None:
        """The run will end in an `error` record, once what is under way has been judged."""
        self.failure = self.failure or error

    def abort(self, error: Exception) -> None:
        """Ends the run now, with an `error` record."""
        self.note_failure(error)
        self._aborted = True

    def counts(self) -> dict[str, int]:
        """Once the run has ended, every CPI is classified, skipped or lost."""
        totals = self._session.totals
        if self.upstream is not None:
            totals = np.frombuffer(self.upstream.totals(), totals.dtype)[0]
        counts = dict(zip(totals.dtype.names or (), totals.item(), strict=True))
        counts["classified"] = self._session.classified
        under_way = counts.pop("framed") - counts["classified"]
        if self._concluded:
            counts["skipped"] += under_way
        return counts

    def start(self) -> bool:
        if self._concluded:
            self._session = self._new_session()
            self._started = self._concluded = self._aborted = False
            self.failure = None
            self.finished.clear()
        return super().start()

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        # The scheduler asks again four times a second while it waits, which times the heartbeat.
        running = self._started and not self._aborted and not self._concluded
        if self.unwritten or not running or self._is_heartbeat_due():
            return [0] * ninputs
        return [int(self._starved or port == FRAMES) for port in range(ninputs)]

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        if not self.unwritten:
            if self._concluded:
                return DONE
            try:
                self._step(inputs)
            except Exception as error:
                self.abort(error)
            if self._aborted or self._session.ending is not None:
                self._conclude()
        return self.write_queued(outputs[0])

    def stop(self) -> bool:
        if not self._concluded:
            self._conclude()
        self.unwritten.clear()
        return super().stop()

    def _step(self, inputs: Buffers) -> None:
        if not self._started:
            if not self.may_start():
                return
            self._started = True
            self._heartbeat_due = time.monotonic() + self._heartbeat_s
            self._emit(Batch([self._opening]))
        if self._is_heartbeat_due():
            self._heartbeat_due = time.monotonic() + self._heartbeat_s
            self._emit(Batch([records.heartbeat(**self.counts())]))

        frames = inputs[FRAMES].view(FRAME)[:, 0]
        cpis = np.flatnonzero(frames["kind"] == Kind.CPI)
        items = inputs[VIEWS][: len(cpis)]
        scores = self._score(items) if self._score else inputs[OUTPUTS][: len(items), : self._width]
        scored = len(scores)
        self._starved = scored < len(cpis)
        frames = frames[: cpis[scored]] if self._starved else frames
        if len(frames):
            items = items[:scored]
            self._emit(Batch(self._session.advance(frames, items, scores), items))
            for port in range(len(inputs)):
                self.consume(port, len(frames) if port == FRAMES else scored)

    def _conclude(self) -> None:
        if self.upstream is not None and self.upstream.failure():
            self.note_failure(RunError(self.upstream.failure()))
        elif self._session.ending == Kind.FAILURE:
            self.note_failure(RunError("the views block failed: its log has the cause"))
        try:
            closing = self._session.finish()
        except Exception as error:  # Whatever has gone wrong, the run must still end.
            closing = []
            self.note_failure(error)
        reason = "stopped" if self._session.ending is None else "finished"
        if self.failure is not None:
            reason = "failed"
            closing.append(records.error(describe(self.failure)))
            if not self._quiet:
                report(self.failure)
        self._concluded = True
        self._emit(Batch([*closing, records.end(reason=reason, **self.counts())]))
        self.finished.set()

    def _is_heartbeat_due(self) -> bool:
        return self._heartbeat_s > 0 and time.monotonic() >= self._heartbeat_due

    def _emit(self, batch: Batch) -> None:
        if batch.records:
            self.publish(batch)
            self.queue(batch.lines)
