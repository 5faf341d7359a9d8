"""Images that were made to be looked at: framed, enlarged, stretched, coloured or turned."""

from pathlib import Path

import numpy as np
import pytest
from gnuradio.jamrec import InputError
from gnuradio.jamrec.sar.boxes import Box
from gnuradio.jamrec.sar.detection import detect, detect_checked
from gnuradio.jamrec.sar.images import read_image
from gnuradio.jamrec.sar.phase import phased_window
from gnuradio.jamrec.sar.tidying import tidied
from matplotlib import colormaps
from PIL import Image

SHIPS = [(70, 80), (180, 190)]


def in_bytes(scene, usual):
    return (np.abs(scene) * usual / np.median(np.abs(scene))).clip(0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def chip(make_scene):
    return in_bytes(make_scene(), 20)


@pytest.fixture(scope="module")
def scene(make_scene):
    return in_bytes(make_scene((256, 256), SHIPS), 20)


def corners(scene):
    return [box.corners for box in detect_checked(Path("scene"), scene, 12)]


@pytest.mark.parametrize(("level", "width"), [(255, 1), (128, 16), (255, ((30, 0), (0, 0)))])
def test_a_frame_is_left_out(chip, level, width):
    framed = np.pad(chip, width, constant_values=level)
    np.testing.assert_array_equal(phased_window(framed), phased_window(chip))


@pytest.mark.parametrize("mark", [-9999, -200, np.nan, -np.inf])
def test_speckle_is_no_frame_beside_pixels_far_under_it(chip, mark):
    marked = chip.astype(np.float32)
    marked[40:56, :20] = mark
    assert tidied(marked).shape == chip.shape


@pytest.mark.parametrize("times", [(2, 2), (3, 1), (4, 4)])
def test_repeated_pixels_count_once(chip, times):
    enlarged = np.kron(chip, np.ones(times, np.uint8))
    np.testing.assert_array_equal(phased_window(enlarged), phased_window(chip))


@pytest.mark.parametrize("times", [2, 4])
def test_an_enlarged_scene_has_the_same_targets(scene, times):
    enlarged = np.kron(scene, np.ones((times, times), np.uint8))
    assert corners(enlarged) == [tuple(times * each for each in box) for box in corners(scene)]
    for small, large in zip(corners(scene), corners(enlarged), strict=True):
        windows = (
            phased_window(each) for each in (Box(*small).cut(scene), Box(*large).cut(enlarged))
        )
        np.testing.assert_array_equal(*windows)


def test_targets_are_found_in_a_picture_too_bright_for_the_threshold(make_scene):
    assert len(corners(in_bytes(make_scene((256, 256), SHIPS), 75))) == len(SHIPS)


def test_no_box_lies_in_the_padding(scene):
    cut = scene[:, :199].copy()
    cut[40:48, 190:194] = 255
    assert all(box.left < box.right for box in detect(cut))
    assert Box(188, 40, 196, 48) in detect(cut)  # and not joined to its mirror image


def test_a_scene_with_a_negative_offset_is_refused(scene):
    with pytest.raises(InputError, match="black at zero"):
        corners((scene.astype(int) * 200 - 32768).astype(np.int16))


def test_viridis_is_read_and_a_rainbow_refused(tmp_path, scene):
    for name in ("viridis", "jet"):
        Image.fromarray(colormaps[name](scene, bytes=True)).save(tmp_path / f"{name}.png")
    assert len(corners(read_image(tmp_path / "viridis.png"))) == len(SHIPS)
    with pytest.raises(InputError, match="rainbow"):
        read_image(tmp_path / "jet.png")


def test_a_picture_is_read_as_it_is_shown(tmp_path, chip):
    exif = Image.Exif()
    exif[274] = 3  # upside down
    Image.fromarray(chip[::-1, ::-1]).save(tmp_path / "a.png", exif=exif)
    np.testing.assert_array_equal(read_image(tmp_path / "a.png"), chip)


def test_a_target_is_found_in_a_very_loose_chip(make_scene):
    loose = np.abs(make_scene((1024, 1024), [(300, 700)]))
    square = phased_window(loose)
    assert square[20:44, 12:52].max() == 1 and np.median(square) < 0.15
