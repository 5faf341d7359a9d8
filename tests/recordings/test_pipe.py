"""Samples from a writer that pauses anywhere."""

import os

import numpy as np
import pytest
from gnuradio.jamrec.recordings import open_recording


@pytest.mark.parametrize(("channels", "block"), [(1, 1), (3, 1), (2, 50)])
def test_pauses_lose_and_shift_nothing(channels, block):
    rng = np.random.default_rng(0)
    stored = rng.integers(-999, 999, (1200 // block, channels, block, 2)).astype("<i2")
    reader, writer = os.pipe()
    layout = {"channels": channels, "channel": channels - 1, "channel_block": block}
    heard = []
    with open_recording(f"/dev/fd/{reader}", format="cs16", **layout) as recording:
        recording.pipe.patience_s = 0
        cuts = np.sort(rng.integers(stored.nbytes, size=200))
        for piece in np.split(stored.view(np.uint8).ravel(), cuts):
            os.write(writer, piece)
            heard.append(recording.read(rng.integers(1, 80)))
        heard.append(recording.read(2000))
        assert recording.pipe.stalled
        os.close(writer)
        assert not len(recording.read(1)) and not recording.pipe.stalled
    os.close(reader)
    parts = np.concatenate(heard).view(np.float32) * 32768
    np.testing.assert_array_equal(parts, stored[:, -1].ravel())
