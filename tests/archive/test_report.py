import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from blocks.harness import echoes, noise, scene, small_radar
from gnuradio.jamrec import views
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.report.pictures import pc_tf_pictures, rd_picture
from gnuradio.jamrec.report.replay import ReplayReport
from gnuradio.jamrec.session import Batch


def test_report_and_annotations_show_the_events_of_the_records(bench, tmp_path):
    path = bench.record("<b>&.cf32", cpis=30)
    status, records, _ = bench.replay(path, "--report", tmp_path / "r.html", "--annotate")
    labels = [r["label"] for r in records if r["type"] == "event" and r["state"] == "end"]
    page = (tmp_path / "r.html").read_text()
    body = ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])
    assert status == 0 and labels and body.find(".//h2").text == str(path)
    assert [h3.text.split(",")[0] for h3 in body.iter("h3")] == ["Events", *labels]
    assert len(body.findall(".//image")) == 3 * len(labels)
    assert all(link.startswith("data:") for link in re.findall(r'(?:href|src)="([^"]*)', page))
    annotations = json.loads(path.with_suffix(".sigmf-meta").read_text())["annotations"]
    assert [annotation["core:label"] for annotation in annotations] == labels


def test_a_report_replaces_only_a_report(bench, tmp_path):
    path = bench.record("a.cf32")
    samples = path.read_bytes()
    status, records, err = bench.replay(path, "--report", path)
    assert (status, records, path.read_bytes()) == (2, [], samples) and "not a jamrec report" in err
    assert [bench.replay(path, "--report", tmp_path / "r.html")[0] for _ in range(2)] == [0, 0]


def test_replay_says_when_the_pulses_do_not_fit(bench):
    scene(small_radar(sweep="down"), 6).tofile(bench.folder / "a.cf32")
    status, _, err = bench.replay(bench.folder / "a.cf32")
    assert status == 0 and "sweep down, not up" in err


def test_any_number_of_events_fits_a_bounded_page(bench):
    with open_recording(bench.record("a.cf32"), bench.radar) as recording:
        report, size = ReplayReport(recording, 5), bench.radar.cpi_samples
    items = np.zeros((1, views.layout("cpi").size), np.float32)
    for seq in range(3000):
        facts = {"label": "COMB" if seq == 2000 else "SN", "confidence": 0.9, "jnr_db": 1.0}
        cpi = {"type": "cpi", "seq": seq, "sample_start": seq * size, "sample_count": size}
        cpi |= {"flags": [], "range_origin": "cpi"}
        end = {"type": "event", "state": "end", "spell_start": seq * size, "cpis": 1}
        report.add(Batch([cpi | facts, end | facts | {"sample_start": (seq + 1) * size}], items))
    section = report.section([])
    assert section.count("<image") == 15 and "<h3>COMB, " in section and len(section) < 100_000


def test_the_pc_tf_picture_shows_the_mover_not_the_stronger_leakage():
    radar = small_radar(stride=2048, pulse_width=20e-6, sweep="down")
    count = radar.cpi_samples
    first_half = echoes(radar, count, 900, 0.25, 3.0) * (np.arange(count) % 2048 < 1000)
    iq = echoes(radar, count, 0, 0.0, 30.0) + first_half + noise(count)
    coherent, _ = pc_tf_pictures(views.FrontEnd(radar).process(iq)[0], radar, "cpi")
    # The first half of a down-chirp lies above the centre.
    below, above = coherent.values[[7, 16]].max(axis=1)
    assert above > 0.8 and below < 0.5


def test_the_range_doppler_axes_are_true():
    radar = small_radar(stride=4096, pulses=32, carrier=3e9)
    iq = echoes(radar, radar.cpi_samples, 3000, 0.25, 3.0) + noise(radar.cpi_samples)
    picture = rd_picture(views.FrontEnd(radar).process(iq)[0], radar, "cpi", origin=1000)
    row, column = np.unravel_index(picture.values.argmax(), picture.values.shape)
    assert (picture.x.label, picture.y.label) == ("Range (km)", "Closing speed (m/s)")
    assert picture.x.place(2000 * 0.015) * 128 == pytest.approx(column + 0.5, abs=1)
    assert picture.y.place(0.25 / radar.pri * 0.05) * 32 == pytest.approx(row + 0.5, abs=0.1)
