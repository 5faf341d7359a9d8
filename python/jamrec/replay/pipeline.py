"""Runs one recording through the chain."""

from __future__ import annotations

from collections.abc import Callable

from gnuradio import gr

from ..blocks.chain import recognition_chain
from ..blocks.source import recording_source
from ..recordings import Recording
from ..records import printable
from ..session import BackgroundChoice, Batch, ModelChoice

_BATCH_CPIS = 32
_BATCH_SAMPLES = 2**24  # or large CPIs would keep the first result waiting


def replay_recording(
    recording: Recording,
    on_records: Callable[[Batch], None],
    *,
    model: ModelChoice = None,
    device: str = "auto",
    background: BackgroundChoice = None,
    vote: str | None = None,
    on_interrupt: Callable[[], None] = lambda: None,
) -> None:
    """Hands every record, from `start` to `end`, to `on_records` on a thread of the flowgraph.

    A failure is raised after its `error` record. On Ctrl-C, `on_interrupt` must free an
    `on_records` that is waiting.
    """
    source = recording_source(recording)
    batch = max(min(_BATCH_CPIS, _BATCH_SAMPLES // recording.radar.cpi_samples), 1)
    chain = recognition_chain(
        recording.radar,
        model,
        device,
        background,
        vote,
        details={"file": printable(recording.path), "samples": recording.length},
        # The network is twice as fast on batches. A pipe may be slow to fill one.
        batch=1 if recording.length is None else batch,
        heartbeat_s=1 if recording.length is None else 0,
        quiet=True,
        first_sample=recording.start,
    )
    chain.watch(source)
    chain.subscribe(on_records)
    flowgraph = gr.top_block("replay")
    flowgraph.connect(source, chain)
    flowgraph.start()
    try:
        chain.finished.wait()
    except KeyboardInterrupt:
        on_interrupt()
        raise
    finally:
        flowgraph.stop()
        flowgraph.wait()

    chain.raise_failure()
