"""Scoring the user's recordings, whose labels may be verdicts that they have adopted."""

import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.evaluation.annotated import labelled_cpis, open_with_profile
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.recordings.folders import find_annotated
from gnuradio.jamrec.simulation.scenarios import scenario
from gnuradio.jamrec.training.sources import fingerprint
from recordings import forms

PROFILE = "sample_rate = 2e6\nbandwidth = 1e6\npulse_width = 1e-4\npri = 5e-4\npulses = 32\n"
CPIS, CPI_SAMPLES = 8, 32_000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("radar.toml").write_text(PROFILE)


def samples(name):
    stream = scenario(name, Radar.load("radar.toml"), seed=0)
    return np.concatenate([stream.cpi(index).iq for index in range(CPIS)])


def jamrec(line):
    return main([*line.split(), "--radar", "radar.toml"])


def annotations():
    return json.loads(Path("a.sigmf-meta").read_text())["annotations"]


def adopt(*more):
    metadata = json.loads(Path("a.sigmf-meta").read_text())
    for annotation in metadata["annotations"]:
        del annotation["core:generator"]
    metadata["annotations"] += more
    Path("a.sigmf-meta").write_text(json.dumps(metadata))


def score(capfd):
    capfd.readouterr()
    assert jamrec("evaluate --recordings . --workers 1 --json") == 0
    accuracy = json.loads(capfd.readouterr().out)["accuracy"]
    return accuracy["count"], accuracy["of"]


def two_channels(iq):
    return np.c_[samples("clean"), iq].tofile("a.cf32")


@pytest.mark.parametrize(
    ("save", "arguments"),
    [
        (two_channels, "a.cf32 --channels 2 --channel 1"),
        (lambda iq: (1j * iq.conj()).tofile("a.cf32"), "a.cf32 --swap-iq"),
        (lambda iq: forms.mat(Path("a.mat"), iq=iq), "a.mat"),
        (lambda iq: forms.mat(Path("a.mat"), x=samples("clean"), y=iq), "a.mat --member y"),
    ],
)
def test_adopted_verdicts_are_scored_on_the_samples_that_they_were_about(save, arguments, capfd):
    save(samples("DFT"))
    assert jamrec(f"replay {arguments} --annotate") == 0
    adopt()
    assert score(capfd) == (CPIS, CPIS)


def test_labels_of_two_channels_are_refused(capfd):
    two_channels(samples("DFT"))
    assert jamrec("replay a.cf32 --channels 2 --channel 1 --annotate") == 0
    adopt({"core:sample_start": 0, "core:label": "none", "jamrec:stream": "channel 0"})
    assert jamrec("evaluate --recordings . --workers 1") == 2
    assert "jamrec:stream" in capfd.readouterr().err


def test_jamming_marked_within_none_has_to_be_found(capfd):
    samples("clean").tofile("a.cf32")
    assert jamrec("replay a.cf32 --annotate") == 0
    jammed = {"core:sample_start": 0, "core:sample_count": 3 * CPI_SAMPLES, "core:label": "SMSP"}
    adopt({"core:sample_start": 0, "core:label": "none"}, jammed)
    assert score(capfd) == (CPIS - 3, CPIS)


def test_a_sidecar_does_not_outlive_its_wav_file(capfd):
    iq = samples("clean")
    parts = iq.view(np.float32) / np.abs(iq).max()
    forms.wav(Path("a.wav"), (parts * 32767).astype("<i2").tobytes(), rate=2_000_000)
    assert jamrec("replay a.wav --annotate") == 0
    data = forms.chunk(b"data", parts.tobytes())
    forms.riff(Path("a.wav"), data, tag=3, bits=32, rate=2_000_000)
    assert jamrec("replay a.sigmf-meta") == 2
    assert jamrec("replay a.wav --annotate") == 0
    adopt({"core:sample_start": 0, "core:label": "none"})
    assert score(capfd) == (CPIS, CPIS)


