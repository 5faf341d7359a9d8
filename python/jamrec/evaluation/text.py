"""A suite's figures as lines for people."""

from collections.abc import Iterator
from typing import Any

from .metrics import Figures

_COLUMN = 46


def lines(figures: Figures, skip: tuple[str, ...], depth: int = 1) -> Iterator[str]:
    """One line for each figure, indented by its depth, leaving out the keys in `skip`."""
    for key, value in figures.items():
        name = "  " * depth + (key if "." in key else key.replace("_", " "))
        if key in skip or value in ({}, None) or (_is_share(value) and not value["of"]):
            continue
        if isinstance(value, dict) and not _is_share(value):
            yield name
            yield from lines(value, skip, depth + 1)
        else:
            yield f"{name:<{_COLUMN}} {_shown(value)}"


def _is_share(value: Any) -> bool:
    return isinstance(value, dict) and "interval" in value and "of" in value


def _shown(value: Any) -> str:
    if _is_share(value):
        low, high = value["interval"]
        counts = f"{value['count']:,} of {value['of']:,}"
        return f"{value['rate']:7.2%}  ({low:.2%} to {high:.2%}; {counts})"
    return f"{value:7.4f}" if isinstance(value, float) else f"{value!s:>7}"
