"""What replay says of recordings and radars that it cannot judge well."""

import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio.jamrec.cli.main import main

PROFILE = "sample_rate = 2e6\nbandwidth = 1e6\npulse_width = 1e-4\npri = 5e-4\npulses = 32\n"
NOISE = np.random.default_rng(0).standard_normal(2 * 8 * 32_000, np.float32)


@pytest.fixture
def replay(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(name, parts, *options, profile=PROFILE):
        Path("radar.toml").write_text(profile)
        parts.tofile(name)
        assert main(["replay", name, "--radar", "radar.toml", *options]) == 0
        return capfd.readouterr()

    return run


def verdicts(printed):
    found = map(json.loads, printed.out.splitlines())
    return [(each["label"], each["flags"]) for each in found if each["type"] == "cpi"]


@pytest.mark.parametrize("rms", [0.2, 0.5, 0.8])
@pytest.mark.parametrize(("name", "zero", "dtype"), [("a.cu8", 127.5, "u1"), ("a.cs8", 0, "i1")])
def test_a_converter_at_low_gain_is_neither_jammed_nor_clipped(replay, rms, name, zero, dtype):
    found = verdicts(replay(name, np.rint(rms * NOISE + zero).astype(dtype), "--json"))
    assert len(found) == 8
    assert all(label == "none" and "coarse" in flags for label, flags in found)


def noise_fm(amplitude):
    return (amplitude * np.exp(0.3j * NOISE[::2].cumsum())).astype("c8").view("f4")


@pytest.mark.parametrize("blanked", [0, 200])
def test_a_converter_that_jamming_saturates_is_clipped(replay, blanked):
    parts = noise_fm(1e5).clip(-128, 127) * (np.arange(len(NOISE)) % 2000 >= blanked)
    found = verdicts(replay("a.cs8", parts.astype("i1"), "--json"))
    assert all(label == "SN" and "clipped" in flags for label, flags in found)


def test_narrow_noise_is_named_in_few_codes_too(replay):
    found = verdicts(replay("a.cs8", np.rint(noise_fm(2)).astype("i1"), "--json"))
    assert all(label == "SN" and "coarse" in flags for label, flags in found)


def test_a_withheld_label_is_no_all_clear(replay):
    assert "jamrec calibrate" in replay("a.cu8", np.rint(0.3 * NOISE + 127.5).astype("u1")).out


def test_a_floor_that_rises_is_no_all_clear(replay):
    printed = replay("a.cf32", NOISE * np.repeat(np.float32([1, 100]), len(NOISE) // 2))
    assert "jamrec calibrate" in printed.out and "no jamming found" not in printed.out


def test_nor_is_a_file_without_numbers(replay):
    assert "no signal" in replay("a.cf32", NOISE * np.nan).out


def test_a_format_that_contradicts_the_name_is_noted(replay):
    assert "its name says cf32" in replay("a.cf32", NOISE, "--format", "cs16").err
    assert "its name" not in replay("a.cfile", NOISE, "--format", "cf32_le").err


def test_a_radar_outside_the_model_is_told_the_remedy(replay):
    printed = replay("a.cf32", NOISE, profile=PROFILE.replace("1e-4", "2e-5"))
    assert "time-bandwidth" in printed.err and "jamrec train --radar" in printed.err
