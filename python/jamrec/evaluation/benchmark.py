"""The RAJ benchmark."""

from collections.abc import Sequence

import numpy as np

from ..labels import TYPES
from ..simulation import draw
from ..simulation.raj import JNRS_DB
from .breakdown import error_breakdown
from .metrics import Figures, confusion, five_metric_intervals, five_metrics, share, shares
from .trials import Outcome, Setup, Trial, run_trials

CPIS_PER_TYPE_AND_JNR = 400
CONFUSION_JNRS_DB = (-20, -10, 0)


def raj(setup: Setup) -> Figures:
    """The twelve-way choice, from -20 to 2 dB."""
    cells = len(TYPES) * len(JNRS_DB)
    outcomes = run_trials(setup, _trial, setup.count(CPIS_PER_TYPE_AND_JNR * cells, cells))
    matrix = _confusion(outcomes)
    by_jnr = {str(jnr): [o for o in outcomes if o.jnr_db == jnr] for jnr in CONFUSION_JNRS_DB}
    return {
        "accuracy": share(o.choice == o.truth for o in outcomes),
        "metrics": five_metrics(matrix),
        "by_type": shares((o.truth, o.choice == o.truth) for o in outcomes),
        "by_jnr_db": shares((round(o.jnr_db), o.choice == o.truth) for o in outcomes),
        "errors": error_breakdown(outcomes, lambda o: o.choice != o.truth, "choice"),
        "details": {
            "metric_intervals": five_metric_intervals(matrix),
            "classes": list(TYPES),
            "confusion": matrix.tolist(),
            "confusion_by_jnr_db": {jnr: _confusion(some).tolist() for jnr, some in by_jnr.items()},
        },
    }


def _trial(setup: Setup, index: int) -> Trial:
    return Trial(draw("raj", setup.seed, index, setup.radar))


def _confusion(outcomes: Sequence[Outcome]) -> np.ndarray:
    return confusion(((outcome.truth, outcome.choice) for outcome in outcomes), TYPES)
