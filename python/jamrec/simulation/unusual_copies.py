"""Repeaters that send old slices again, or odd sets of copies. Only the hard mix draws these."""

import numpy as np

from . import repeaters
from .canvas import Canvas
from .dice import Rng, any_phase, chance, log_uniform, pick, whole
from .jammer import Repeater
from .targets import EXTENT


def cyclic_slices(rng: Rng, canvas: Canvas, room: float) -> Repeater:
    """After each new slice, the stored ones are sent again. ISRR is the nearest type."""
    if chance(rng, 0.5):  # the whole pulse, in rounds: 1, 12, 123, ...
        count = whole(rng, 3, 5)
        width = canvas.width / count
        step = width * pick(rng, (1, rng.uniform(1, 1.5)))
        order = [slot for last in range(count) for slot in range(last + 1)]
        times = [(slot * width, turn * step) for turn, slot in enumerate(order)]
    else:  # newest first, in the time between two samplings
        depth = whole(rng, 2, 4)
        width = max(canvas.width / (whole(rng, 3, 6) * (depth + 1)), 2 / canvas.bandwidth)
        period = (depth + 1) * width
        starts = np.arange(0, canvas.width - width, period)
        times = [(t, t + width + age * (period + width)) for t in starts for age in range(depth)]
    end = pick(rng, (canvas.width, room)) if width < canvas.width / 8 else room
    parts = [
        canvas.pulse.cut(start, start + width).delayed(sent - start)
        for start, sent in times
        if sent + width <= end
    ]
    return Repeater(types=frozenset({"ISRR"}), parts=parts, spread=len(parts))


def leading_slice(rng: Rng, canvas: Canvas) -> Repeater:
    """The pulse's first slice, over and over: ISRR with one sampling, or CI with one segment."""
    width = max(canvas.width / whole(rng, 4, 16), 2 / canvas.bandwidth)
    step = width * pick(rng, (1, 1, rng.uniform(1, 2.5)))
    piece, count = canvas.pulse.cut(0, width), max(round(canvas.width / step), 3)
    parts = [piece.delayed(width + turn * step) for turn in range(count)]
    return Repeater(types=frozenset({"ISRR", "CI"}), parts=parts, spread=count + 3)


def partial_false_targets(rng: Rng, canvas: Canvas) -> Repeater:
    """Overlapping copies of one long part of the pulse."""
    share, count = rng.uniform(0.3, 0.7), whole(rng, 4, 8)
    start = rng.random() * (1 - share) * canvas.width
    spacing = max(rng.uniform(0.04, 0.15) * canvas.width, 2 / (share * canvas.bandwidth))
    gains = [rng.uniform(0.7, 1) * any_phase(rng) for _ in range(count)]
    piece = canvas.pulse.cut(start, start + share * canvas.width)
    parts = repeaters.dft(piece, spacing * np.arange(1, count + 1), gains)
    return Repeater(types=frozenset({"DFT"}), parts=parts, spread=2 * count)


def many_false_targets(rng: Rng, canvas: Canvas, room: float) -> Repeater:
    """Up to sixty, evenly spaced, as far as there is room."""
    spacing = max(log_uniform(rng, 0.01, 0.05) * canvas.width, 3 / canvas.bandwidth)
    count = max(min(whole(rng, 21, 60), int((room - canvas.width) / spacing)), 4)
    delays = spacing * (np.arange(count) + pick(rng, (1, -3)))
    return Repeater(
        types=frozenset({"DFT"}),
        parts=repeaters.dft(canvas.pulse, delays, [any_phase(rng) for _ in range(count)]),
        spread=count,
        mimics="target" if np.ptp(delays) < EXTENT * canvas.width else None,
    )
