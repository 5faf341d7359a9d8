"""Other people's files are read exactly, or refused with their true cause."""

import numpy as np
import pytest
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.recordings import open_recording


def read(path, radar=None, **options):
    with open_recording(path, radar, **options) as recording:
        return recording.read(recording.length)


def pairs(path, dtype, zero=0, full_scale=1):
    return ((np.fromfile(path, dtype).astype(np.float32) - zero) / full_scale).view(np.complex64)


@pytest.mark.parametrize(
    ("pattern", "format", "stored"),
    [
        ("no-radar/modes1.bin", "cu8", ("u1", 128, 128)),
        ("no-radar/sdr_test_*", "cs16", ("<i2", 0, 32768)),
        ("no-radar/usrp_short_*", "cs16", ("<i2", 0, 32768)),
        ("no-radar/usrp_float_*", "cf32", ("<f4",)),
        ("other-simulator/SMSP.cs16", None, ("<i2", 0, 32768)),
    ],
)
def test_raw_files(shared_data, pattern, format, stored):
    (path,) = (shared_data / "iq").glob(pattern)
    np.testing.assert_array_equal(read(path, format=format), pairs(path, *stored))


def test_usrp_channels_in_blocks(shared_data):
    path = shared_data / "iq/usrp_chirp_loopback.dat"
    expected = pairs(path, "<i2", 0, 32768).reshape(-1, 2, 256)[:, 0].ravel()
    np.testing.assert_array_equal(
        read(path, format="cs16", channels=2, channel_block=256), expected
    )


def test_radarsat_matrix(shared_data):
    import scipy.io

    folder = shared_data / "iq/radarsat1"
    samples = read(folder / "CDdata1.mat", Radar.load(folder / "radar.toml"))
    np.testing.assert_array_equal(samples, scipy.io.loadmat(folder / "CDdata1.mat")["data"].ravel())


def test_kiwisdr_chunks_are_joined(shared_data):
    path = shared_data / "formats/kiwisdr_iq.wav"
    # After 36 bytes, each 2,048 bytes of samples follow a time stamp and two chunk headers.
    blocks = np.fromfile(path, "<i2", offset=36).reshape(-1, 13 + 1024)[:, 13:]
    np.testing.assert_array_equal(read(path).view(np.float32) * 32768, blocks.ravel())


def test_blue_stops_at_its_stated_size(shared_data):
    path = shared_data / "formats/pulse_cx.tmp"
    np.testing.assert_array_equal(read(path), np.fromfile(path, "<c8", 200, offset=512))


def test_the_other_formats_files_are_refused(shared_data):
    folder = shared_data / "formats"
    causes = dict.fromkeys(folder.glob("sigmf-metadata/*"), "data file.*is missing")
    causes |= dict.fromkeys(
        [*folder.glob("*/sample.*"), *folder.glob("sigmf-logo/*")], "real-valued"
    )
    causes |= {folder / "metafile.dat.hdr": "metafile.dat, is missing"}
    causes |= {folder / "metafile.dat.hdr_extra": "text file"}
    assert len(causes) == 14
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            open_recording(path)
