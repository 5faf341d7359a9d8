"""The verdict from a complex image's phase."""

import numpy as np
import pytest
from gnuradio.jamrec.sar.chips.coherent import coherent_pair
from gnuradio.jamrec.sar.chips.draws import random_phase
from gnuradio.jamrec.sar.phase import phased_window, stands_out
from gnuradio.jamrec.sar.windows import window


def test_a_phased_window_has_the_plain_ones_amplitude(make_scene):
    for shape in (96, 96), (40, 120):
        scene = make_scene(shape, [(20, 48)])
        assert np.iscomplexobj(phased_window(scene))
        np.testing.assert_allclose(np.abs(phased_window(scene)), window(scene), atol=1e-6)


def test_gain_and_the_doppler_centroid_drop_out(make_scene, screener):
    scene = make_scene()
    shifted = 1e12j * scene * np.exp(2j * np.arange(96))[:, None] * np.exp(-0.7j * np.arange(96))
    first, second = phased_window(scene), phased_window(shifted)
    turn = np.vdot(first, second)
    np.testing.assert_allclose(first * turn / abs(turn), second, atol=1e-4)
    assert np.ptp(screener.false_chances([first, second])) < 1e-3


@pytest.mark.parametrize("phase", ["none", "ramp", "random"])
def test_a_phase_that_no_sar_made_is_left_out(make_scene, phase):
    picture = np.abs(make_scene())
    phasors = {
        "none": 1 + 0j,
        "ramp": np.exp(1j * np.arange(96)),
        "random": random_phase(np.random.default_rng(0), picture.shape),
    }
    assert not np.iscomplexobj(phased_window(picture * phasors[phase]))


def test_holes_in_a_complex_chip_count_as_black(make_scene, screener):
    scene = make_scene()
    scene[20, 20:23] = np.nan, np.inf, 0
    assert np.isfinite(phased_window(scene)).all()
    assert screener.screen([scene])[0].label == screener.screen([make_scene()])[0].label


def test_phase_catches_replays_that_amplitude_misses(screener):
    rng = np.random.default_rng(7)
    true, false = zip(*(coherent_pair(rng) for _ in range(150)), strict=True)

    def called_false(chips):
        return np.mean([verdict.label == "false" for verdict in screener.screen(chips)])

    assert called_false(true) < 0.1
    assert called_false(false) > 0.45
    assert called_false(false) > called_false([np.abs(chip) for chip in false]) + 0.25


def test_phase_has_no_say_over_a_city(make_scene, screener):
    rng = np.random.default_rng(3)
    blocks = [rng.lognormal(0, 0.8, (16, 16)).repeat(4, 0).repeat(4, 1) for _ in range(40)]
    windows = [phased_window(make_scene((64, 64), []) * each) for each in blocks]
    crowded = [each for each in windows if not stands_out(each)]
    assert len(crowded) > 25
    assert all(map(np.iscomplexobj, crowded))
    assert screener.judge(crowded) == screener.judge([np.abs(each) for each in crowded])
    assert stands_out(phased_window(make_scene()))
