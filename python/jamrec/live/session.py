"""One live run: a radio joined to the recognition chain, and the watchdog over both."""

import math
import time
from collections.abc import Callable

from gnuradio import blocks, gr

from ..blocks.base import GuardedBlock
from ..blocks.chain import recognition_chain
from .radio import Radio

TICK_S = 0.05


class LiveSession:
    """Afterwards, `chain.error` tells whether the run failed."""

    def __init__(self, radio: Radio, chain: recognition_chain) -> None:
        # GNU Radio does not keep Python blocks alive; these references do.
        self._radio, self._chain = radio, chain
        self._taps: list[GuardedBlock] = []
        self._samples = (radio.block, radio.outputs - 1)
        self._graph = gr.top_block("live")
        self._graph.connect(self._samples, chain)
        for unused in range(radio.outputs - 1):
            self._graph.connect((radio.block, unused), blocks.null_sink(gr.sizeof_gr_complex))
        if isinstance(radio.block, GuardedBlock):
            chain.watch(radio.block)

    def tap(self, sink: GuardedBlock) -> None:
        """Gives the radio's samples to another block as well."""
        self._taps.append(sink)
        self._chain.watch(sink)
        self._graph.connect(self._samples, sink)

    def run(
        self,
        stop_requested: Callable[[], bool],
        watchdog_s: float = math.inf,
        duration_s: float = math.inf,
    ) -> None:
        """Streams until asked to stop, the time is up, or something fails."""
        self._graph.start()
        try:
            self._supervise(stop_requested, watchdog_s, time.monotonic() + duration_s)
        finally:
            self._graph.stop()
            self._graph.wait()

    def _supervise(self, stop_requested: Callable[[], bool], watchdog_s: float, end: float) -> None:
        # gr-uhd and gr-soapy report a receive timeout to nobody, so only the count shows it.
        delivered, silent_s = 0, 0.0
        while not self._chain.finished.wait(TICK_S):
            if stop_requested() or self._chain.failure or time.monotonic() >= end:
                return
            before, delivered = delivered, self._chain.counts()["samples"]
            # Counted in ticks: the clock would also count the time this process was suspended.
            silent_s = silent_s + TICK_S if delivered == before else 0.0
            if silent_s >= watchdog_s:
                self._chain.fail(
                    f"no samples from the {self._radio.name} for {watchdog_s:g} s: "
                    "check its connection, or raise --watchdog"
                )
                return
