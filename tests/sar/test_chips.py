import numpy as np
import pytest
from gnuradio.jamrec.sar.chips import pairs
from gnuradio.jamrec.sar.chips.aperture import Aperture, image_through, sensor_bands
from gnuradio.jamrec.sar.chips.corpus import UNSEEN_TYPES, load_sources
from gnuradio.jamrec.sar.chips.draws import complex_noise
from gnuradio.jamrec.sar.chips.duplicates import duplicate_groups
from gnuradio.jamrec.sar.chips.forgery import forge, mismatched
from gnuradio.jamrec.sar.chips.sensor import resize
from gnuradio.jamrec.sar.windows import speckle_correlation, unit_range, window
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture
def chip(make_scene):
    return unit_range(np.abs(make_scene()))


def test_a_sensors_band_is_read_from_its_speckle():
    noise = complex_noise(np.random.default_rng(0), (128, 128))
    speckle = np.abs(image_through(noise, (Aperture(0.3), Aperture(0.6))))
    assert sensor_bands(speckle) == pytest.approx([0.3, 0.6], abs=0.07)


def test_a_forgery_changes_the_target_and_spares_the_background(chip):
    false = forge(chip, mismatched(chip, 0.05, azimuth_axis=0), np.random.default_rng(0))
    change = np.abs(false - chip)
    assert change[44:52, 36:60].mean() > 20 * change[:20, :20].mean()
    assert np.linalg.norm(false) == pytest.approx(np.linalg.norm(chip), rel=0.1)


def test_the_papers_false_chip_is_smoother_everywhere(chip):
    true, false = pairs.paper_pair(chip, np.random.default_rng(0))
    assert np.corrcoef(true.ravel(), false.ravel())[0, 1] > 0.4
    assert min(speckle_correlation(false[:30])) > max(speckle_correlation(true[:30])) + 0.1


def test_controlled_chips_do_not_differ_in_their_backgrounds(chip):
    gaps = []
    for seed in range(30):
        corners = [
            each[: len(each) // 4, : len(each) // 4]
            for each in pairs.controlled_pair(chip, np.random.default_rng(seed), 0.02)
            if len(each) > 48
        ]
        if corners:
            gaps.append(np.subtract(*([*speckle_correlation(corner)] for corner in corners)))
    assert np.abs(np.mean(gaps, 0)).max() < 0.04


@given(st.integers(0, 2**32), st.sampled_from([pairs.training_pair, pairs.field_pair]))
def test_any_synthetic_pair_is_usable_and_repeatable(seed, make):
    true, false = pairs.synthetic_pair(np.random.default_rng(seed), make)
    assert true.shape == false.shape
    assert 0 <= window(false).min() <= window(false).max() <= 1
    np.testing.assert_array_equal(pairs.synthetic_pair(np.random.default_rng(seed), make)[1], false)


def test_crops_gains_and_resizings_are_duplicates(chip, make_scene):
    other = unit_range(np.abs(make_scene(seed=1)))
    groups = duplicate_groups([chip, chip[9:, :-14], 0.6 * chip, resize(chip, (120, 110)), other])
    assert groups.tolist() == [0, 0, 0, 0, 1]


def test_no_aircraft_is_in_two_splits(shared_data):
    splits = ("train", "validation", "test", "unseen")
    sources = [chip for split in splits for chip in load_sources(shared_data, "aircraft", split)]
    assert all((chip.kind in UNSEEN_TYPES) == (chip.split == "unseen") for chip in sources)
    assert len({chip.pixels.tobytes() for chip in sources}) == len(sources) > 300


def test_the_command_forges_a_chip(tmp_path, chip, jamrec_sar):
    np.save(tmp_path / "true.npy", chip)
    false = tmp_path / "false.png"
    assert (
        jamrec_sar("simulate", "chip", tmp_path / "true.npy", "--mismatch=5%", "-o", false)[0] == 0
    )
    _, targets, _ = jamrec_sar("screen", tmp_path / "true.npy", false, "--json")
    assert [target["label"] for target in targets] == ["true", "false"]
