"""The shipped model on measured data that it was not trained on."""

import numpy as np
import pytest
from gnuradio.jamrec.sar.chips.corpus import load_sources
from gnuradio.jamrec.sar.chips.pairs import transfer_pair
from gnuradio.jamrec.sar.chips.sensor import resize
from gnuradio.jamrec.sar.echoes.focus import contrast
from gnuradio.jamrec.sar.experiments.model import false_ships
from gnuradio.jamrec.sar.experiments.vancouver import Vancouver
from gnuradio.jamrec.sar.screening import screen_scene


def share(label, verdicts):
    return np.mean([verdict.label == label for verdict in verdicts])


@pytest.fixture(scope="module")
def vancouver(shared_data):
    return Vancouver.load(shared_data)


@pytest.mark.parametrize("zoom", [1, 3])
def test_mstar_test_chips_at_any_size(shared_data, screener, zoom):
    rng = np.random.default_rng(0)
    pairs = [
        transfer_pair(chip.pixels, rng) for chip in load_sources(shared_data, "mstar", "test")[::8]
    ]
    true, false = (
        [resize(chip, (128 * zoom, 128 * zoom)) for chip in chips]
        for chips in zip(*pairs, strict=True)
    )
    assert share("true", screener.screen(true)) >= 0.95
    assert share("false", screener.screen(false)) >= 0.8


def test_vancouver_comes_into_focus(vancouver):
    # The paper's squint of -1.58 degrees is -6890 Hz; a wrong ambiguity is 1257 Hz off.
    assert vancouver.focuser.grid.geometry.doppler_centroid_hz == pytest.approx(-6890, abs=300)
    assert contrast(vancouver.image) > 1000


def test_real_ships_are_kept_and_defocused_ones_caught(vancouver, screener):
    real = screen_scene(screener, vancouver.image, vancouver.ships)
    false = screen_scene(screener, *false_ships(vancouver, True, (200, 1000), seed=0))
    assert len(real) >= 6
    assert np.mean([each["label"] == "true" for each in real]) >= 0.9
    assert np.mean([each["label"] == "false" for each in false]) >= 0.9


def test_most_ships_replayed_far_from_their_jammer_are_caught(vancouver, screener):
    false = screen_scene(screener, *false_ships(vancouver, False, (1000, 2500), seed=0))
    assert np.mean([each["label"] == "false" for each in false]) > 0.6
