"""Unusable files get one line with their true cause."""

import contextlib
import struct

import numpy as np
import pytest
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.files import check_writable
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.recordings.folders import files_of
from hypothesis import given, settings
from hypothesis import strategies as st
from recordings import forms

IQ = forms.eight_bit_noise(3000)
DATA = IQ.tobytes()
RADAR = Radar(sample_rate=2e6, bandwidth=1e6, pulse_width=10e-6, pri=50e-6, pulses=4)


def patched(path, at, new):
    data = path.read_bytes()
    at = data.index(at) + len(at) + 1 if isinstance(at, bytes) else at
    path.write_bytes(data[:at] + new + data[at + len(new) :])
    return path


def written(path, data):
    path.write_bytes(data)
    return path


def huge_npy(path):
    with path.open("wb") as file:
        header = {"descr": "<c8", "fortran_order": False, "shape": (10**9, 10**9)}
        np.lib.format.write_array_header_1_0(file, header)
    return path


def huge_mat(path):
    import scipy.io

    scipy.io.savemat(path, {"x": IQ})
    return patched(path, 160, struct.pack("<2i", 10**6, 10**6))


FAULTS = {
    "No such file": lambda d: d / "a.cf32",
    "Is a directory": lambda d: d,
    "is empty": lambda d: written(d / "a.cf32", b""),
    "too short: 399 samples.*needs 400": lambda d: forms.raw(d / "a.cf32", IQ[:399]),
    "give --format": lambda d: forms.raw(d / "a.dat", IQ),
    "is not a .wav file": lambda d: forms.raw(d / "a.wav", IQ),
    "real-valued.*f32": lambda d: forms.raw(d / "a.f32", IQ),
    "real-valued.*mono": lambda d: forms.wav(d / "a.wav", DATA, channels=1),
    "real-valued.*float32": lambda d: forms.npy(d / "a.npy", IQ.real),
    "real-valued.*variable x": lambda d: forms.mat(d / "a.mat", x=IQ.real),
    "real-valued.*SF": lambda d: forms.blue(d / "a.tmp", DATA, b"SF"),
    "3000000 S/s.*contradicts.*2000000": lambda d: forms.wav(d / "a.wav", DATA, rate=3e6),
    "2000100 S/s.*contradicts": lambda d: forms.mat(d / "a.mat", x=IQ, fs=2.0001e6),
    "NumPy array of object": lambda d: forms.npy(d / "a.npy", np.array([{}])),
    "set window = 60 or 50": lambda d: forms.npy(d / "a.npy", IQ.reshape(50, 60)),
    "3 × 10 × 100": lambda d: forms.npy(d / "a.npy", IQ.reshape(3, 10, 100)),
    "'x', 'y'.*--member": lambda d: forms.mat(d / "a.mat", x=IQ, y=IQ),
    "a.sigmf-meta, is missing": lambda d: written(d / "a.sigmf-data", DATA),
    "not valid JSON": lambda d: written(d / "a.sigmf-meta", b"{"),
    "not a whole SigMF archive": lambda d: written(d / "a.sigmf", DATA),
    "SigMF 2.0.0": lambda d: forms.sigmf_pair(d / "a", DATA, version="2.0.0"),
    "requires the SigMF extension 'zip'": lambda d: forms.sigmf_pair(
        d / "a", DATA, extensions=[{"name": "zip", "version": "1", "optional": False}]
    ),
    "same folder": lambda d: forms.sigmf_pair(d / "a", DATA, dataset="./b.bin"),
    "is impossible": lambda d: forms.sigmf_pair(d / "a", DATA, sample_rate=-1),
    "1 to 4096": lambda d: forms.sigmf_pair(d / "a", DATA, num_channels=10**12),
    "leave nothing": lambda d: forms.sigmf_pair(d / "a", DATA, [{"header_bytes": 10**15}]),
    "cannot hold": lambda d: huge_npy(d / "a.npy"),
    "-v7.3": lambda d: huge_mat(d / "a.mat"),
    "header is damaged": lambda d: patched(
        forms.blue(d / "a.tmp", DATA), 40, struct.pack("d", 1e30)
    ),
    "limit is 1 MiB": lambda d: patched(forms.file_meta(d / "a.dat", IQ), b"strt", b"\1" * 8),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_the_cause_is_named(tmp_path, cause):
    path = FAULTS[cause](tmp_path)
    with pytest.raises(InputError, match=f"^{path}: .*{cause}"):
        open_recording(path, RADAR)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"format": "int16"}, "unknown sample type"),
        ({"channel": 1}, "no channel 1"),
        ({"channel_block": 256}, "go together"),
        ({"start": 1.0}, "past the end"),
        ({"start": -1.0}, "--start must be"),
        ({"duration": float("nan")}, "--duration must be"),
        ({"sample_rate": 0.0}, "impossible"),
    ],
)
def test_impossible_options(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        open_recording(forms.raw(tmp_path / "a.cf32", IQ), RADAR, **options)


def test_where_the_sample_rate_comes_from(tmp_path):
    def rate(stated, profile, **options):
        path = forms.sigmf_pair(tmp_path / "a", DATA, sample_rate=stated)
        with open_recording(path, RADAR.replace(sample_rate=profile), **options) as recording:
            return recording.radar.sample_rate

    assert rate(3e6, None) == rate(None, 3e6) == rate(1, 2e6, sample_rate=3e6) == 3e6
    assert rate(8e6 / 3, 2.666667e6) == rate(2666667, 8e6 / 3) == 8e6 / 3
    with pytest.raises(InputError, match="add sample_rate"):
        rate(None, None)


@pytest.fixture(scope="module")
def every_form(tmp_path_factory):
    return forms.every_form(tmp_path_factory.mktemp("forms"), IQ)


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line(every_form, data):
    path = data.draw(st.sampled_from(every_form))
    whole = path.read_bytes()
    damaged = bytearray(whole[: data.draw(st.sampled_from([9, 50, 200, 600, 2000, len(whole)]))])
    # SciPy, HDF5 and PMT believe the sizes inside their own structures: those files are only cut.
    if path.suffix not in (".mat", ".dat"):
        for at in data.draw(st.lists(st.integers(0, min(len(damaged), 300) - 1), max_size=3)):
            damaged[at] = data.draw(st.sampled_from(b"\0\1\x7f\xff9{"))
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(path.write_bytes, whole)
        path.write_bytes(damaged)
        try:
            with open_recording(path, RADAR) as recording:
                assert len(recording.read(10**6)) == recording.length >= RADAR.cpi_samples
        except InputError as error:
            assert "\n" not in str(error)


JSON = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just([1])
GLOBAL = ["datatype", "version", "sample_rate", "num_channels", "offset", "trailing_bytes"]
CAPTURE = ["sample_start", "header_bytes", "global_index", "frequency", "datetime"]


@settings(max_examples=150)
@given(
    fields=st.dictionaries(st.sampled_from([*GLOBAL, "extensions"]), JSON, max_size=1),
    captures=st.lists(
        st.dictionaries(st.sampled_from(CAPTURE), st.integers(0, 4000) | JSON, max_size=2),
        max_size=3,
    ),
)
def test_any_sigmf_values_are_read_or_refused(tmp_path_factory, fields, captures):
    path = forms.sigmf_pair(tmp_path_factory.getbasetemp() / "any", DATA, captures, **fields)
    try:
        with open_recording(path, RADAR) as recording:
            offsets = [segment.offset for segment in recording.segments]
            assert offsets == sorted(set(offsets)) and offsets[-1] < recording.length
            assert len(recording.read(10**6)) == recording.length
    except InputError as error:
        assert "\n" not in str(error)


def test_an_output_may_not_replace_the_other_half_of_its_input(tmp_path):
    with pytest.raises(InputError, match="is the input"):
        check_writable(tmp_path / "a.sigmf-data", sources=files_of(tmp_path / "a.sigmf-meta"))
