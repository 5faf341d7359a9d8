"""`jamrec demo`: simulates every type of jamming, replays it, and shows the truth beside."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from ..labels import NONE, PULL_OFF_TYPES
from ..live.simulated import DEMO_RADAR
from ..recordings import open_recording
from ..recordings.annotations import Span, labelled_spans
from ..records import Record
from ..replay.pipeline import replay_recording
from ..simulation.export import write_stream
from ..simulation.scenarios import scenario
from .quantities import whole_number

_PULL_OFF_CPIS = 80
_ROW = "{:<8}{:<8}{:>12}{:>12}{:>12}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole_number(0), default=0, help="another set of scenes")


def run(args: argparse.Namespace) -> int:
    print("Replaying simulated recordings: a tour of nine jammers, then the three pull-offs.\n")
    print(_ROW.format("truth", "found", "CPIs", "confidence", "JNR"))
    unjammed: list[Record] = []
    with tempfile.TemporaryDirectory(prefix="jamrec-demo-") as folder:
        for name in ("tour", *PULL_OFF_TYPES):
            for span, cpis in _simulate_and_replay(Path(folder, name), name, args.seed):
                if span.label == NONE:
                    unjammed += cpis
                else:
                    print(_row(span.label, cpis), flush=True)
    print(_row(NONE, unjammed))
    print(
        "\nA pull-off looks like a second target until its history gives it away, so its first"
        "\nCPIs pass. Next: jamrec inspect FILE -o R.toml, then jamrec replay FILE --radar R.toml"
    )
    return 0


def _simulate_and_replay(path: Path, name: str, seed: int) -> list[tuple[Span, list[Record]]]:
    """Each labelled span of a new recording, with the `cpi` records that lie in it."""
    stream = scenario(name, DEMO_RADAR, seed)
    cpis = map(stream.cpi, range(stream.period_cpis or _PULL_OFF_CPIS))
    write_stream(path, DEMO_RADAR, cpis, overwrite=False)
    found: list[Record] = []
    with open_recording(path, DEMO_RADAR) as recording:
        replay_recording(recording, lambda batch: found.extend(batch.records))
        spans = labelled_spans(recording)
    found = [record for record in found if record["type"] == "cpi"]
    return [
        (span, [cpi for cpi in found if 0 <= cpi["sample_start"] - span.start < span.count])
        for span in spans
    ]


def _row(truth: str, cpis: list[Record]) -> str:
    counts = Counter(cpi["label"] for cpi in cpis)
    if truth in PULL_OFF_TYPES and len(counts) > 1:
        del counts[NONE]
    label, count = counts.most_common(1)[0]
    agreeing = [cpi for cpi in cpis if cpi["label"] == label]
    confidence = sum(cpi["confidence"] for cpi in agreeing) / count
    jnr = "" if label == NONE else f"{sum(cpi['jnr_db'] for cpi in agreeing) / count:.1f} dB"
    return _ROW.format(truth, label, f"{count} of {len(cpis)}", f"{confidence:.0%}", jnr).rstrip()
