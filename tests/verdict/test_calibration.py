import json

import numpy as np
import pytest
from gnuradio.jamrec.labels import NOISE_TYPES, PULL_OFF_TYPES, TYPES
from gnuradio.jamrec.verdict.calibration import Truth, calibration_error, fit, tail_level
from gnuradio.jamrec.verdict.decision import Decider
from gnuradio.jamrec.verdict.settings import Calibration

RATE = 5e-3


def overconfident_model(seed, count):
    """Its RD head knows nothing of types, and all its logits are three times too large."""
    rng = np.random.default_rng(seed)
    presence = np.eye(3, dtype=bool)[rng.choice(3, count, p=[0.6, 0.35, 0.05])]
    types = np.eye(12, dtype=bool)[rng.integers(0, 12, count)] & presence[:, 1:2]
    signal = np.repeat(np.c_[types, presence][:, None] * 2.5, 3, axis=1)
    signal[:, 1, :12] = 0
    logits = 3 * 2.5 * (signal + rng.normal(size=signal.shape))
    return np.c_[logits.reshape(count, -1), np.zeros(count)], types, presence


def fit_on(outputs, types, presence, pulses=64):
    return fit(outputs, types, presence, TYPES, np.broadcast_to(pulses, len(outputs)), RATE)


@pytest.fixture(scope="module")
def fitted():
    stored = fit_on(*overconfident_model(0, 6000))
    return Calibration.from_dict(json.loads(json.dumps(stored)))


def test_weights_and_temperature_are_recovered(fitted):
    assert fitted.type_weights == pytest.approx([0.5, 0, 0.5], abs=0.06)
    assert fitted.type_temperature == pytest.approx(1.5, rel=0.25)
    accuracy = fitted.validation["type_accuracy"]
    assert fitted.vote == "weighted"
    assert accuracy["weighted"] > accuracy["majority"]


def test_it_holds_on_fresh_cpis(fitted):
    outputs, types, presence = overconfident_model(1, 8000)
    truth, decisions = Truth(types, presence, TYPES), Decider(TYPES, fitted)(outputs)
    right = np.array([truth.accepts(row, each.label) for row, each in enumerate(decisions)])
    assert (~right[truth.clean]).mean() < 2 * RATE
    assert right[~truth.clean].mean() > 0.9
    assert calibration_error(np.array([each.confidence for each in decisions]), right) < 0.01


def test_the_tail_is_extrapolated_beyond_the_data():
    values = np.random.default_rng(2).exponential(size=5000)
    assert tail_level(values, 1e-5) == pytest.approx(np.log(1e5), rel=0.2)


def test_a_set_with_no_clean_cpis_keeps_the_default_threshold():
    outputs, types, presence = overconfident_model(3, 300)
    jammed = presence[:, 1]
    stored = fit_on(outputs[jammed], types[jammed], presence[jammed])
    assert stored["label_threshold"] == Calibration().label_threshold


def test_faint_jamming_that_is_noticed_does_not_raise_the_threshold():
    outputs, types, presence = overconfident_model(4, 2000)
    plain = fit_on(outputs, types, presence)["label_threshold"]
    faint = np.flatnonzero(presence[:, 1])[:100]
    types[faint], presence[faint, 0] = False, True
    assert fit_on(outputs, types, presence)["label_threshold"] == pytest.approx(plain, abs=0.5)


def test_few_pulses_keep_the_false_alarm_rate_though_they_alarm_more():
    def harder_when_short(seed):
        outputs, types, presence = overconfident_model(seed, 8000)
        outputs[:2000, [12, 27, 42]] -= 8  # each head's logit of `none`
        return outputs, types, presence

    stored = fit_on(*harder_when_short(5), np.where(np.arange(8000) < 2000, 8, 9))
    calibration = Calibration.from_dict(stored)
    outputs, _, presence = harder_when_short(6)
    clean = outputs[:2000][presence[:2000, 0]]
    short, usual = (
        np.mean([each.label != "none" for each in Decider(TYPES, calibration.for_pulses(n))(clean)])
        for n in (8, 9)
    )
    assert short < 2 * RATE < usual


def test_a_calibration_of_version_1_has_one_threshold():
    stored = Calibration.from_dict({"version": 1, "label_threshold": 7.0})
    assert stored.for_pulses(1).label_threshold == 7


def test_truth_may_have_several_answers():
    types = np.array([np.isin(TYPES, names) for names in (("SN", "NC"), PULL_OFF_TYPES, ())])
    truth = Truth(types, np.array([[0, 1, 0], [0, 1, 0], [0, 1, 1]], bool), TYPES)
    labels = (*TYPES, "none", "unknown")
    accepted = [{label for label in labels if truth.accepts(row, label)} for row in range(3)]
    assert accepted == [{"SN", "NC"}, {*PULL_OFF_TYPES, "none"}, {*NOISE_TYPES, "unknown"}]
