import numpy as np
import pytest
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.inspection.estimate import estimated_radar, sight_pulses
from gnuradio.jamrec.inspection.excerpts import tidied
from gnuradio.jamrec.inspection.levels import measure_levels
from inspection.trains import RADAR, echo, noise, saved

COUNT = 64000
BARKER = np.array([1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1])


@pytest.mark.parametrize(
    ("changes", "snr_db", "doppler"),
    [
        ({}, 20, 0.0),
        ({}, -3, 0.23),
        ({"pri": 100.037e-6, "sweep": "down"}, 10, -0.4),
        ({"pri": 77.75e-6, "offset": 4.5e6}, 10, 0.0),
        ({"pulse_width": 100e-6, "bandwidth": 9e6}, 10, 0.0),
        ({"pulse_width": 4e-6, "offset": -1e6}, 30, 0.0),
    ],
)
def test_the_profile_is_recovered(changes, snr_db, doppler):
    true = RADAR.replace(**changes)
    samples = echo(true, COUNT, snr_db, 912.3, doppler) + echo(true, COUNT, snr_db - 12, 70, 0.1)
    found = estimated_radar(sight_pulses(samples + noise(COUNT)), true.rate)
    assert found.stride == pytest.approx(true.stride, abs=0.005)
    assert found.pulse_width == pytest.approx(true.pulse_width, rel=0.01, abs=1 / true.rate)
    assert found.bandwidth / found.pulse_width == pytest.approx(
        true.bandwidth / true.pulse_width, rel=0.01
    )
    assert found.offset == pytest.approx(true.offset, abs=0.015 * true.bandwidth)
    assert (found.sweep, found.reference) == (true.sweep, None)


def disturbed_trains():
    time, rng = np.arange(COUNT), np.random.default_rng(1)
    one = echo(RADAR, COUNT, 20, 300.3)
    yield echo(RADAR, COUNT, 15, 100, 0.04) + echo(RADAR, COUNT, 15, 630, 0.52)
    yield one * np.exp(2j * np.pi * rng.random(64)).repeat(1000)
    yield one * noise(64, 3).repeat(1000)
    yield one + 8 * np.exp(1.97j * time)
    yield one + 3000 * (time < 6)
    yield np.pad(one, (1_100_000, 50_000))


@pytest.mark.parametrize(
    "samples", [*disturbed_trains()], ids=["movers", "phases", "fading", "spur", "glitch", "late"]
)
def test_the_pulses_are_found_in_spite_of(samples):
    found = estimated_radar(sight_pulses(tidied(samples + noise(len(samples)))), RADAR.rate)
    assert found.stride == pytest.approx(RADAR.stride, abs=0.01)
    assert found.pulse_width == pytest.approx(RADAR.pulse_width, rel=0.01)


def test_a_staggered_pri_gets_no_profile():
    frame = RADAR.replace(pri=452e-6)
    samples = sum(echo(frame, 4 * COUNT, 10, delay) for delay in (50, 1050, 2250, 3330))
    with pytest.raises(InputError, match=r"4 like pulses.*staggered"):
        estimated_radar(sight_pulses(samples + noise(4 * COUNT)), RADAR.rate)


@pytest.mark.parametrize(("tapered", "snr_db"), [(False, 0), (False, 30), (True, 30)])
def test_a_pulse_without_sharp_ends_is_noted(tmp_path, capsys, tapered, snr_db):
    taper = np.resize(np.pad(np.hamming(200), (300, 500)), COUNT) if tapered else 1
    path = saved(tmp_path, echo(RADAR, COUNT, snr_db, 300) * taper + noise(COUNT))
    assert main(["inspect", str(path)]) == 0
    assert ("no sharp ends" in capsys.readouterr().out) == tapered


def test_a_phase_code_becomes_the_reference():
    coded = RADAR.replace(pulse_width=13e-6)
    found = estimated_radar(
        sight_pulses(echo(coded, COUNT, 15, 300, code=BARKER) + noise(COUNT)), 1e7
    )
    assert abs(np.vdot(found.reference, np.repeat(BARKER, 10))) == pytest.approx(130, rel=0.02)
    assert found.bandwidth == pytest.approx(1e6, rel=0.3)


@pytest.mark.parametrize(
    "samples",
    [
        noise(COUNT),
        np.convolve(noise(COUNT), np.ones(40)),
        noise(COUNT) + 30 * np.exp(0.3j * np.arange(COUNT)),
        np.zeros(COUNT, complex),
        noise(200),
    ],
)
def test_no_pulses_are_invented(samples):
    assert sight_pulses(samples).pulse is None


def test_levels():
    samples = (0.1 * noise(COUNT) + 0.01).astype(np.complex64)
    samples[5] = np.nan
    levels = measure_levels(samples)
    assert (levels.non_finite, levels.clipped) == (1, 0)
    assert (levels.mean_db, levels.dc_db) == pytest.approx((-20, -40), abs=0.4)
    parts = np.nan_to_num(samples).view(np.float32)
    over = (np.abs(parts) > 0.15).reshape(-1, 2).any(axis=1).mean()
    assert measure_levels(parts.clip(-0.15, 0.15).view(np.complex64)).clipped == pytest.approx(over)


def test_a_weak_signal_in_few_codes_is_not_clipped():
    codes = np.rint(1.5 * noise(COUNT).view(float)).astype(np.float32)
    assert measure_levels((codes / 128).view(np.complex64)).clipped == 0


def test_the_command_writes_a_profile_but_replaces_none_unasked(tmp_path, capsys):
    path, profile = saved(tmp_path, echo(RADAR, 40000, 20, 0.5) + noise(40000)), tmp_path / "r.toml"
    command = ["inspect", str(path), "-o", str(profile)]
    assert main(command) == 2
    shown = capsys.readouterr()
    assert "1000 samples" in shown.out and "--sample-rate" in shown.err
    assert main([*command, "--sample-rate", "10e6"]) == 0
    written = Radar.load(profile)
    assert written.bandwidth == pytest.approx(4e6, rel=1e-3)
    assert written.replace(bandwidth=4e6) == RADAR
    assert main([*command, "--sample-rate", "10e6"]) == 2
    assert "exists already" in capsys.readouterr().err


def test_the_usrp_loopback(shared_data, tmp_path):
    options = "--format cs16 --channels 2 --channel-block 256 --sample-rate 28e6 -o".split()  # noqa: SIM905
    path = shared_data / "iq/usrp_chirp_loopback.dat"
    assert main(["inspect", str(path), *options, str(tmp_path / "r.toml")]) == 0
    radar = Radar.load(tmp_path / "r.toml")
    assert (radar.stride, radar.sweep, radar.offset) == (4096, "down", 0)
    assert (radar.bandwidth, radar.pulse_width) == pytest.approx((20e6, radar.pri), rel=0.002)


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("modes1.bin", "cu8"),
        ("usrp_float_samples_PCI_463.dat", "cf32"),
        ("sdr_test_10M_100m_0000.bin", "cs16"),
    ],
)
def test_other_signals_show_no_pulses(shared_data, capsys, name, format):
    assert main(["inspect", str(shared_data / "iq/no-radar" / name), "--format", format]) == 0
    assert "none visible" in capsys.readouterr().out


def test_sar_echoes_show_no_pulses(shared_data, capsys):
    folder = shared_data / "iq/radarsat1"
    assert (
        main(["inspect", str(folder / "CDdata1.mat"), "--radar", str(folder / "radar.toml")]) == 0
    )
    assert "none visible" in capsys.readouterr().out
