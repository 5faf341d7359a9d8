import argparse
import time

import numpy as np
import pytest
from gnuradio import uhd
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.cli.radio_options import add_radio_arguments, open_radio
from gnuradio.jamrec.live import usrp
from live.fake_radios import accepts, fake_soapy, fake_usrp

RADAR = Radar(sample_rate=25e6, bandwidth=10e6, pulse_width=20e-6, pri=2e-4, pulses=64, carrier=3e9)
EVERY_OPTION = "--gain 31 --channel 1 --lo-offset 14e6 --clock-source External"


def opened(command, radar=RADAR):
    parser = argparse.ArgumentParser()
    add_radio_arguments(parser)
    return open_radio(parser.parse_args(command.split()), radar)


def test_the_signature_check_refuses_wrong_calls():
    assert accepts(uhd.usrp_source.set_antenna, ("RX2", 0))
    assert not accepts(uhd.usrp_source.set_antenna, (0, "RX2"))
    assert not accepts(uhd.usrp_source.set_antenna, ())
    assert not accepts(uhd.usrp_source.set_antenna, ("RX2", 0, 0))


def test_every_usrp_option_reaches_the_radio(monkeypatch):
    source = fake_usrp(monkeypatch)
    opened(f"--usrp type=b200 --antenna rx2 {EVERY_OPTION}")
    device, stream = source.arguments("__init__")
    assert (device, stream.cpu_format, stream.channels) == ("type=b200", "fc32", [1])
    assert source.arguments("set_samp_rate") == (25e6,)
    assert source.arguments("set_gain") == (31, 0)
    assert source.arguments("set_antenna") == ("RX2", 0)
    assert source.arguments("set_clock_source") == ("external", 0)
    request, _ = source.arguments("set_center_freq")
    assert (request.target_freq, request.rf_freq) == (3e9, 3.014e9)


def test_a_bare_usrp_gets_the_hosts_time_and_keeps_its_defaults(monkeypatch):
    source = fake_usrp(monkeypatch)
    opened("--usrp")
    assert source.arguments("set_time_now")[0].get_real_secs() == pytest.approx(time.time(), abs=60)
    assert source.order("set_gain", "set_antenna", "set_clock_source", "set_time_source") == []


def test_gps_time_is_loaded_at_a_pps_edge_after_the_rate_is_set(monkeypatch):
    source = fake_usrp(monkeypatch)
    opened("--usrp --time-source gpsdo")
    assert source.arguments("set_time_next_pps")[0].get_full_secs() == 1_800_000_001
    assert source.order("set_samp_rate", "set_time_next_pps")[0] == "set_samp_rate"
    assert source.calls[-1][0] == "get_time_last_pps"


def test_every_soapy_option_reaches_the_radio(monkeypatch):
    source = fake_soapy(monkeypatch)
    radio, _ = opened(f"--soapy driver=lime --antenna lnaw --time-source external {EVERY_OPTION}")
    device, _, channels, _, _, tune_args, _ = source.arguments("__init__")
    assert (device, channels, tune_args) == ("driver=lime", 2, ["OFFSET=14000000.0"])
    assert radio.outputs == 2
    assert source.arguments("set_gain_mode") == (1, False)
    assert source.arguments("set_gain") == (1, 31)
    assert source.arguments("set_antenna") == (1, "LNAW")
    assert source.arguments("set_frequency") == (1, 3e9)
    assert source.arguments("set_time_source") == ("external",)


def test_the_chirp_lands_at_its_offset(monkeypatch):
    source = fake_usrp(monkeypatch, get_center_freq=2.995e9)
    opened("--usrp", RADAR.replace(offset=5e6))
    assert source.arguments("set_center_freq")[0].target_freq == 2.995e9


def test_the_delivered_rate_replaces_the_profiles(monkeypatch, capsys):
    fake_usrp(monkeypatch, get_samp_rate=24.576e6)
    _, radar = opened("--usrp")
    assert radar.stride == pytest.approx(4915.2)
    assert "24576000" in capsys.readouterr().err


def no_device(*_):
    raise RuntimeError("LookupError: KeyError: No devices found for ----->\nEmpty Device Address")


@pytest.mark.parametrize(
    ("options", "answers", "profile", "cause"),
    [
        ("", {"get_samp_rate": 8e6}, {}, "radio at 8000000 S/s, bandwidth"),
        ("", {"get_samp_rate": 24e6}, {"reference": np.ones(500, complex)}, "reference"),
        ("", {"get_center_freq": 2.2e9}, {}, "tuned to 2.2e"),
        ("", {"get_samp_rate": no_device}, {}, "No devices found for -----> Empty"),
        ("", {}, {"carrier": None}, "--frequency"),
        ("", {}, {"window": 1024}, "range gates"),
        ("--antenna RX3", {}, {}, "offers TX/RX, RX2"),
        ("--time-source external", {"get_time_last_pps": uhd.time_spec(0.0)}, {}, "no PPS"),
        (
            "--clock-source external",
            {"get_mboard_sensor": uhd.sensor_value_t("ref", False, "locked", "unlocked")},
            {},
            "did not lock",
        ),
    ],
)
def test_a_radio_that_cannot_comply_is_refused(monkeypatch, options, answers, profile, cause):
    fake_usrp(monkeypatch, **answers)
    monkeypatch.setattr(usrp, "LOCK_TIMEOUT_S", 0.01)
    with pytest.raises(InputError, match=cause):
        opened(f"--usrp {options}", RADAR.replace(**profile))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("--simulate --gain 3", "--gain needs --usrp"),
        ("--simulate storm", "choose from tour"),
        ("--iq-stream nonsense://x", "cannot connect"),
    ],
)
def test_options_that_make_no_sense_are_refused(command, cause):
    with pytest.raises(InputError, match=cause):
        opened(command)
