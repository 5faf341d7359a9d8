"""Training's progress on stderr: a bar on a terminal, and lines that also suit a log."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from tqdm import tqdm

from . import team


def say(line: str) -> None:
    if team.rank() == 0:
        tqdm.write(line, file=sys.stderr)


def bar(title: str, total: float, done: float = 0) -> tqdm:
    return tqdm(
        desc=title,
        total=total,
        initial=done,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {remaining} left",
        disable=None if team.rank() == 0 else True,
        leave=False,
    )


def report(progress: float, steps: int, seconds: float, scores: Mapping[str, float]) -> None:
    left = tqdm.format_interval(seconds * (1 - progress) / progress) if progress else "?"
    figures = "  ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in scores.items()
    )
    say(f"{progress:4.0%}  step {steps}  {left} left  {figures}")
