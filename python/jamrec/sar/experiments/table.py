"""A table of results."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def markdown(self) -> str:
        lines = ["| " + " | ".join(map(str, row)) + " |" for row in (self.header, *self.rows)]
        lines.insert(1, "|" + "---|" * len(self.header))
        return "\n".join([f"## {self.title}", "", *lines, ""])


def percent(share: float) -> str:
    return f"{100 * share:.2f}"
