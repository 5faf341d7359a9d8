"""Images and boxes as other tools save them."""

import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from gnuradio.jamrec import InputError
from gnuradio.jamrec.sar.images import find_images, read_image
from gnuradio.jamrec.sar.screener import Screener
from gnuradio.jamrec.sar.voc import VocBoxes
from gnuradio.jamrec.sar.windows import unit_range, window

VOC = """<annotation><filename>1.png</filename><object><bndbox>
<xmin>{}</xmin><ymin>35</ymin><xmax>74</xmax><ymax>46</ymax></bndbox></object></annotation>"""


@pytest.fixture
def chip(make_scene):
    return np.rint(1 + 254 * unit_range(np.abs(make_scene()))).astype(np.float32)


@pytest.mark.parametrize(
    ("dtype", "mark", "in_db"),
    [("u2", 65535, False), ("i2", 32767, False), ("f4", 0, True), ("f4", 9.97e36, False)],
)
def test_a_declared_mark_for_no_data_is_black(tmp_path, chip, dtype, mark, in_db):
    stored = (20 * np.log10(chip / 300) if in_db else chip).astype(dtype)
    stored[:, :12], chip[:, :12] = mark, np.nan
    tifffile.imwrite(tmp_path / "a.tif", stored, extratags=[(42113, "s", 0, str(mark))])
    np.testing.assert_allclose(window(read_image(tmp_path / "a.tif")), window(chip), atol=1e-4)


def test_an_offset_is_not_taken_for_decibels_nor_a_low_value_for_no_data(chip):
    for stored in chip - 128, chip - chip.mean(), 100 * chip - 25_000:
        np.testing.assert_allclose(window(stored), window(chip), atol=0.01)


def test_white_at_zero_is_turned_over_and_a_stack_is_refused(tmp_path, chip):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, (65535 - chip).astype("u2"), photometric="miniswhite")
    np.testing.assert_allclose(window(read_image(path)), window(chip), atol=1e-4)
    with tifffile.TiffWriter(path) as tiff:
        tiff.write(chip)
        tiff.write(chip[::2, ::2], subfiletype=1)  # an overview
    assert read_image(path).shape == chip.shape
    tifffile.imwrite(path, np.stack([chip, chip]))
    with pytest.raises(InputError, match="several pages"):
        read_image(path)


def test_chips_may_come_from_a_generator(chip):
    assert Screener().screen(chip for _ in range(2)) == Screener().screen([chip, chip])


def test_a_folder_that_cannot_be_read_is_not_passed_over(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "a.png").touch()
    monkeypatch.setattr(os, "access", lambda path, _: path.name != "locked")  # root reads all
    assert [path.name for path in find_images([tmp_path])] == ["a.png", "locked"]
    with pytest.raises(InputError, match="locked cannot be read"):
        VocBoxes(tmp_path)


def test_namesakes_take_only_the_boxes_of_their_own_folder(tmp_path):
    for folder, left in ("train", 11), ("val", 21):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.xml").write_text(VOC.format(left))
    images = [Path("x/train/1.png"), Path("x/val/1.png")]
    assert [VocBoxes(tmp_path, images).of(image)[0].left for image in images] == [10, 20]
    with pytest.raises(InputError, match="another image has this name"):
        VocBoxes(tmp_path / "train", images).of(images[1])


def test_a_subfolders_boxes_and_faults_reach_no_image_elsewhere(tmp_path):
    for name, text in ("1.xml", VOC.format(11)), ("old/1.xml", VOC.format(21)), ("cut/1.xml", "<"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert VocBoxes(tmp_path).of(Path("x/1.png"))[0].left == 10
    (tmp_path / "1.xml").unlink()
    with pytest.raises(InputError, match="no annotation"):
        VocBoxes(tmp_path).of(Path("x/1.png"))
