import json

import numpy as np
import pytest
from gnuradio.jamrec import records, views
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.radar import LIGHT_MPS
from gnuradio.jamrec.simulation.stream import PullOff, SceneStream, Target
from gnuradio.jamrec.verdict import Judge, make_frames
from verdict.rig import LAYOUT, RADAR, description, items, judged, only, says

TARGET = Target(range_m=6000, closing_mps=120, snr_db=0)


def seen(stream, cpis):
    iq = np.concatenate([stream.cpi(index).iq for index in range(cpis)])
    return views.FrontEnd(stream.radar).process(iq)


def test_a_cpi_record_is_plain_json():
    record = judged([says("CI")])[0]
    assert json.loads(json.dumps(record)) == json.loads(records.encode(record)) == record
    assert list(record.pop("scores")) == [*TYPES, "none"]
    assert record == {
        "version": 1,
        "type": "cpi",
        "seq": 0,
        "sample_start": 0,
        "sample_count": RADAR.cpi_samples,
        "time": None,
        "label": "CI",
        "confidence": pytest.approx(1, abs=1e-3),
        "candidate": "CI",
        "jnr_db": 10.0,
        "flags": [],
        "votes": {"pc_tf": "CI", "rd": "CI", "fused": "CI"},
        "range_origin": "cpi",
        "returns": [],
        "pull_off": None,
    }


@pytest.mark.parametrize(
    ("said", "levels", "label", "flags"),
    [
        ("DFT", {"non_finite": 2}, "DFT", ["non_finite"]),
        ("DFT", {"clipped": 0.02}, "DFT", ["clipped"]),
        ("DFT", {"power": 0, "floor": 0}, "none", ["silent"]),
        ("NC", {}, "NC", ["needs_background"]),
        ("SN", {"kurtosis": 1.1}, "SN", []),
        ("RGPO", {}, "none", ["needs_history"]),
    ],
)
def test_flags(said, levels, label, flags):
    record = judged([says(said)], items(1, **levels))[0]
    assert (record["label"], record["flags"]) == (label, flags)


@pytest.mark.parametrize(
    ("tone_db", "echo_db", "label"), [(15, 0, "none"), (26, 0, "unknown"), (26, 55, "none")]
)
def test_a_tone_too_strong_for_a_spur_is_unknown(tone_db, echo_db, label):
    iq = SceneStream(RADAR, 1, [Target(6000, 120, snr_db=echo_db)]).cpi(0).iq
    iq += (10 ** (tone_db / 20) * np.exp(0.7j * np.arange(len(iq)))).astype(np.complex64)
    record = judged([says("none")], views.FrontEnd(RADAR).process(iq))[0]
    assert record["label"] == label
    assert record["jnr_db"] == (pytest.approx(tone_db, abs=2) if label == "unknown" else None)


def test_a_step_in_the_floor_is_flagged_but_not_labelled():
    found = judged([says("none")] * 3, items(3, floor=[1, 1.2, 30]))
    assert [(each["label"], each["flags"]) for each in found[1:]] == [
        ("none", []),
        ("none", ["needs_background"]),
    ]


def test_a_broken_cpi_leaves_the_next_untouched():
    found = judged([says("none")] * 2, items(2, floor=[0.01, 1], non_finite=[9000, 0]))
    assert [each["flags"] for each in found] == [["non_finite"], []]


def test_a_radar_unlike_the_models_is_flagged():
    judge = Judge(RADAR, description(RADAR.replace(pulses=256)))
    assert judged([says("none")], judge=judge)[0]["flags"] == ["outside_model"]


def test_range_is_from_the_transmit_time_where_that_is_known():
    made, frames = items(2), make_frames(RADAR, 2)
    LAYOUT.field(made, "returns")[:, 0] = 50, 0.25, 20, 30
    frames["pulse_origin"][1] = RADAR.stride - 10
    relative, absolute = judged([says("none")] * 2, made, frames=frames)
    metres = LIGHT_MPS / 2 / RADAR.rate
    expected = {"range_m": 50 * metres, "velocity_mps": 124.91, "doppler_hz": 2500, "snr_db": 20}
    assert relative["returns"] == [pytest.approx(expected, abs=0.01)]
    assert absolute["returns"][0]["range_m"] == pytest.approx(60 * metres, abs=0.01)
    assert (relative["range_origin"], absolute["range_origin"]) == ("cpi", "transmit")


@pytest.fixture(scope="module")
def range_pull():
    pull = PullOff("RGPO", first_cpi=20, cpis=1000, rate_mps=600, jsr_db=12)
    return seen(SceneStream(RADAR, 1, [TARGET], [pull]), 220)


def test_history_turns_a_candidate_into_a_pull_off(range_pull):
    found = judged([says("RVGPO")] * len(range_pull), range_pull)
    cpis = only("cpi", found)
    assert {each["label"] for each in cpis[:60]} == {"none"}
    assert {each["label"] for each in cpis[150:]} == {"RGPO"}
    assert [each["label"] for each in only("event", found)] == ["RGPO", "RGPO"]
    named = cpis[-1]["pull_off"]
    pulled_m = 600 * 199.5 * RADAR.pulses * RADAR.pri
    behind_m = named["false_return"]["range_m"] - named["target"]["range_m"]
    assert behind_m == pytest.approx(pulled_m, abs=15)


def test_other_jamming_outranks_a_pull_off(range_pull):
    last = only("cpi", judged([says("COMB")] * len(range_pull), range_pull))[-1]
    assert (last["label"], last["pull_off"]) == ("COMB", None)


def test_a_silent_cpi_in_a_pull_off_is_none(range_pull):
    made = np.concatenate([range_pull, items(1, power=0)])
    *_, before, last = only("cpi", judged([says("none")] * len(made), made))
    assert (before["label"], last["label"], last["pull_off"]) == ("RGPO", "none", None)


def test_batches_change_nothing(range_pull):
    outputs = np.random.default_rng(0).normal(0, 4, (len(range_pull), len(says("none"))))
    outputs = outputs.astype(np.float32)
    assert judged(outputs, range_pull, batch=1) == judged(outputs, range_pull, batch=64)


def test_a_class_that_was_trained_with_no_strength_gets_none():
    judge = Judge(RADAR, description() | {"without_jnr": ["CI"]})
    found = judged([says("CI")] * 6 + [says("SN")] * 6, judge=judge)
    assert {(each["label"], each["jnr_db"]) for each in found} == {("CI", None), ("SN", 10)}
