"""Where the errors are: their rate among the CPIs that share one fact about the scene."""

import collections
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .metrics import Figures, share
from .trials import Outcome

_BINS = 5
_WORST = 12


def error_breakdown(
    outcomes: Sequence[Outcome], wrong: Callable[[Outcome], bool], answer: str = "candidate"
) -> Figures:
    """The commonest mistakes, and the conditions under which errors are most out of proportion."""
    errors = np.array([wrong(outcome) for outcome in outcomes], bool)
    mistakes = collections.Counter(
        f"{outcome.truth} as {getattr(outcome, answer)}"
        for outcome, error in zip(outcomes, errors, strict=True)
        if error
    )
    facts = [{"jnr_db": outcome.jnr_db} | outcome.tags for outcome in outcomes]
    groups = {
        f"{name} {condition}": errors[members]
        for name in sorted({name for fact in facts for name in fact})
        for condition, members in _groups([fact.get(name) for fact in facts]).items()
    }

    def surprise(name: str) -> float:
        expected = errors.mean() * len(groups[name])
        return (groups[name].sum() - expected) / math.sqrt(expected + 1)

    worst = sorted(groups, key=surprise, reverse=True)[:_WORST]
    return {
        "mistakes": dict(mistakes.most_common(_WORST)),
        "error_rates": {name: share(groups[name]) for name in worst if surprise(name) > 1},
    }


def _groups(values: list[Any]) -> dict[str, list[int]]:
    """The indices that have each value, or each fifth of the range of a number."""
    known = {i: value for i, value in enumerate(values) if value is not None and value == value}
    distinct = set(known.values())
    groups = collections.defaultdict(list)
    if len(distinct) > 2 * _BINS and not any(isinstance(value, str) for value in distinct):
        edges = np.unique(np.quantile(list(known.values()), np.linspace(0, 1, _BINS + 1)))
        places = np.digitize(list(known.values()), edges[1:-1])
        for index, place in zip(known, places, strict=True):
            groups[f"{edges[place]:.3g} to {edges[place + 1]:.3g}"].append(index)
    else:
        for index, value in known.items():
            groups[f"= {value}"].append(index)
    return groups
