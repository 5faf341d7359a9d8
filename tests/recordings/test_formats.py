"""Every form of file gives the samples that were put in it."""

import struct
import tarfile

import numpy as np
import pytest
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.recordings import find_recordings, open_recording
from hypothesis import given
from hypothesis import strategies as st
from recordings import forms

IQ = forms.eight_bit_noise(3000)
RADAR = Radar(sample_rate=2e6, bandwidth=1e6, pulse_width=10e-6, pri=50e-6, pulses=4)


def read(path, radar=None, **options):
    with open_recording(path, radar, **options) as recording:
        return recording.read(10**6)


@pytest.fixture(scope="module")
def every_form(tmp_path_factory):
    return forms.every_form(tmp_path_factory.mktemp("forms"), IQ)


def test_every_form_gives_the_same_samples_and_radar(every_form):
    for path in every_form:
        with open_recording(path, RADAR) as recording:
            assert (recording.radar, recording.notes, len(recording.segments)) == (RADAR, [], 1), (
                path
            )
            np.testing.assert_array_equal(recording.read(10**6), IQ, str(path))


def test_a_folder_lists_each_recording_once(every_form):
    folder = every_form[0].parent
    assert find_recordings([folder]) == sorted(every_form)
    assert len(find_recordings(sorted(folder.iterdir()))) == len(every_form)


def test_a_folder_follows_links_once_and_lists_broken_ones(tmp_path):
    for name in "archive", "elsewhere":
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere/a.cf32").touch()
    for link, target in ("disk", "elsewhere"), ("loop", "archive"), ("gone.cf32", "absent"):
        (tmp_path / "archive" / link).symlink_to(tmp_path / target)
    found = find_recordings([tmp_path / "archive"])
    assert found == [tmp_path / "archive/disk/a.cf32", tmp_path / "archive/gone.cf32"]


