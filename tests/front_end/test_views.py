import numpy as np
import pytest
from front_end.echoes import LAYOUT, echo, fields, make_radar, noise
from gnuradio.jamrec import views
from gnuradio.jamrec.errors import InputError
from scipy import signal


def slices(position):
    return position * 4 % 1 < 0.5


def shows_slices(tile):
    """Four slices fill every other pair of the sixteen bands inside the pulse's bandwidth."""
    bands = tile[4:20, 30:34].max(axis=1).reshape(4, 2, 2)
    return bands[:, 0].min() > bands[:, 1].max()


@pytest.mark.parametrize(
    "changes",
    [
        {"pulse_width": 2e-3, "pri": 5e-3},
        {"pulse_width": 2e-3, "pri": 9e-3, "bandwidth": 9e5, "sweep": "down"},
        {"pulse_width": 8e-3, "pri": 2e-2, "bandwidth": 1e5, "offset": -3e5, "pulses": 1},
    ],
)
def test_a_tile_is_in_the_radars_own_units(changes):
    radar = make_radar(**changes)
    tile = fields(radar, 3 * echo(radar, 1234.5, 0.2, slices) + noise(radar))["pc_tf"][0, 0]
    assert shows_slices(tile)
    assert tile.sum(axis=0).argmax() in (31, 32)


def test_a_jammer_beside_strong_leakage_and_targets_gets_an_anchor():
    radar = make_radar(pulse_width=2e-3, pri=8e-3, pulses=16)
    targets = sum(20 * echo(radar, 4000 + 900 * k, 0.25 + 0.06 * k) for k in range(4))
    jammer = 2 * echo(radar, 700, 2 / 16, slices)
    tiles = fields(radar, 300 * echo(radar, 0) + targets + jammer + noise(radar))["pc_tf"]
    assert any(shows_slices(tile) for tile in tiles[1:, 0])


@pytest.mark.parametrize("fluctuates", [False, True])
def test_a_jammer_is_seen_through_a_target_40_db_stronger_at_its_range(fluctuates):
    radar = make_radar(pulse_width=2e-3, pri=8e-3, pulses=16)
    gains = np.random.default_rng(3).normal(0, 1, (16, 2)) @ [1, 1j] if fluctuates else np.ones(16)
    target = 100 * echo(radar, 1000, 3 / 16) * np.repeat(gains, int(radar.stride))
    jammer = echo(radar, 1100, 4.2 / 16, slices)
    tiles = fields(radar, target + jammer + noise(radar))["pc_tf"]
    assert any(shows_slices(tile) for tile in tiles[:, 0])


@pytest.mark.parametrize("start", [0, 7000.4])
def test_a_jammer_is_seen_under_leakage_45_db_stronger_at_its_doppler(start):
    radar = make_radar(pulse_width=2e-3, pri=8e-3, pulses=16)
    leakage = 360 * echo(radar, start)
    iq = leakage + 0.01 * leakage.conj() + 2 * echo(radar, start + 500, 0, slices) + noise(radar)
    assert any(shows_slices(tile) for tile in fields(radar, iq)["pc_tf"][:, 0])


def test_a_dc_offset_changes_no_tile():
    radar = make_radar(pulse_width=2e-3, pri=8e-3, pulses=16)
    iq = echo(radar, 700, 0, slices) + noise(radar)
    plain, offset = (fields(radar, iq + dc)["pc_tf"][0, 0] for dc in (0, 20 - 30j))
    assert shows_slices(offset)
    np.testing.assert_allclose(offset, plain, atol=0.1)


@pytest.mark.parametrize("stride", [2000, 2003])
def test_a_spur_does_not_hide_a_weak_target_at_its_doppler(stride):
    radar = make_radar(pri=stride * 1e-6)
    spur = 5 * np.exp(2j * np.pi * np.arange(radar.cpi_samples) * (201 + 4.5 / 32) / stride)
    returns = fields(radar, 0.1 * echo(radar, 600, 4.2 / 32) + spur + noise(radar))["returns"]
    assert returns[:, 0] == pytest.approx([600], abs=0.5)


def test_noise_on_the_pulse_shows_in_the_diffuse_tile_and_an_echo_does_not():
    radar = make_radar()
    clean = echo(radar, 900, 0.1) + noise(radar)
    jammed = clean + echo(radar, 900) * signal.lfilter(np.ones(8) / 8**0.5, 1, noise(radar, 1))
    middle = [fields(radar, iq)["pc_tf"][0, 1, 6:18, 30:34].mean() for iq in (clean, jammed)]
    assert middle[0] < 0.1
    assert middle[1] > 0.7


