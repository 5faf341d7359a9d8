import pickle

import numpy as np
import pytest
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.profile import save_profile
from hypothesis import given
from hypothesis import strategies as st
from recordings import forms

CLEAN = """sample_rate = 25e6
bandwidth = 10e6
pulse_width = 20e-6
pri = 200e-6
pulses = 64
sweep = "up"
"""
RADAR = Radar(sample_rate=25e6, bandwidth=10e6, pulse_width=20e-6, pri=200e-6, pulses=64)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "radar.toml"

    def load(text):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return Radar.load(path)

    return load


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace("25e6", "25_000_000").replace("64", "64.0"),
        CLEAN.replace('"up"', '"Up"'),
        CLEAN.replace("pri", "PRI"),
        CLEAN.replace("10e6", '"10e6"'),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        "[radar]\n" + CLEAN,
        "version = 1\n" + CLEAN,
        'version = "1"\n[Radar]\n' + CLEAN,
        (CLEAN + "# 20 µs").encode("cp1252"),
    ],
)
def test_profiles_as_people_type_them(load, typed):
    assert load(typed) == RADAR


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("bandwidth", "bandwith", "did you mean bandwidth"),
        ("pri = 200e-6", "prf = 5e3", "1 / PRF"),
        ("pulses = 64\n", "", "lacks pulses"),
        ('"up"', "up", "not valid TOML.*sweep = up"),
        ('"up"', '"sideways"', "sweep must be"),
        ("10e6", '"10 MHz"', "bandwidth must be a number"),
        ("10e6", "10", "10 MHz is 10e6"),
        ("10e6", "-10e6", 'sweep = "down"'),
        ("10e6", "30e6", "wider than sample_rate"),
        ("20e-6", "20", "longer than pri"),
        ("200e-6", "200", "over the limit"),
        ("200e-6", "nan", "finite"),
        ("64", "1e12", "over the limit"),
        ("64", "8000", "lower pulses to 6710"),
        ("64", "2.5", "whole number"),
        ("64", "true", "must be a number"),
        ("64", "64\noffset = 3e9", "outside the baseband"),
        ("64", "64\ncarrier = 9.4", "3 GHz is 3e9"),
        ("64", "64\nwindow = 6000", "longer than pri"),
        ("64", "64\nwindow = 100", "one whole pulse must fit"),
        ("64", "64\nfirst_pulse = -1", "from 0"),
        ("64", "64\nversion = 2", "version 2 profile"),
        ("64", '64\nreference = "tx.cf32"', "tx.cf32: cannot be read"),
    ],
)
def test_a_faulty_profile_is_refused_with_its_cause(load, old, new, cause):
    with pytest.raises(InputError, match=f"radar.toml: .*{cause}"):
        load(CLEAN.replace(old, new))


def test_decimal_times_give_whole_samples():
    radar = Radar(sample_rate=250e6, bandwidth=1e8, pulse_width=4e-6, pri=16e-6, pulses=64)
    assert (radar.stride, radar.cpi_samples) == (4000, 256000)
    assert radar.replace(pri=16.001e-6).cpi_samples == 256016
    assert radar.replace(window=2048).cpi_samples == 64 * 2048


def test_a_reference_is_found_beside_the_profile_and_survives_saving(tmp_path):
    pulse = forms.eight_bit_noise(500)
    forms.raw(tmp_path / "tx.cs16", pulse, "<i2")
    (tmp_path / "a.toml").write_text(CLEAN + 'reference = "tx.cs16"')
    radar = Radar.load(tmp_path / "a.toml")
    np.testing.assert_array_equal(radar.reference, pulse)
    save_profile(radar, tmp_path / 'b "2".toml')
    assert (
        Radar.load(tmp_path / 'b "2".toml') == radar == pickle.loads(pickle.dumps(radar)) != RADAR
    )
    with pytest.raises(InputError, match="exists already"):
        save_profile(radar, tmp_path / "a.toml")


def test_a_reference_at_another_rate_is_refused(tmp_path):
    forms.sigmf_pair(tmp_path / "tx", forms.eight_bit_noise(500).tobytes())
    (tmp_path / "a.toml").write_text(CLEAN + 'reference = "tx.sigmf-meta"')
    with pytest.raises(InputError, match=r"reference: .*contradicts"):
        Radar.load(tmp_path / "a.toml")


@given(
    rate=st.floats(1e4, 1e9),
    band=st.floats(0.05, 1),
    stride=st.floats(200, 1e4),
    duty=st.floats(0.1, 1),
    offset=st.floats(-0.5, 0.5),
    pulses=st.integers(1, 512),
)
def test_saving_loses_no_digit(tmp_path_factory, rate, band, stride, duty, offset, pulses):
    times = {"pri": stride / rate, "pulse_width": duty * stride / rate}
    radar = Radar(
        sample_rate=rate, bandwidth=band * rate, offset=offset * rate, pulses=pulses, **times
    )
    path = tmp_path_factory.getbasetemp() / "saved.toml"
    save_profile(radar, path, overwrite=True)
    assert Radar.load(path) == radar


KEYS = ["sample_rate", "bandwidth", "pulse_width", "pri", "pulses", "window", "first_pulse"]
VALUES = st.floats().map(repr) | st.integers().map(str) | st.text(max_size=8)


@given(st.dictionaries(st.sampled_from([*KEYS, "offset", "reference"]), VALUES, max_size=3))
def test_any_values_give_a_usable_radar_or_one_line(load, changes):
    values = dict(line.split(" = ") for line in CLEAN.splitlines()) | changes
    try:
        radar = load("\n".join(f"{key} = {value}" for key, value in values.items()))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert 16 <= radar.cpi_samples <= 2**25
