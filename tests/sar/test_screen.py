import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import tifffile
from gnuradio.jamrec import InputError
from gnuradio.jamrec.sar.boxes import Box
from gnuradio.jamrec.sar.chips.sensor import resize
from gnuradio.jamrec.sar.detection import detect
from gnuradio.jamrec.sar.images import find_images, read_image
from gnuradio.jamrec.sar.screener import Screener
from gnuradio.jamrec.sar.voc import VocBoxes
from gnuradio.jamrec.sar.windows import WINDOW_SIDE, speckle_correlation, unit_range, window
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

SHIPS = [(40, 60), (126, 130), (200, 250), (290, 20)]
VOC = """<annotation><filename>{}</filename><object><name>ship</name><bndbox>
<xmin>{}</xmin><ymin>35</ymin><xmax>74.0</xmax><ymax>46</ymax></bndbox></object></annotation>"""


@pytest.fixture
def grey(make_scene):
    return np.rint(255 * unit_range(np.abs(make_scene()))).astype(np.uint8)


@given(st.integers(8, 300), st.integers(8, 300))
def test_a_chip_of_any_size_gives_a_window(rows, columns):
    square = window(np.random.default_rng(0).random((rows, columns)))
    assert (square.shape, square.min(), square.max()) == ((WINDOW_SIDE, WINDOW_SIDE), 0, 1)


def test_the_window_finds_a_target_off_centre(make_scene):
    scene = make_scene((256, 256), [(190, 60)])
    assert window(scene)[20:44, 14:50].max() == 1


def test_an_oversampled_chip_is_halved_unless_told_not_to(make_scene):
    large = resize(np.abs(make_scene()), (576, 576), Image.Resampling.BICUBIC)
    assert min(speckle_correlation(window(large))) < 0.92
    assert min(speckle_correlation(window(large, may_halve=False))) > 0.92


def test_a_blank_chip_gets_even_odds_and_a_misshapen_one_is_refused(grey):
    screener = Screener()
    assert screener.screen([grey * 0 + 7, grey * np.nan]) == [("true", 0.5)] * 2
    assert screener.screen([]) == []
    for chips in (grey, [grey[:3]], [np.dstack([grey] * 3)]):
        with pytest.raises(InputError, match="2-D arrays"):
            screener.screen(chips)


def test_every_way_of_saving_a_chip_gives_one_verdict(tmp_path, grey, jamrec_sar):
    grey[48, 20:22] = 0
    Image.fromarray(grey).save(tmp_path / "a.png")
    Image.fromarray(grey).convert("RGBA").save(tmp_path / "b.PNG")
    Image.fromarray(grey.astype(np.uint16) * 200 + 9).save(tmp_path / "c.png")
    Image.fromarray(grey).save(tmp_path / "d.tif", compression="tiff_lzw")
    tifffile.imwrite(tmp_path / "e.tiff", grey * 1e-9, compression="zlib")
    tifffile.imwrite(tmp_path / "f.tif", grey.astype(">u2"), tile=(16, 16), byteorder=">")
    tifffile.imwrite(tmp_path / "g.tif", np.dstack([grey] * 3), photometric="rgb")
    np.save(tmp_path / "h.npy", grey * np.exp(1j * np.arange(96)))
    np.save(tmp_path / "i.npy", np.where((grey == 0) & (np.arange(96) == 20), np.nan, grey)[None])
    np.save(tmp_path / "j.npy", 20 * np.log10(grey / 255 + 1e-9))
    tifffile.imwrite(tmp_path / "k.tif", np.dstack([grey.astype("u2")] * 3), photometric="rgb")
    tifffile.imwrite(tmp_path / "l.tif", np.array([grey / 7] * 3), photometric="rgb")
    status, targets, _ = jamrec_sar("screen", tmp_path, "--json")
    assert (status, len(targets)) == (0, 12)
    assert {(each["type"], each["label"]) for each in targets} == {("target", "true")}
    assert np.ptp([each["confidence"] for each in targets]) < 1e-3