@given(st.data())
def test_any_part_in_any_pieces(every_form, data):
    path = data.draw(st.sampled_from(every_form))
    start, count = data.draw(st.integers(0, 2000)), data.draw(st.integers(400, 4000))
    piece, swap = data.draw(st.integers(7, 900)), data.draw(st.booleans())
    expected = IQ[start : start + count]
    with open_recording(path, RADAR, start=start / 2e6, duration=count / 2e6, swap_iq=swap) as part:
        assert (part.start, part.length) == (start, len(expected))
        pieces = [part.read(piece) for _ in range(len(expected) // piece + 2)]
    np.testing.assert_array_equal(
        np.concatenate(pieces), 1j * expected.conj() if swap else expected
    )


@given(
    channels=st.integers(2, 4),
    block=st.sampled_from([1, 3, 256, 20000]),
    start=st.integers(0, 700),
    piece=st.sampled_from([333, 70000]),
    form=st.sampled_from([("cf32", "<f4"), ("cs16", "<i2"), ("cu8", "u1")]),
)
def test_interleaved_raw_channels(tmp_path_factory, channels, block, start, piece, form):
    iq = forms.eight_bit_noise(40000 // block * block * channels)
    path = forms.raw(tmp_path_factory.getbasetemp() / "channels.dat", iq, form[1])
    with open_recording(
        path, format=form[0], channel=1, channels=channels, channel_block=block
    ) as one:
        one.seek(start)
        expected = iq.reshape(-1, channels, block)[:, 1].ravel()[start:][:piece]
        np.testing.assert_array_equal(one.read(piece), expected)


@pytest.mark.parametrize("kind", ["f32", "f64", "i32", "i16", "u32", "u16", "i8", "u8"])
@pytest.mark.parametrize("order", ["le", "be"])
def test_every_sigmf_datatype_agrees_with_the_sigmf_package(tmp_path, kind, order):
    import sigmf

    dtype = f"{'<' if order == 'le' else '>'}{kind[0]}{int(kind[1:]) // 8}"
    datatype = f"c{kind}" if kind[1:] == "8" else f"c{kind}_{order}"
    path = forms.sigmf_pair(
        tmp_path / "a", forms.encoded(IQ, dtype), datatype=datatype, num_channels=2
    )
    theirs = sigmf.fromfile(path).read_samples()[:, 1]
    np.testing.assert_array_equal(theirs, IQ[1::2])
    for name in ("a.sigmf-meta", "a.sigmf-data", "a"):
        np.testing.assert_array_equal(read(tmp_path / name, channel=1), theirs)


def test_sigmf_headers_and_trailer_are_cut_out(tmp_path):
    data = b"head!" + IQ[:1000].tobytes() + b"another" + IQ[1000:].tobytes() + b"tail"
    captures = [{"sample_start": 50, "header_bytes": 5}, {"sample_start": 1050, "header_bytes": 7}]
    fields = {"dataset": "a.bin", "trailing_bytes": 4, "offset": 50}
    np.testing.assert_array_equal(
        read(forms.sigmf_pair(tmp_path / "a", data, captures, **fields)), IQ
    )
    np.testing.assert_array_equal(read(tmp_path / "a.bin"), IQ)


def test_an_archive_of_several_recordings_asks_which(tmp_path):
    with tarfile.open(tmp_path / "all.sigmf", "w") as archive:
        for name, iq in (("one", IQ), ("two", -IQ)):
            meta_path = forms.sigmf_pair(tmp_path / name, iq.tobytes())
            for path in (meta_path, meta_path.with_suffix(".sigmf-data")):
                archive.add(path, f"deep/{path.name}")
    with pytest.raises(InputError, match=r"'one', 'two'.*--member"):
        read(tmp_path / "all.sigmf")
    np.testing.assert_array_equal(read(tmp_path / "all.sigmf", member="one"), IQ)


@pytest.mark.parametrize("stated", [0, 400, 10**9, 0xFFFFFFFF])
def test_a_wav_with_a_wrong_length_is_read_to_its_end(tmp_path, stated):
    path = forms.riff(tmp_path / "a.wav", forms.chunk(b"data", forms.encoded(IQ, "<i2"), stated))
    with open_recording(path) as recording:
        np.testing.assert_array_equal(recording.read(10**6), IQ)
        assert "header gives" in recording.notes[0]


def test_a_wav_past_4_gib_keeps_its_last_chunk_out_of_the_samples(tmp_path):
    path = forms.riff(tmp_path / "a.wav", forms.chunk(b"data", b"", 4000))
    with path.open("r+b") as file:
        file.seek(2**32 + 4000, 2)
        file.write(forms.chunk(b"LIST", b"INFO"))
    with open_recording(path) as recording:
        assert recording.length == 2**30 + 1000


def test_wav_and_blue_give_their_start(tmp_path):
    auxi = struct.pack("<8H16xI", 2001, 9, 0, 9, 1, 46, 40, 250, 1_300_000_000)
    chunks = forms.chunk(b"auxi", auxi), forms.chunk(b"data", forms.encoded(IQ, "<i2"))
    with open_recording(forms.riff(tmp_path / "a.wav", *chunks)) as recording:
        assert (recording.frequency, recording.segments[0].time) == (1.3e9, (10**9, 0.25))
    path = forms.blue(tmp_path / "a.tmp", IQ.tobytes(), timecode=631152000 + 1e9 + 0.25)
    with open_recording(path) as recording:
        assert recording.segments[0].time == (10**9, 0.25)


def test_file_meta_from_a_recorder_that_was_killed(tmp_path):
    path = forms.file_meta(tmp_path / "a.dat", IQ[:2900])
    data = bytearray(path.read_bytes())
    size_at = data.rindex(b"bytes") + 6
    data[size_at : size_at + 8] = bytes(8)
    path.write_bytes(data)
    np.testing.assert_array_equal(read(path), IQ[:2900])


def test_a_square_matrix_needs_its_axis_in_matlab_only(tmp_path):
    square = forms.eight_bit_noise(10000).reshape(100, 100)
    np.testing.assert_array_equal(
        read(forms.npy(tmp_path / "a.npy", square), RADAR), square.ravel()
    )
    path = forms.mat(tmp_path / "a.mat", x=square)
    with pytest.raises(InputError, match="--pulse-axis"):
        read(path, RADAR)
    np.testing.assert_array_equal(read(path, RADAR, pulse_axis="columns"), square.T.ravel())


def test_a_matrix_holds_whole_pulses_even_at_a_fractional_pri(tmp_path):
    path = forms.npy(tmp_path / "a.npy", IQ.reshape(30, 100))
    with open_recording(path, RADAR.replace(pri=50.2e-6)) as recording:
        assert recording.radar.stride == 100


def test_a_matrix_is_oriented_by_the_rate_in_its_own_file(tmp_path):
    iq = forms.eight_bit_noise(20000)
    path = forms.mat(tmp_path / "a.mat", x=iq.reshape(200, 100), fs=2e6)
    np.testing.assert_array_equal(read(path, RADAR.replace(sample_rate=None)), iq)


def test_sigmf_data_without_its_metadata_is_raw(tmp_path):
    np.testing.assert_array_equal(read(forms.raw(tmp_path / "a.sigmf-data", IQ), format="cf32"), IQ)


def test_a_stated_sample_type_wins_over_format_and_says_so(tmp_path):
    with open_recording(forms.sigmf_pair(tmp_path / "a", IQ.tobytes()), format="cs16") as recording:
        np.testing.assert_array_equal(recording.read(10**6), IQ)
        assert "not --format cs16" in recording.notes[0]
