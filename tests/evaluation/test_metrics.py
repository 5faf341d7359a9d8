"""The figures' arithmetic, against worked examples."""

import math

import numpy as np
import pytest
from gnuradio.jamrec.evaluation import metrics, text
from gnuradio.jamrec.evaluation.breakdown import error_breakdown
from gnuradio.jamrec.evaluation.trials import Outcome, twelve_way_choice
from gnuradio.jamrec.evaluation.workers import parallel_map
from gnuradio.jamrec.labels import TYPES
from scipy import stats


@pytest.mark.parametrize(("count", "total"), [(0, 50), (7, 20), (400, 400)])
def test_a_share_has_wilsons_interval(count, total):
    share = metrics.share(index < count for index in range(total))
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert share["rate"] == count / total
    assert share["interval"] == pytest.approx([expected.low, expected.high], abs=1e-6)


def test_the_five_metrics():
    pairs = [("a", "a")] * 20 + [("a", "b")] * 5 + [("b", "a")] * 10 + [("b", "b")] * 15
    matrix = metrics.confusion(pairs, ["a", "b", "never met"])
    expected = {
        "accuracy": 0.7,
        "precision": (2 / 3 + 3 / 4) / 2,
        "recall": 0.7,
        "f1": (8 / 11 + 2 / 3) / 2,
        "kappa": 0.4,
    }
    assert metrics.five_metrics(matrix) == pytest.approx(expected)
    low, high = metrics.five_metric_intervals(matrix)["accuracy"]
    assert (low, high) == pytest.approx((0.7 - 0.124, 0.7 + 0.124), abs=0.03)


def test_the_twelve_way_choice_falls_back_on_the_scores():
    scores = dict.fromkeys(TYPES, 0.001) | {"NC": 0.002, "none": 0.9}
    assert twelve_way_choice({"candidate": "none", "scores": scores}) == "NC"
    assert twelve_way_choice({"candidate": "CI", "scores": scores}) == "CI"


def test_the_breakdown_finds_the_condition_that_causes_errors():
    rng = np.random.default_rng(0)
    tags = [{"duty": rng.random(), "gated": rng.random() < 0.5, "cnr_db": None} for _ in range(500)]
    said = ["NC" if facts["duty"] > 0.8 else "SN" for facts in tags]
    outcomes = [
        Outcome("SN", math.nan, frozenset(), frozenset(), facts, name, name, name, 1.0, 0.0)
        for facts, name in zip(tags, said, strict=True)
    ]
    found = error_breakdown(outcomes, lambda outcome: not outcome.named)
    assert found["mistakes"] == {"SN as NC": said.count("NC")}
    assert next(iter(found["error_rates"])).startswith("duty 0.8")


def test_text_shows_counts_and_leaves_out_what_was_not_measured():
    figures = {"by_type": metrics.shares([("SN", True), ("SN", False)]), "empty": metrics.share([])}
    assert [line.split() for line in text.lines(figures, skip=())] == [
        ["by", "type"],
        ["SN", "50.00%", "(9.45%", "to", "90.55%;", "1", "of", "2)"],
    ]


def test_workers_keep_the_order():
    assert parallel_map(math.factorial, range(6), workers=2) == [1, 1, 2, 6, 24, 120]