@pytest.mark.parametrize("format", views.FORMATS)
@pytest.mark.parametrize("gain", [2.0**-30, 2.0**30])
def test_receiver_gain_changes_the_levels_and_no_view(format, gain):
    radar = make_radar()
    iq = echo(radar, 300.2, 0.1, slices) + noise(radar)
    plain, scaled = fields(radar, iq, format), fields(radar, gain * iq, format)
    np.testing.assert_allclose(scaled["network"], plain["network"], atol=1e-3)
    assert scaled["floor"] == pytest.approx(plain["floor"] * gain**2, rel=1e-3)


def test_levels_and_spectrum_agree_with_scipy():
    radar = make_radar(pri=2048e-6, pulses=128)
    coloured = signal.lfilter([1, 0.5j], 1, noise(radar))
    iq = coloured + 5 * echo(radar, 100, 0.3) + 0.25
    found = fields(radar, iq)
    power = np.abs(iq) ** 2
    assert found["power"] == pytest.approx(power.mean(), rel=1e-4)
    power = np.abs(iq - 0.25) ** 2
    assert found["kurtosis"] == pytest.approx((power**2).mean() / power.mean() ** 2, rel=1e-3)
    assert found["dc"] == pytest.approx(abs(iq.mean()), rel=1e-3)
    assert found["diffuse"] == pytest.approx(1.25, rel=0.02)
    _, expected = signal.welch(coloured, nperseg=256, detrend=False, return_onesided=False)
    np.testing.assert_allclose(found["spectrum"], expected, rtol=0.2)


def test_a_background_flattens_the_receivers_shape():
    radar = make_radar(pulses=128)
    flat, shaped, other = (
        signal.lfilter(taps, 1, noise(radar, seed))
        for taps, seed in (([1], 0), ([1, 0.6], 0), ([1, 0.6], 1))
    )
    background = fields(radar, other)["spectrum"]
    target = fields(radar, flat)["scene"]
    without = np.abs(fields(radar, shaped)["scene"] - target).sum()
    given = np.abs(fields(radar, shaped, background_spectrum=background)["scene"] - target).sum()
    assert given < without / 2


def test_faults_in_the_samples_are_counted():
    radar = make_radar()
    iq = noise(radar)
    assert (fields(radar, iq)["non_finite"], fields(radar, iq)["clipped"]) == (0, 0)
    clipped = np.clip(iq.real, -1, 1) + 1j * np.clip(iq.imag, -1, 1)
    assert fields(radar, clipped)["clipped"] == pytest.approx(0.157, abs=0.005)
    iq[[5, 77]] = np.nan, np.inf
    found = fields(radar, iq)
    assert found["non_finite"] == 2
    assert found["floor"] == pytest.approx(1, rel=0.1)


def test_a_cpi_does_not_depend_on_the_one_before():
    radar = make_radar(pri=2003e-6)
    loud, quiet = 100 * echo(radar, 50, 0.2, slices) + noise(radar), noise(radar, 1)
    front_end = views.FrontEnd(radar, plan="estimate")
    after = front_end.process(np.concatenate([loud, quiet]))[1]
    assert np.array_equal(after[: LAYOUT.network_size], fields(radar, quiet)["network"])


@pytest.mark.parametrize("seed", range(60))
def test_any_radar_and_any_samples_give_bounded_views(seed):
    rng = np.random.default_rng(seed)
    stride = np.exp(rng.uniform(np.log(17), np.log(3000)))
    radar = make_radar(
        pri=stride * 1e-6,
        pulse_width=np.exp(rng.uniform(np.log(4.1), np.log(stride))) * 1e-6,
        bandwidth=rng.uniform(0.3, 1) * 1e6,
        offset=rng.uniform(-5e5, 5e5),
        pulses=int(rng.integers(1, 40)),
    )
    index = np.arange(radar.cpi_samples)
    for iq in (0 * index, index == 5, np.exp(0.3j * index), echo(radar, 3), 1e14 * noise(radar)):
        assert np.abs(fields(radar, iq, views.FORMATS[seed % 4 == 0])["network"]).max() < 40


def test_a_pulse_may_fill_its_row():
    radar = make_radar(bandwidth=2.5e5, pulse_width=2e-3, pulses=16)
    phases = np.repeat(np.exp(2j * np.pi * np.random.default_rng(0).random(16)), 2000)
    found = fields(radar, 30 * phases * echo(radar, 0, 0, slices) + noise(radar))
    assert found["rd"][:, -1].max() == pytest.approx(1)  # the envelope of the diffuse rows


def test_an_unknown_format_is_refused_by_name():
    with pytest.raises(InputError, match="'pictures' is not one of cpi, paper"):
        views.layout("pictures")