def test_a_partial_replay_keeps_verdicts_on_what_it_did_not_classify():
    samples("DFT").tofile("a.cf32")
    assert jamrec("replay a.cf32 --annotate") == 0
    assert jamrec("replay a.cf32 --annotate --start 0.016 --duration 0.09") == 0
    assert sum(each["core:sample_count"] for each in annotations()) == CPIS * CPI_SAMPLES


@pytest.mark.parametrize("output", ["a.cf32", "a.sigmf-meta", "radar.toml"])
def test_calibrate_replaces_no_part_of_its_input(output, capfd):
    samples("clean").tofile("a.cf32")
    assert jamrec("replay a.cf32 --annotate") == 0
    for name in "a.cf32", "a.sigmf-meta":
        assert jamrec(f"calibrate {name} -o {output} --overwrite") == 2
        assert "is the input" in capfd.readouterr().err


@pytest.mark.parametrize("changed", ["a.cf32", "radar.toml"])
def test_cached_examples_go_with_the_samples_and_the_profile(changed):
    samples("clean").tofile("a.cf32")
    assert jamrec("replay a.cf32 --annotate") == 0
    before = fingerprint(Path("a.sigmf-meta"))
    with Path(changed).open("a") as file:
        file.write("\n")
    assert fingerprint(Path("a.sigmf-meta")) != before


def test_compressed_archives_in_a_folder_are_found():
    Path("a.sigmf.gz").touch()
    assert find_annotated([Path()]) == [Path("a.sigmf.gz")]


@pytest.mark.parametrize("first_pulse", [None, 5 * CPI_SAMPLES + 250.25])
@pytest.mark.parametrize(
    "captures",
    [
        [],
        [{"core:sample_start": 48_000, "core:global_index": 48_000, "core:frequency": 2e9}],
        [{"core:sample_start": 64_000, "core:global_index": 64_000, "core:frequency": 2e9}],
        [{"core:sample_start": 48_000, "core:global_index": 53_000}],
        [
            {"core:sample_start": 40_000, "core:global_index": 40_000, "core:frequency": 2e9},
            {"core:sample_start": 50_000, "core:global_index": 7},
        ],
    ],
    ids=["unbroken", "retune", "retune between CPIs", "gap", "retune, then unknown gap"],
)
def test_the_cpis_that_are_scored_are_those_of_a_replay(captures, first_pulse, capfd):
    Path("radar.toml").write_text(PROFILE + (f"first_pulse = {first_pulse}" if first_pulse else ""))
    samples("DFT").tofile("a.sigmf-data")
    opening = {"core:sample_start": 0, "core:global_index": 0, "core:frequency": 1e9}
    metadata = {
        "global": {"core:datatype": "cf32_le", "core:sample_rate": 2e6, "core:version": "1.2.0"},
        "captures": [opening, *captures],
        "annotations": [{"core:sample_start": 0, "core:label": "DFT"}],
    }
    metadata["annotations"][0]["core:sample_count"] = CPIS * CPI_SAMPLES
    Path("a.sigmf-meta").write_text(json.dumps(metadata))
    assert jamrec("replay a.sigmf-meta --json") == 0
    found = map(json.loads, capfd.readouterr().out.splitlines())
    starts = [record["sample_start"] for record in found if record["type"] == "cpi"]
    with open_with_profile(Path("a.sigmf-meta"), None) as recording:
        assert [cpi.start for cpi in labelled_cpis(recording)] == starts
    assert score(capfd)[1] == len(starts)


def test_a_share_of_recordings_is_refused(capfd):
    assert jamrec("evaluate --recordings . --quick") == 2
    assert "scored whole" in capfd.readouterr().err


def test_a_file_name_cannot_forge_a_line(capfd):
    name = "a\x1b[2J\nforged.cf32"
    samples("clean").tofile(name)
    assert main(["replay", name, "--radar", "radar.toml"]) == 0
    assert capfd.readouterr().out.startswith("a\\x1b[2J\\nforged.cf32\n")
