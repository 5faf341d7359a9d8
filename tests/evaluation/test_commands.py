"""jamrec simulate and jamrec evaluate, as a user types them."""

import json

import numpy as np
import pytest
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.evaluation.annotated import labelled_cpis
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.recordings.sigmf_writer import SigmfWriter
from gnuradio.jamrec.simulation import draw

PROFILE = "sample_rate = 1e7\nbandwidth = 5e6\npulse_width = 2e-5\npri = 8.003e-5\npulses = 16\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.toml").write_text(PROFILE)
    return tmp_path


def jamrec(line):
    return main(line.split())


def test_a_tour_is_valid_sigmf_with_a_label_on_every_cpi():
    import sigmf

    assert jamrec("simulate tour --radar r.toml --cpis 20 --jnr 7") == 0
    sigmf.fromfile("tour").validate()
    with open_recording("tour.sigmf-meta", Radar.load("tour.toml")) as recording:
        cpis = labelled_cpis(recording)
    assert [cpi.label for cpi in cpis] == ["none"] * 6 + ["SN"] * 12 + ["none"] * 2
    assert cpis[6].jnr_db == 7


@pytest.mark.parametrize(("scenario", "told"), [("RGPO", True), ("clean", True), ("DFT", False)])
def test_a_strength_that_the_scenario_cannot_use_is_pointed_out(capsys, scenario, told):
    assert jamrec(f"simulate a --scenario {scenario} --radar r.toml --cpis 1 --jnr 7") == 0
    assert ("--jnr has no effect" in capsys.readouterr().err) == told


@pytest.mark.parametrize(
    ("spans", "labels"),
    [
        ([(i / 16, 1 / 16, "SN") for i in range(48)], ["SN"] * 3),
        ([(i / 16, 0.062, "sn") for i in range(32)], ["SN"] * 2),
        ([(i / 16, 0.05, "SN") for i in range(48)], []),
        ([(0, 0.5, "CI"), (0.2, 0.1, "DFT"), (0.3, 0.1, "CI"), (0.5, 0.6, "CI")], ["CI"]),
        ([(0, 3, "none"), (1, 1, "DFT")], ["none", "DFT", "none"]),
    ],
    ids=["each pulse", "small gaps", "large gaps", "another between", "within none"],
)
def test_annotations_label_the_cpis_that_they_cover_between_them(folder, spans, labels):
    radar = Radar.load("r.toml")
    size = radar.pulses * radar.stride
    with SigmfWriter(folder / "a", radar.rate) as writer:
        writer.write(np.ones(round(3 * size) + 1, np.complex64))
        for index, (start, count, label) in enumerate(spans):
            writer.annotate(int(start * size), int(count * size), label, {"jamrec:jnr_db": index})
    with open_recording("a.sigmf-meta", radar) as recording:
        assert [cpi.label for cpi in labelled_cpis(recording)] == labels


def test_a_folder_counts_recordings_whose_labels_are_in_a_sidecar(folder, capsys):
    draw("scaled", 0, 3, Radar.load("r.toml"), jnr_db=20).iq.tofile("a.cf32")
    header = {"core:datatype": "cf32_le", "core:version": "1.2.0", "core:dataset": "a.cf32"}
    annotations = [{"core:sample_start": 0, "core:label": "DFT"}]
    metadata = {"global": header, "captures": [], "annotations": annotations}
    (folder / "a.sigmf-meta").write_text(json.dumps(metadata))
    assert jamrec("evaluate --recordings . --radar r.toml --workers 1 --json") == 0
    assert json.loads(capsys.readouterr().out)["accuracy"]["count"] == 1


def test_a_mix_holds_the_examples_that_draw_gives():
    assert jamrec("simulate set --mix busy --type COMB --cpis 2 --seed 5") == 0
    example = draw("busy", 5, 1, label="COMB")
    assert Radar.load("set/busy-5-000001.toml") == example.radar
    assert np.array_equal(np.fromfile("set/busy-5-000001.sigmf-data", np.complex64), example.iq)


def test_a_profile_of_the_users_with_the_recordings_name_is_kept(folder):
    (folder / "mine.toml").write_text("# notes\n" + PROFILE)
    assert jamrec("simulate mine --cpis 1") == 2
    assert not (folder / "mine.sigmf-data").exists()
    assert jamrec("simulate mine --cpis 1 --radar mine.toml") == 0
    assert (folder / "mine.toml").read_text().startswith("# notes")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate x --cpis 0", "whole number from 1"),
        ("simulate x --cpis 999999999999", "lower --cpis"),
        ("simulate x --jnr 1e6", "decibels"),
        ("simulate x --type SN", "--scenario SN"),
        ("simulate x --mix clean --jnr 3", "leave out --jnr"),
        ("simulate . --cpis 1", "is a folder"),
        ("simulate nowhere/x --cpis 1", "does not exist"),
        ("simulate r.toml --mix raj", "cannot make the folder"),
        ("evaluate --size 400", "a share"),
        ("evaluate --model missing.jamrec", "missing.jamrec"),
        ("evaluate --suite real --data nowhere", "--data"),
        ("evaluate --background b.json", "--recordings"),
    ],
)
def test_bad_options_get_one_line(line, cause, capsys):
    assert jamrec(line) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


def test_the_shipped_model_names_what_simulate_wrote(capsys):
    jamrec("simulate set --mix scaled --radar r.toml --jnr 15 --cpis 9")
    capsys.readouterr()
    assert jamrec("evaluate --recordings set --workers 1 --json") == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["version"], report["suite"], report["recordings"]) == (1, "recordings", 9)
    assert report["accuracy"]["count"] >= 8


def test_the_figures_do_not_depend_on_the_workers(capsys):
    reports = []
    for workers in (1, 2):
        assert jamrec(f"evaluate --radar r.toml --size 0.002 --errors --workers {workers}") == 0
        reports.append(capsys.readouterr().out)
    assert reports[0] == reports[1]
    assert "of 144)" in reports[0]
