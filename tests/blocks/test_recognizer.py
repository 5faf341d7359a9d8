import subprocess
import sys

import numpy as np
import pytest
from blocks.harness import noise, scene, small_radar
from gnuradio import jamrec
from hypothesis import given, settings
from hypothesis import strategies as st

RADAR = small_radar()
CPI = RADAR.cpi_samples


@settings(max_examples=10)
@given(
    radar=st.sampled_from([RADAR, small_radar(250.37), small_radar(first_pulse=300.5)]),
    cuts=st.lists(st.integers(0, 6 * CPI), max_size=12),
)
def test_a_stream_in_pieces_gives_the_records_of_the_whole(radar, cuts):
    iq, recognizer = scene(radar, 6)[:-1], jamrec.Recognizer(radar)
    pieces = np.split(iq, sorted(cuts))
    assert list(recognizer.stream(pieces)) == recognizer.process(iq, events=True)


def test_each_call_stands_alone_and_takes_any_complex_array():
    iq, recognizer = scene(RADAR, 3), jamrec.Recognizer(RADAR)
    expected = recognizer.process(iq)
    assert [record["seq"] for record in expected] == [0, 1, 2]
    for same in (iq.astype(np.complex128), iq.reshape(-1, 256), iq.reshape(3, -1), iq[:, None]):
        assert recognizer.process(same) == expected


def test_non_finite_samples_flag_their_own_cpi_only():
    iq, recognizer = noise(3 * CPI), jamrec.Recognizer(RADAR)
    clean = recognizer.process(iq)
    iq[[CPI, 2 * CPI - 1]] = np.nan, np.inf
    spoilt = recognizer.process(iq)
    assert "non_finite" in spoilt[1]["flags"]
    assert [spoilt[0], spoilt[2]] == [clean[0], clean[2]]


@pytest.mark.parametrize(
    "iq, cause",
    [
        (np.zeros(CPI), "must be complex"),
        (noise(CPI - 1), "too short"),
        (noise(0), "too short"),
        (noise(CPI).reshape(16, 256).T, "one pulse in each row"),
    ],
)
def test_unusable_arrays_are_refused_by_cause(iq, cause):
    with pytest.raises(jamrec.InputError, match=cause):
        jamrec.Recognizer(RADAR).process(iq)


def test_importing_the_package_loads_no_network_library():
    script = "import sys; from gnuradio import jamrec; jamrec.Radar; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "onnxruntime", "gnuradio.gr"} & set(loaded)
