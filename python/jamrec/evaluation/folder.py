"""Scores a model on the user's own annotated recordings."""

import collections
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..labels import NONE, UNKNOWN
from ..recordings import Recording
from ..recordings.folders import find_annotated
from ..verdict import Background
from .annotated import LabelledCpi, labelled_cpis, open_with_profile, stretches
from .metrics import Figures, confusion, five_metrics, share, shares
from .trials import Setup
from .workers import parallel_map

_CHUNK_SAMPLES = 2**21
Scored = tuple[LabelledCpi, str, str]  # with its candidate and its label


def recordings(
    setup: Setup, paths: Sequence[Path], background: Background | None = None
) -> Figures:
    """Types are scored on `candidate`, and false alarms on `label`."""
    files = find_annotated(paths)
    by_file = parallel_map(functools.partial(_score, setup, background), files, setup.workers)
    scored = [row for rows in by_file for row in rows]
    if not scored:
        raise InputError(
            f"no whole CPI is labelled in {', '.join(map(str, paths))}: SigMF annotations need a "
            "core:label, and have to span at least one CPI"
        )
    pairs = [(cpi.label, _answer(cpi, candidate, label)) for cpi, candidate, label in scored]
    classes = list(dict.fromkeys([truth for truth, _ in pairs] + [said for _, said in pairs]))
    matrix = confusion(pairs, classes)
    return {
        "recordings": sum(map(bool, by_file)),
        "recordings_without_labels": sum(not rows for rows in by_file),
        "accuracy": share(truth == said for truth, said in pairs),
        "label_right": share(label in cpi.accepted for cpi, _, label in scored),
        "false_alarms": share(label != NONE for cpi, _, label in scored if cpi.label == NONE),
        "metrics": five_metrics(matrix),
        "by_type": shares((truth, truth == said) for truth, said in pairs),
        "mistakes": dict(
            collections.Counter(f"{t} as {s}" for t, s in pairs if t != s).most_common()
        ),
        "details": {"classes": classes, "confusion": matrix.tolist()},
    }


def _answer(cpi: LabelledCpi, candidate: str, label: str) -> str:
    """A candidate is never "unknown", and is a pull-off for any two targets."""
    said = label if cpi.label in (NONE, UNKNOWN) else candidate
    return cpi.label if said in cpi.accepted else said


def _score(setup: Setup, background: Background | None, path: Path) -> list[Scored]:
    with open_with_profile(path, setup.radar) as recording:
        truths = {cpi.start: cpi for cpi in labelled_cpis(recording)}
        return [
            (truth, record["candidate"], record["label"])
            for start, stop, radar in (stretches(recording) if truths else ())
            for record in setup.recognizer(radar, background).stream(
                _chunks(recording, start, stop)
            )
            if record["type"] == "cpi" and (truth := truths.get(start + record["sample_start"]))
        ]


def _chunks(recording: Recording, start: int, stop: int) -> Iterator[np.ndarray]:
    recording.seek(start)
    for first in range(start, stop, _CHUNK_SAMPLES):
        yield recording.read(min(_CHUNK_SAMPLES, stop - first))
