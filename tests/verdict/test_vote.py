import collections
import itertools

import numpy as np
import pytest
from gnuradio.jamrec.errors import InputError
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.verdict.decision import Decider
from gnuradio.jamrec.verdict.settings import Calibration
from gnuradio.jamrec.verdict.vote import majority_vote
from scipy.special import softmax
from verdict.rig import head, output


def decide(*heads, **calibration):
    return Decider(TYPES, Calibration(**calibration))(output(*heads)[None])[0]


def test_majority_vote_is_algorithm_1():
    choices = np.array(list(itertools.product(range(4), repeat=3)))
    confidences = np.random.default_rng(0).random(choices.shape)
    for row, found in enumerate(majority_vote(choices, confidences)):
        [(commonest, votes)] = collections.Counter(choices[row]).most_common(1)
        assert found == (commonest if votes >= 2 else choices[row, confidences[row].argmax()])


def test_two_doubtful_heads_outvote_a_sure_one_only_by_majority():
    heads = head({"CI": 3}), head({"CI": 3}), head({"ISRR": 12})
    assert decide(*heads).votes == ["CI", "CI", "ISRR"]
    assert decide(*heads, vote="majority").candidate == "CI"
    assert decide(*heads, vote="weighted").candidate == "ISRR"


def test_scores_are_the_pooled_softmaxes():
    heads = np.random.default_rng(1).normal(0, 2, (3, 15)).astype(np.float32)
    weights = np.array([0.2, 0.3, 0.5])
    decision = decide(*heads, type_weights=weights, type_temperature=2, presence_weights=weights)
    types, none = softmax(weights @ heads[:, :12] / 2), softmax(weights @ heads[:, 12:])[0]
    assert decision.scores == pytest.approx([*(1 - none) * types, none], rel=1e-5)


def test_the_best_type_is_readable_where_none_is_certain():
    decision = decide(head({"SMSP": 1.001, "CI": 1}, (900, 0, 0)))
    assert (decision.candidate, decision.label) == ("none", "none")
    assert TYPES[np.argmax(decision.scores[:-1])] == "SMSP"


@pytest.mark.parametrize(
    ("types", "presence", "candidate", "label"),
    [
        ({"DFT": 9}, (0, 9, 0), "DFT", "DFT"),
        ({"DFT": 9}, (0, 1, -9), "DFT", "none"),
        ({"RGPO": 12}, (0, 12, 0), "RGPO", "none"),
        ({"COMB": 9}, (0, 5, 9), "COMB", "unknown"),
        ({"CI": 9.1, "ISRR": 9, "SMSP": 9}, (0, 9, 0), "CI", "unknown"),
        ({"SN": 9.1, "NC": 9, "NP": 9}, (0, 9, 0), "SN", "SN"),
    ],
)
def test_the_label_is_stricter_than_the_candidate(types, presence, candidate, label):
    decision = decide(head(types, presence))
    assert (decision.candidate, decision.label) == (candidate, label)


def test_two_targets_are_confidently_none():
    assert decide(head({"VGPO": 12}, (0, 0, -12))).confidence > 0.99


def test_an_unknown_vote_or_a_newer_calibration_is_refused():
    with pytest.raises(InputError, match="weighted or majority"):
        Calibration(vote="loudest")
    with pytest.raises(InputError, match="version 3"):
        Calibration.from_dict({"version": 3})
