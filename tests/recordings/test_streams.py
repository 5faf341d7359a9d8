"""Pipes and huge files."""

import io
import os
import sys
import tracemalloc

import numpy as np
import pytest
from gnuradio.jamrec import InputError
from gnuradio.jamrec.recordings import open_recording
from recordings import forms

IQ = forms.eight_bit_noise(3000)


@pytest.mark.parametrize(("format", "dtype"), [("cf32", "<f4"), ("cs16", "<i2")])
@pytest.mark.parametrize("channels", [1, 2])
def test_standard_input(monkeypatch, format, dtype, channels):
    reader, writer = os.pipe()
    os.write(writer, forms.encoded(IQ, dtype) + b"\0")
    os.close(writer)
    monkeypatch.setattr(sys, "stdin", io.FileIO(reader))
    with pytest.raises(InputError, match=r"standard input: .*--format"):
        open_recording("-")
    recording = open_recording("-", format=format, channels=channels, sample_rate=1e3, start=0.1)
    pieces = [recording.read(700) for _ in range(7)]
    assert recording.length is None
    np.testing.assert_array_equal(np.concatenate(pieces), IQ[::channels][100:])
    np.testing.assert_array_equal(recording.head, IQ[::channels][100:])


@pytest.mark.parametrize("name", ["a.cf32", "a.cs16", "a.sigmf-data", "a.wav", "a.npy"])
def test_20_gb_are_read_in_the_memory_of_one_block(tmp_path, name):
    path, out = tmp_path / name, np.empty(256000, np.complex64)
    forms.sigmf_pair(tmp_path / "a", b"")
    forms.riff(tmp_path / "a.wav", forms.chunk(b"data", b""))
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.complex64, (25 * 10**8,))
    with path.open("ab") as file:
        file.truncate(20 * 10**9 + 4096)
    tracemalloc.start()
    with open_recording(path) as recording:
        for position in range(0, recording.length - len(out), recording.length // 8):
            recording.seek(position)
            assert recording.read_into(out) == len(out)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert recording.length >= 25 * 10**8 and peak_bytes < 2**20


def test_a_file_that_shrinks_is_reported(tmp_path):
    path = forms.raw(tmp_path / "a.cf32", IQ)
    with open_recording(path) as recording, pytest.raises(InputError, match="shrank"):
        forms.raw(path, IQ[:100])
        recording.read(3000)
