"""The whole chain as one block."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gnuradio import blocks, gr

from .. import views
from ..errors import InputError, RunError
from ..radar import Radar
from ..session import BackgroundChoice, Batch, ModelChoice, load_background, load_classifier
from .adf import FRAMES, VIEWS, adf_verdict
from .base import GuardedBlock, describe
from .native import cpi_views


class recognition_chain(gr.hier_block2):
    """Raw IQ in; records out to ZMQ, to subscribers, and on the streams named in `outputs`.

    `outputs` lists any of "records", "views" and "iq"; they may stay unwired. If `live`, an
    overloaded chain skips whole CPIs and never holds its source up. FFTs are planned and the model
    is warmed here, before any sample flows. Keep a reference to the block while it is connected.
    """

    def __init__(
        self,
        radar: Radar,
        model: ModelChoice = None,
        device: str = "auto",
        background: BackgroundChoice = None,
        vote: str | None = None,
        live: bool = False,
        zmq_address: str = "",
        encoding: str = "json",
        wait_for_subscriber: bool = False,
        outputs: Sequence[str] = (),
        batch: int = 1,
        **verdict_options: Any,
    ) -> None:
        model = load_classifier(model, device)
        background = load_background(background)
        view_format = model.description["views"]
        sizes = {"records": 1, "views": 4 * views.layout(view_format).size, "iq": 8}
        if unknown := set(outputs) - set(sizes):
            raise InputError(f"no output is called {unknown.pop()!r}: choose from {list(sizes)}")
        super().__init__(
            "recognition_chain",
            gr.io_signature(1, 1, sizes["iq"]),
            gr.io_signature.makev(len(outputs), len(outputs), [sizes[o] for o in outputs] or [0]),
        )
        self._verdict = adf_verdict(
            radar, model, background, vote, classify=True, **verdict_options
        )
        # The tagger holds samples until their result comes, so that must not wait for more.
        self._views = cpi_views(
            radar, view_format, background, live, batch=1 if "iq" in outputs else batch
        )
        self._verdict.upstream = self._views
        self.finished = self._verdict.finished

        self.connect(self, self._views)
        self.connect((self._views, 0), (self._verdict, VIEWS))
        self.connect((self._views, 1), (self._verdict, FRAMES))
        sources = {"records": self._verdict, "views": self._views}
        if "iq" in outputs:
            sources["iq"] = self._add_tagger(radar, live, verdict_options.get("first_sample", 0))
        self.connect(self._verdict, blocks.null_sink(sizes["records"]))
        for port, name in enumerate(outputs):
            self.connect(sources[name], (self, port))
        self.zmq_address = ""
        if zmq_address:
            self._add_publisher(zmq_address, encoding, live, wait_for_subscriber)

    def subscribe(self, callback: Callable[[Batch], None]) -> None:
        """`callback` runs on the verdict's thread. If it raises, the run fails."""
        self._verdict.subscribe(callback)

    def fail(self, message: str) -> None:
        """Ends the run with an `error` record."""
        self._verdict.abort(RunError(message))

    def watch(self, block: GuardedBlock) -> None:
        """Reports a failure of a block outside the chain as the chain's own."""
        block.on_failure = self._verdict.note_failure

    def counts(self) -> dict[str, int]:
        """Samples and CPIs so far. Any thread may call this."""
        return self._verdict.counts()

    @property
    def error(self) -> Exception | None:
        """What ended the run, if it failed."""
        return self._verdict.failure

    @property
    def failure(self) -> str | None:
        return None if self.error is None else describe(self.error)

    def raise_failure(self) -> None:
        """If the run failed: as it is for bad input or a closed pipe, else as a `RunError`."""
        if isinstance(self.error, InputError | BrokenPipeError):
            raise self.error
        if self.error is not None:
            raise RunError(self.failure) from self.error

    def _add_tagger(self, radar: Radar, live: bool, first_sample: int) -> GuardedBlock:
        from .tagger import iq_tagger

        self._tagger = iq_tagger(radar, live, first_sample)
        self._tagger.on_failure = self._verdict.abort
        self.connect(self, (self._tagger, 0))
        self.connect(self._verdict, (self._tagger, 1))
        self.connect(self._tagger, blocks.null_sink(gr.sizeof_gr_complex))
        return self._tagger

    def _add_publisher(self, address: str, encoding: str, live: bool, wait: bool) -> None:
        from ..publisher import Publisher

        publisher = Publisher(address, encoding, live)
        self.zmq_address = publisher.address

        def may_start() -> bool:
            publisher.reopen()
            return not wait or publisher.wait_for_subscriber(timeout_s=0.1)

        def send(batch: Batch) -> None:
            publisher.send_batch(batch)
            if batch.records[-1]["type"] == "end":
                publisher.close()

        self._verdict.may_start = may_start
        self.subscribe(send)
