import json
from collections import Counter

import pytest
from blocks.harness import of_type, scene, small_radar
from gnuradio import jamrec
from gnuradio.jamrec.profile import save_profile
from gnuradio.jamrec.recordings import Recording
from gnuradio.jamrec.recordings.sigmf_writer import SigmfWriter


@pytest.mark.parametrize(
    "radar",
    [
        small_radar(),
        small_radar(250.37, first_pulse=77.5),
        small_radar(1000, window=256),
        small_radar(pulses=1),
    ],
    ids=["plain", "fractional and timed", "range-gated", "single pulses"],
)
def test_replay_and_the_recognizer_give_identical_records(case, radar):
    iq = scene(radar, 45, extra=100)
    iq.tofile(case.path)
    save_profile(radar, case.profile, overwrite=True)
    start, *middle, end = case.records()
    assert middle == jamrec.Recognizer(radar).process(iq, events=True)
    assert (start["file"], end["classified"], end["samples"]) == (str(case.path), 45, len(iq))


def test_people_get_a_timeline_and_the_leftover_samples(case):
    records = case.records()
    status, out, _ = case.replay()
    assert status == 0 and "in no whole CPI: 123" in out

    spells = [event for event in of_type(records, "event") if event["state"] == "end"]
    rows = [line.split() for line in out.splitlines() if line.endswith(" dB")]
    assert len(rows) == len(spells) > 0
    for row, spell in zip(rows, spells, strict=True):
        edges_s = [spell[key] / case.radar.rate for key in ("spell_start", "sample_start")]
        assert [float(row[0]), float(row[2])] == pytest.approx(edges_s, abs=5e-5)
        assert row[4:6] == [str(spell["cpis"]), spell["label"]]
    for label, count in Counter(cpi["label"] for cpi in of_type(records, "cpi")).items():
        assert f"{label} {count}" in out


def test_a_part_of_a_file_keeps_the_files_sample_numbers(case):
    cpi_s = case.radar.pulses * case.radar.pri
    cpis = of_type(case.records("--start", 10 * cpi_s, "--duration", 2 * cpi_s), "cpi")
    assert [cpi["sample_start"] for cpi in cpis] == [40960, 45056]


def test_sigmf_captures_give_times_and_gaps(case, tmp_path):
    cpi = case.radar.cpi_samples
    with SigmfWriter(tmp_path / "broken", case.radar.rate, 3e9, (100, 0.0), global_index=0) as file:
        file.write(case.iq[: cpi + 500])
        file.capture(3e9, global_index=cpi + 800)
        file.write(case.iq[cpi + 800 : 4 * cpi])
    records = case.records(path=file.meta_path)
    assert [gap["lost_samples"] for gap in of_type(records, "gap")] == [300]
    cpis = of_type(records, "cpi")
    assert [record["seq"] for record in cpis] == [0, 2, 3]
    assert cpis[2]["time"] == [100, pytest.approx(3 * cpi / case.radar.rate)]


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--model", "missing.jamrec"], "no model file"),
        (["--background", "missing"], "missing"),
        (["--device", "tpu"], "unknown device"),
        (["--wait-for-subscriber"], "add --zmq"),
        (["--zmq", "nonsense://"], "cannot publish"),
        (["--zmq", "99999"], "no port 99999"),
        (["--jsno"], "unrecognized arguments"),
    ],
)
def test_a_bad_option_gets_one_line_and_status_2(case, options, cause):
    status, out, err = case.replay("--json", *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize("size, cause", [(None, "No such file"), (0, "empty"), (800, "too short")])
def test_a_bad_file_gets_one_line_and_status_2(case, size, cause):
    case.path.unlink() if size is None else case.path.write_bytes(bytes(size))
    status, out, err = case.replay("--json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_read_error_ends_with_an_error_record_and_status_1(case, monkeypatch):
    def failing_disk(self, out):
        raise OSError("Input/output error")

    monkeypatch.setattr("gnuradio.jamrec.archive.outputs.describe_misfit", lambda recording: None)
    monkeypatch.setattr(Recording, "read_into", failing_disk)
    status, out, err = case.replay("--json")
    *_, error, end = map(json.loads, out.splitlines())
    assert (status, error["message"], end["reason"]) == (1, "Input/output error", "failed")
    assert err.endswith("jamrec: Input/output error\n")
