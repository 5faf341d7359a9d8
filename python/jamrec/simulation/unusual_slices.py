"""Slice repeaters whose slices are not all alike. Only the hard mix draws these."""

import numpy as np

from .canvas import Canvas
from .dice import Rng, any_phase, chance, log_uniform, pick, weighted, whole
from .jammer import Repeater
from .waveform import Waveform


def irregular_slices(rng: Rng, canvas: Canvas, label: str) -> Repeater:
    """ISDR, ISRR or CI with any of: uneven or sparse slices, a phase for each, and a mistuning."""
    shortest = max(0.02 * canvas.width, 2 / canvas.bandwidth)
    repeats = 1 if label == "ISDR" else whole(rng, 2, 5)
    listening = label != "CI"
    direct = label == "ISDR"
    idle = weighted(rng, {0: 5, 2: 2 * listening, 7: 2 * direct, -0.7: direct}) * rng.random()
    cycle = repeats + listening + idle
    width = log_uniform(rng, shortest, max(canvas.width * min(0.3, 0.6 / cycle), shortest))
    kept = 0
    if label == "CI":
        width = canvas.width / (
            cycle * whole(rng, 2, max(min(int(canvas.width / width / cycle), 10), 2))
        )
        kept = whole(rng, 0, repeats - 1) * chance(rng, 0.6)
    jitter, soft = pick(rng, (0, 0, 0, 0.25, 0.5)), rng.uniform(0.05, 0.25) * chance(rng, 0.15)
    rephased = weighted(rng, {"never": 4, "slice": 2, "copy": 4})
    least_size = pick(rng, (1, 1, 1, 0.6))
    parts, start = [], 0.0
    while start + (kept + 0.3) * width < canvas.width:
        length = width * (1 + jitter * rng.uniform(-1, 1))
        first = min(start + kept * length, canvas.width - 0.3 * width)
        piece = _softened(canvas.pulse.cut(first, first + length), soft)
        piece = piece.scaled(any_phase(rng)) if rephased == "slice" else piece
        for slot in range(listening, listening + repeats):
            gain = rng.uniform(least_size, 1) * (any_phase(rng) if rephased == "copy" else 1)
            parts.append(piece.scaled(gain).delayed(start + slot * length - first))
        start += cycle * length
    shift = rng.uniform(-0.25, 0.25) * canvas.bandwidth * chance(rng, 0.2)
    lag = weighted(rng, {0.0: 6, 0.1: 3, 0.3: 1, -0.6: 1}) * rng.random() * canvas.width
    return Repeater(
        types=frozenset({label}),
        parts=[(part.shifted(shift) if shift else part).delayed(lag) for part in parts],
        spread=repeats + 3 + (rephased != "never") * len(parts) / 2,
        tags={"slice_pulses": width / canvas.width, "repeats": repeats},
    )


def _softened(piece: Waveform, share: float) -> Waveform:
    """With edges that each take that share of its length."""
    if not share:
        return piece
    edge = share * (piece.stop - piece.start)
    return piece.times(
        lambda t: (np.minimum(t - piece.start, piece.stop - t) / edge).clip(0, 1).astype(np.float32)
    )
