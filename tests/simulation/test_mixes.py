"""What `draw` promises, and the lines between the labels."""

import collections
import math

import numpy as np
import pytest
from gnuradio.jamrec.labels import PULL_OFF_TYPES, TYPES
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.simulation import MIXES, draw, interference, radars

SMALL = Radar(sample_rate=1e7, bandwidth=5e6, pulse_width=2e-5, pri=8e-5, pulses=16)


@pytest.mark.parametrize("mix", MIXES)
def test_an_example_is_one_finite_cpi_and_depends_only_on_its_seed_and_index(mix):
    for index in range(12):
        example = draw(mix, 3, index)
        assert (example.iq.dtype, len(example.iq)) == (np.complex64, example.radar.cpi_samples)
        assert np.isfinite(example.iq).all()
        assert example.presence and example.presence <= {"none", "jamming", "unknown"}
        assert math.isnan(example.jnr_db) == (example.label == "none")
    assert np.array_equal(draw(mix, 3, index).iq, example.iq)
    assert not np.array_equal(draw(mix, 4, index).iq[:50], example.iq[:50])


@pytest.mark.parametrize(
    "radar",
    [
        SMALL.replace(pulses=1),
        SMALL.replace(window=260, pulses=3),
        SMALL.replace(pri=2e-5),
        SMALL.replace(pulse_width=1.3e-5, bandwidth=1e6, reference=radars.barker(10)),
        SMALL.replace(reference=radars.nonlinear_fm(200, 0.5), pri=8.03e-5),
    ],
)
@pytest.mark.parametrize("mix", ["train", "hard"])
def test_training_runs_on_any_given_radar(radar, mix):
    for index in range(150):
        example = draw(mix, 0, index, radar)
        assert example.radar is radar
        assert np.isfinite(example.iq).all()


def test_raj_is_balanced_and_on_its_radar():
    examples = (draw("raj", 0, index) for index in range(144))
    facts = [(e.label, e.jnr_db, e.types, e.radar) for e in examples]
    assert {fact[:2] for fact in facts} == {(t, jnr) for t in TYPES for jnr in range(-20, 3, 2)}
    for label, _, types, radar in facts:
        assert types == {label}
        assert (radar.rate, radar.stride, radar.pulses, radar.sweep) == (250e6, 4000, 64, "up")
        assert 100e6 <= radar.bandwidth <= 200e6 and 4e-6 <= radar.pulse_width <= 8e-6


def test_drawn_radars_cover_the_stated_range_and_stay_in_it():
    rng = np.random.default_rng(0)
    drawn = [radars.draw_radar(rng, radars.draw_pulses(rng)) for _ in range(3000)]
    for values, (low, high) in [
        ([r.bandwidth * r.pulse_width for r in drawn], radars.TIME_BANDWIDTH),
        ([r.bandwidth / r.rate for r in drawn], radars.FILL),
        ([r.pulse_width / r.pri for r in drawn], radars.DUTY),
    ]:
        assert (min(values), max(values)) == pytest.approx((low, high), rel=0.1)
    assert max(radar.cpi_samples for radar in drawn) < 700_000


def test_held_out_interference_and_busy_pull_offs_are_never_trained_on():
    examples = [draw("train", 1, index, SMALL) for index in range(1200)]
    assert {e.tags.get("family") for e in examples} == {None, *interference.TRAINED}
    pull_offs = [e.tags for e in examples if e.label in PULL_OFF_TYPES]
    assert pull_offs and all(tags["targets"] == 1 and not tags["clutter"] for tags in pull_offs)
    shares = collections.Counter(e.tags["mix"].split()[0] for e in examples)
    assert shares["raj"] / 1200 == pytest.approx(0.18, abs=0.04)


def test_what_cannot_be_detected_may_be_called_none():
    assert draw("scaled", 0, 0, SMALL, label="NC", jnr_db=20).presence == {"jamming"}
    filling = draw("scaled", 0, 0, SMALL.replace(bandwidth=9e6), label="NC", jnr_db=20)
    assert (filling.types, filling.presence) == ({"NC"}, {"none", "jamming"})
    buried = draw("scaled", 0, 0, SMALL, label="SMSP", jnr_db=-30)
    assert (buried.types, buried.presence) == (set(), {"none", "jamming"})


def test_a_clean_scene_may_always_be_called_none_and_takes_a_type_only_as_a_twin():
    examples = [draw("clean", 0, index, SMALL) for index in range(300)]
    assert all("none" in e.presence for e in examples)
    assert {e.types for e in examples} == {
        frozenset(),
        frozenset({"NC"}),
        frozenset(PULL_OFF_TYPES),
    }


def test_an_unknown_mix_is_refused_by_name():
    with pytest.raises(ValueError, match="choose from raj"):
        draw("rag", 0, 0)
