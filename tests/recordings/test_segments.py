"""Gaps, retunes and times."""

import pmt
import pytest
from gnuradio.jamrec import Radar
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.recordings.segments import format_time, parse_time
from hypothesis import given
from hypothesis import strategies as st
from recordings import forms

IQ = forms.eight_bit_noise(3000)
RADAR = Radar(sample_rate=2e6, bandwidth=1e6, pulse_width=10e-6, pri=50e-6, pulses=4)
MINUTE = "2001-09-09T01:46:"


def breaks(tmp_path, first, second, radar=RADAR):
    captures = [{"sample_start": 0} | first, {"sample_start": 1000} | second]
    with open_recording(
        forms.sigmf_pair(tmp_path / "a", IQ.tobytes(), captures), radar
    ) as recording:
        return [segment.lost_samples for segment in recording.segments[1:]]


@pytest.mark.parametrize(
    ("first", "second", "lost"),
    [
        ({}, {}, []),
        ({"global_index": 70}, {"global_index": 1070}, []),
        ({"global_index": 70}, {"global_index": 1100}, [30]),
        ({}, {"global_index": 1030}, [30]),
        ({"global_index": 70}, {"global_index": 0}, [None]),
        ({"frequency": 1e9}, {"frequency": 1e9}, []),
        ({"frequency": 1e9}, {"frequency": 2e9}, [0]),
        ({"datetime": MINUTE + "40Z"}, {"datetime": MINUTE + "40.000500000Z"}, []),
        ({"datetime": MINUTE + "40Z"}, {"datetime": MINUTE + "40.000515000Z"}, [30]),
        ({"datetime": MINUTE + "40.000Z"}, {"datetime": MINUTE + "40.001Z"}, []),
        ({"datetime": MINUTE + "40.000Z"}, {"datetime": MINUTE + "41.000Z"}, [None]),
    ],
)
def test_only_a_real_break_starts_a_segment(tmp_path, first, second, lost):
    assert breaks(tmp_path, first, second) == lost


def test_what_lies_between_range_gates_is_not_lost(tmp_path):
    gated = RADAR.replace(window=50)
    assert breaks(tmp_path, {}, {"global_index": 2000}, gated) == []
    assert breaks(tmp_path, {}, {"global_index": 2200}, gated) == [100]
    times = {"datetime": MINUTE + "40Z"}, {"datetime": MINUTE + "40.001000000Z"}
    assert breaks(tmp_path, *times, gated) == []


def test_starting_after_a_gap_keeps_time_and_pulse_timing(tmp_path):
    captures = [
        {"sample_start": 0, "datetime": MINUTE + "40Z"},
        {"sample_start": 1000, "global_index": 1030},
        {"sample_start": 2000, "global_index": 2035},
    ]
    path = forms.sigmf_pair(tmp_path / "a", IQ.tobytes(), captures)
    with open_recording(path, RADAR.replace(first_pulse=7), start=1200 / 2e6) as recording:
        first, second = recording.segments
        assert first.time == (10**9, pytest.approx(1230 / 2e6, abs=1e-12))
        assert (second.offset, second.lost_samples) == (800, 5)
        assert recording.radar.first_pulse == 77


def test_file_meta_tags_become_segments(tmp_path):
    def time(samples):
        return pmt.make_tuple(pmt.from_uint64(10**9), pmt.from_double(samples / 2e6))

    tags = [
        (0, "rx_time", time(0)),
        (0, "rx_freq", pmt.from_double(1e9)),
        (500, "rx_time", time(500)),
        (1200, "rx_time", time(1277)),
        (2500, "rx_freq", pmt.from_double(2e9)),
    ]
    with open_recording(forms.file_meta(tmp_path / "a.dat", IQ, tags=tags), RADAR) as recording:
        found = [(s.offset, s.frequency, s.lost_samples) for s in recording.segments]
    assert found == [(0, 1e9, 0), (1200, 1e9, 77), (2500, 2e9, 0)]


@given(st.integers(0, 2**32), st.floats(0, 1, exclude_max=True))
def test_times_keep_their_picoseconds(seconds, fraction):
    (whole, part), _ = parse_time(format_time((seconds, fraction)))
    assert whole - seconds + part == pytest.approx(fraction, abs=1e-12)
