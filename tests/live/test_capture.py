import json

import numpy as np
import pytest
import sigmf
from gnuradio import gr
from gnuradio.jamrec import InputError, Radar, records
from gnuradio.jamrec.live import capture as capture_module
from gnuradio.jamrec.live.capture import Capture
from gnuradio.jamrec.live.virtual_radio import virtual_radio
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.session import Batch

RADAR = Radar(sample_rate=10e6, bandwidth=5e6, pulse_width=5e-6, pri=25e-6, pulses=4)
CPI = RADAR.cpi_samples
STREAM = np.arange(60 * CPI).astype(np.complex64)
CLIP_BYTES = 4 * CPI * 8 + capture_module.METADATA_BYTES


def event(cpi, state="start", label="DFT"):
    return records.build(
        "event",
        state=state,
        label=label,
        seq=cpi,
        sample_start=cpi * CPI,
        time=[1_800_000_000, 0.0],
    )


def captured(folder, notes, cap_bytes=1e9, retune_at=None):
    """Plays STREAM into a capture of two CPIs a side. Returns the new files and the warnings."""

    def chunks():
        yield STREAM[:retune_at]
        if retune_at:
            radio.set_center_freq(2e9)
            yield STREAM[retune_at:]

    warnings, before = [], set(folder.glob("*"))
    radio, graph = virtual_radio(chunks(), RADAR.rate, 1e9), gr.top_block()
    with Capture(folder, RADAR, 2, cap_bytes, warnings.append) as capture:
        graph.connect(radio, capture.history)
        graph.run()
        capture.note(Batch(notes))
    return sorted(set(folder.glob("*.sigmf-meta")) - before), warnings


def span_in_cpis(path):
    samples = np.fromfile(path.with_suffix(".sigmf-data"), np.complex64)
    first = int(samples[0].real)
    np.testing.assert_array_equal(samples, STREAM[first : first + len(samples)])
    return first / CPI, (first + len(samples)) / CPI


def test_an_event_is_saved_as_valid_sigmf_with_its_surroundings(tmp_path):
    (path,), warnings = captured(tmp_path, [event(10)])
    assert (span_in_cpis(path), warnings) == ((8, 12), [])
    recording = sigmf.fromfile(path)
    recording.validate()
    (first,), (annotation,) = recording.get_captures(), recording.get_annotations()
    assert first["core:frequency"] == 1e9
    assert first["core:datetime"].startswith("2027-01-15T07:59:59.9998")
    assert (annotation["core:sample_start"], annotation["core:label"]) == (2 * CPI, "DFT")
    assert annotation["core:generator"] == "jamrec live"


def test_a_clip_replays_from_its_first_sample_whatever_the_profiles_first_pulse(tmp_path):
    (path,), _ = captured(tmp_path, [event(10)])
    for first_pulse, expected in ((200, 0), (None, None)):
        with open_recording(path, radar=RADAR.replace(first_pulse=first_pulse)) as recording:
            assert recording.radar.first_pulse == expected


def test_a_clip_stops_at_the_ends_of_the_stream(tmp_path):
    paths, _ = captured(tmp_path, [event(1), event(60, "end")])
    assert sorted(map(span_in_cpis, paths)) == [(0, 3), (58, 60)]


def test_a_clip_spans_no_gap_or_retune(tmp_path):
    notes = [records.gap(int(8.5 * CPI), 10), event(10)]
    (path,), _ = captured(tmp_path, notes, retune_at=int(11.5 * CPI))
    assert span_in_cpis(path) == (9, 11.5)


def test_the_cap_counts_earlier_runs_and_nothing_is_deleted(tmp_path):
    cap_bytes = 3.5 * CLIP_BYTES
    earlier, _ = captured(tmp_path, [event(5)], cap_bytes)
    later, warnings = captured(tmp_path, [event(cpi) for cpi in (10, 20, 30, 40)], cap_bytes)
    assert (len(later), len(warnings)) == (2, 1)
    assert earlier[0].exists()
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= cap_bytes
    with pytest.raises(InputError, match="--capture-limit"):
        captured(tmp_path, [], cap_bytes)


def test_overwritten_samples_are_reported_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(capture_module, "LAG_SAMPLES", 0)
    (path,), (warning,) = captured(tmp_path, [event(10), event(41)])
    assert "CPI 10" in warning
    assert span_in_cpis(path) == (40, 43)


def test_a_users_class_name_stays_in_the_folder(tmp_path):
    (path,), _ = captured(tmp_path, [event(10, label="../a b")])
    assert json.loads(path.read_text())["annotations"][0]["core:label"] == "../a b"