def test_bad_images_are_named_and_the_rest_go_on(tmp_path, grey, jamrec_sar):
    Image.fromarray(grey).save(tmp_path / "good.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:700])
    (tmp_path / "text.tif").write_text("not an image")
    Image.new("L", (64, 64)).save(tmp_path / "blank.png")
    np.save(tmp_path / "cube.npy", np.ones((9, 9, 9)))
    np.save(tmp_path / "pickled.npy", np.array([{}]))
    (tmp_path / "empty").mkdir()
    bad = ["cut.jpg", "text.tif", "blank.png", "cube.npy", "pickled.npy", "missing.png", "empty"]
    paths = [tmp_path / name for name in [*bad, "good.jpg"]]
    status, targets, err = jamrec_sar("screen", *paths, "--json")
    assert (status, [each["file"] for each in targets]) == (2, [str(paths[-1])])
    assert all(name in line for name, line in zip(bad, err.splitlines(), strict=True))


def test_cfar_finds_each_ship_once_however_the_scene_is_tiled(make_scene):
    scene = make_scene((301, 333), SHIPS)
    boxes = set(detect(scene))
    assert len(boxes) == len(SHIPS)
    for row, column in SHIPS:
        assert any(box.top <= row < box.bottom and box.left <= column < box.right for box in boxes)
    assert sorted(box.corners for box in detect(scene, tile_px=128)) == sorted(
        box.corners for box in boxes
    )


def test_a_no_data_border_is_not_a_target(make_scene):
    scene = np.abs(make_scene((300, 300), []))
    scene[np.add.outer(np.arange(300), np.arange(300)) < 200] = 0
    assert list(detect(scene)) == []


@pytest.mark.parametrize("mark", [np.nan, -9999, -32768, np.finfo(np.float32).min, -1])
@pytest.mark.parametrize("in_db", [False, True])
def test_a_mark_for_no_data_leaves_the_targets_as_they_are(make_scene, mark, in_db):
    scene = np.abs(make_scene((301, 333), SHIPS))
    scene *= 100 / np.median(scene)
    boxes = list(detect(scene))
    marked = 20 * np.log10(scene / 1e4) if in_db else scene
    marked[:, -8:] = -200 if in_db and mark == -1 else mark
    assert list(detect(marked)) == boxes


def test_a_scene_that_cfar_cannot_read_is_named(tmp_path, make_scene, jamrec_sar):
    scene = np.abs(make_scene((301, 333), SHIPS))
    decibels = 20 * np.log10(scene / np.median(scene))
    np.save(tmp_path / "a.npy", decibels + 8)
    Image.fromarray((3 * decibels + 120).clip(0, 255).astype(np.uint8)).save(tmp_path / "b.png")
    np.save(tmp_path / "c.npy", np.full((99, 99), np.nan))
    np.save(tmp_path / "empty sea.npy", np.abs(make_scene((301, 333), [])))
    np.save(tmp_path / "under its peak.npy", decibels - decibels.max())
    status, targets, err = jamrec_sar("screen", tmp_path, "--scene", "--json")
    assert (status, len(targets)) == (2, len(SHIPS))
    causes = "log-scaled", "log-scaled", "blank"
    assert all(cause in line for cause, line in zip(causes, err.splitlines(), strict=True))


def test_memory_does_not_follow_the_scene(tmp_path, make_scene):
    tifffile.imwrite(tmp_path / "scene.tif", np.tile(np.abs(make_scene((256, 256))), (12, 12)))
    list(detect(make_scene()))
    tracemalloc.start()
    found = sum(1 for _ in detect(read_image(tmp_path / "scene.tif"), tile_px=512))
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == 144
    assert peak_bytes < (tmp_path / "scene.tif").stat().st_size / 3


def test_a_scene_gives_records_and_a_picture(tmp_path, make_scene, jamrec_sar):
    np.save(tmp_path / "scene.npy", make_scene((301, 333), SHIPS))
    command = ["screen", tmp_path, "--scene", "--pictures", tmp_path / "out", "--json"]
    status, targets, _ = jamrec_sar(*command)
    assert (status, [each["label"] for each in targets]) == (0, ["true"] * 4)
    left, top, *_ = targets[0]["box"]
    red, _, blue = Image.open(tmp_path / "out/scene.npy.verdicts.png").getpixel((left - 4, top))
    assert blue > red + 100
    assert jamrec_sar(*command)[:2] == (2, [])
    assert jamrec_sar(*command, "--overwrite")[:2] == (0, targets)


def test_linked_folders_are_searched_once_and_hidden_ones_not_at_all(tmp_path):
    for name in ("chips/a.png", "chips/.thumbnails/a.png", "more/b.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "chips/link").symlink_to(tmp_path / "more")
    (tmp_path / "chips/loop").symlink_to(tmp_path / "chips")
    found = list(find_images([tmp_path / "chips"]))
    assert found == [tmp_path / "chips/a.png", tmp_path / "chips/link/b.png"]


def test_voc_boxes_come_from_merged_files_and_folders(tmp_path):
    merged = "<annotations>" + VOC.format("a.jpg", 47) + VOC.format(r"C:\x\b.png", 1)
    (tmp_path / "all.xml").write_text(merged + "</annotations>", encoding="utf-8-sig")
    (tmp_path / "c.XML").write_text(VOC.format("old name.jpg", 47), encoding="utf-16")
    boxes = VocBoxes(tmp_path)
    assert boxes.of(Path("a.jpg")) == boxes.of(Path("c.png")) == [Box(46, 34, 74, 46, "ship")]
    assert boxes.of(Path("b.png"))[0].left == 0


def test_no_image_gets_the_boxes_of_another(tmp_path):
    merged = VOC.format("d1/s.jpg", 11) + VOC.format("d2/s.jpg", 21)
    (tmp_path / "all.xml").write_text(f"<all>{merged}</all>")
    (tmp_path / "a.xml").write_text(VOC.format("a.jpg", 31))
    (tmp_path / "b.xml").write_text(VOC.format("a.jpg", 41))
    (tmp_path / "._a.xml").write_bytes(b"\0\5")
    (tmp_path / "cut.xml").write_text("<annotation>")
    boxes = VocBoxes(tmp_path)
    images = "x/d1/s.jpg", "x/d2/s.jpg", "a.jpg", "b.jpg"
    assert [boxes.of(Path(image))[0].left for image in images] == [10, 20, 30, 40]
    for image, cause in ("d3/s.jpg", "several annotations"), ("cut.jpg", "not readable"):
        with pytest.raises(InputError, match=cause):
            boxes.of(Path(image))


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (VOC.format("scene.npy", 47), None),
        (VOC.format("other.npy", 47), "no annotation"),
        (VOC.format("scene.npy", "wide"), "needs a number"),
        (VOC.format("scene.npy", 900).replace("74.0", "950"), "outside the image"),
        (VOC.format("scene.npy", -50).replace("74.0", "-20"), "outside the image"),
        (re.sub(r">(\d\d)(\.0)?<", r">0.\1<", VOC.format("scene.npy", 47)), "in pixels"),
        ("<annotation>", "not readable"),
    ],
    ids=["good", "other image", "not a number", "outside", "left of it", "shares", "cut short"],
)
def test_screening_by_boxes(tmp_path, make_scene, jamrec_sar, xml, cause):
    np.save(tmp_path / "scene.npy", make_scene((301, 333), SHIPS))
    (tmp_path / "boxes.xml").write_text(xml)
    status, targets, err = jamrec_sar(
        "screen", tmp_path / "scene.npy", "--boxes", tmp_path / "boxes.xml", "--json"
    )
    if cause:
        assert (status, targets, cause in err) == (2, [], True)
    else:
        assert [(each["box"], each["name"]) for each in targets] == [([46, 34, 74, 46], "ship")]


def test_screening_chips_imports_nothing_heavy(tmp_path, grey):
    Image.fromarray(grey).save(tmp_path / "chip.png")
    code = (
        "import sys; from gnuradio.jamrec.cli.main import main;"
        "main(['sar', 'screen', sys.argv[1]]);"
        "print({'torch', 'scipy', 'gnuradio.gr'} & set(sys.modules))"
    )
    out = subprocess.check_output([sys.executable, "-c", code, tmp_path / "chip.png"], text=True)
    assert out.splitlines()[1:] == ["1 true, 0 false", "set()"]


def test_the_report_shows_names_as_text(tmp_path, grey, jamrec_sar):
    Image.fromarray(grey).save(tmp_path / "<b>.png")
    (tmp_path / "broken.png").touch()
    assert jamrec_sar("screen", tmp_path, "--report", tmp_path / "report.html")[0] == 2
    page = (tmp_path / "report.html").read_text()
    assert ("&lt;b&gt;.png" in page, "<b>" in page) == (True, False)
    assert (page.count("<img"), "broken.png" in page) == (1, True)
