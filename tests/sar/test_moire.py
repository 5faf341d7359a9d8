"""Chips that were rotated, as geocoding does."""

import numpy as np
import pytest
from gnuradio.jamrec.sar.chips.pairs import geocoded_pair
from gnuradio.jamrec.sar.chips.sensor import Product
from gnuradio.jamrec.sar.moire import has_moire
from gnuradio.jamrec.sar.windows import unit_range, window
from scipy import ndimage


@pytest.fixture(scope="module")
def chips(make_scene):
    return [unit_range(np.abs(make_scene(seed=seed))).astype(np.float32) for seed in range(30)]


@pytest.mark.parametrize("order", [0, 1])
def test_rotation_leaves_a_moire(chips, order):
    turned = (ndimage.rotate(chip, 35, reshape=False, order=order) for chip in chips)
    assert np.mean([has_moire(window(chip)) for chip in turned]) > 0.9


@pytest.mark.parametrize(
    "product",
    [Product(), Product(zoom=(1.3, 1.45)), Product(jpeg_quality=60)],
    ids=["plain", "resized", "JPEG"],
)
def test_other_storage_leaves_none(chips, product):
    assert np.mean([has_moire(window(product.render(chip))) for chip in chips]) < 0.1


def test_a_flat_window_has_none():
    assert not has_moire(np.ones((64, 64)))


@pytest.mark.parametrize("order", [0, 1])
def test_rotated_targets_keep_their_verdicts(chips, screener, order):
    rng = np.random.default_rng(0)
    true, false = zip(*(geocoded_pair(chip, rng, order) for chip in chips), strict=True)
    assert np.mean([verdict.label == "true" for verdict in screener.screen(true)]) >= 0.85
    assert np.mean([verdict.label == "false" for verdict in screener.screen(false)]) >= 0.8
