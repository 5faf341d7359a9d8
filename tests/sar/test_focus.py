import argparse
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gnuradio.jamrec import InputError
from gnuradio.jamrec.cli.sar.options import add_echo_arguments, open_echoes
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.sar.echoes.focus import Focuser
from gnuradio.jamrec.sar.echoes.strip import Strip
from gnuradio.jamrec.sar.quality import impulse_widths
from sar.stripmap import GEOMETRY, PROFILE, PULSES, RADAR, echoes_of, peak_of

POINTS = [(150, 70), (256, 128), (380, 190)]


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize(
    "changes", [{}, {"sweep": "down"}, {"offset": 4e6}], ids=["up", "down", "offset"]
)
def test_a_point_focuses_where_it_is_and_as_sharply_as_theory_allows(point, changes):
    radar = RADAR.replace(**changes)
    image = Focuser(radar, GEOMETRY, PULSES).focus(echoes_of([point], radar))
    assert peak_of(image) == point
    # 0.886 over the band's share, widened by the Kaiser taper.
    assert impulse_widths(image) == pytest.approx((1.11 * 1.1, 1.06 * 1.18), rel=0.06)


def test_the_kernel_agrees_with_scipy():
    oracle = runpy.run_path(Path(__file__).parents[2] / "benchmarks/speed/scipy_focus.py")
    echoes = echoes_of(POINTS)
    image = Focuser(RADAR, GEOMETRY, PULSES).focus(echoes)
    expected = oracle["focus"](echoes, RADAR, GEOMETRY)
    assert np.linalg.norm(image - expected) < 0.02 * np.linalg.norm(expected)


@pytest.mark.parametrize("centroid_hz", [-410, 0, 35, 280])
def test_the_centroid_is_found_with_its_ambiguity(centroid_hz):
    echoes = echoes_of(POINTS, geometry=replace(GEOMETRY, doppler_centroid_hz=centroid_hz), noise=1)
    focuser = Focuser(RADAR, replace(GEOMETRY, doppler_centroid_hz=None), PULSES)
    focuser.focus(echoes)
    assert focuser.grid.geometry.doppler_centroid_hz == pytest.approx(centroid_hz, abs=6)


def test_autofocus_mends_a_wrong_velocity():
    focuser = Focuser(RADAR, replace(GEOMETRY, velocity_mps=151.1), PULSES)
    focuser.autofocus(echoes_of(POINTS, noise=1))
    assert focuser.grid.geometry.velocity_mps == pytest.approx(150, abs=0.15)


def test_autofocus_leaves_the_velocity_alone_on_bare_noise():
    focuser = Focuser(RADAR, GEOMETRY, PULSES)
    focuser.autofocus(echoes_of([], noise=1))
    assert focuser.grid.geometry == GEOMETRY


def test_a_target_just_before_the_frame_leaves_no_ghost_at_its_end():
    focuser = Focuser(RADAR, GEOMETRY, PULSES)
    whole = np.abs(focuser.focus(echoes_of([(256, 128)]))).max()
    assert np.abs(focuser.focus(echoes_of([(-20, 128)]))[256:]).max() < 0.002 * whole


def test_samples_that_are_not_finite_count_as_zero():
    echoes = echoes_of(POINTS[:1])
    echoes[3, 3], echoes[140, 60] = np.nan, np.inf
    image = Focuser(RADAR, replace(GEOMETRY, doppler_centroid_hz=None), PULSES).focus(echoes)
    assert np.isfinite(image).all()
    assert peak_of(image) == POINTS[0]


def test_a_long_pass_has_no_seams(tmp_path):
    pulses = 4500
    echoes = echoes_of([(row, 128) for row in (1900, 1960, 3790)], pulses=pulses)
    echoes.tofile(tmp_path / "pass.cf32")
    with open_recording(tmp_path / "pass.cf32", RADAR) as recording:
        parts = list(Strip(recording, GEOMETRY, autofocus=False).image_rows())
    whole = Focuser(RADAR, GEOMETRY, pulses).focus(echoes)
    assert len(parts) == 3
    assert np.abs(np.vstack(parts) - whole).max() < 0.01 * np.abs(whole).max()


@pytest.mark.parametrize(
    ("radar", "geometry", "cause"),
    [
        (RADAR.replace(carrier=None), GEOMETRY, "carrier"),
        (RADAR, replace(GEOMETRY, velocity_mps=0.15), "metres a second"),
        (RADAR, replace(GEOMETRY, near_range_m=10), "in metres"),
    ],
)
def test_impossible_geometry_is_refused_by_name(radar, geometry, cause):
    with pytest.raises(InputError, match=cause):
        Focuser(radar, geometry, PULSES)


@pytest.mark.parametrize("lead", [0, 90])
def test_the_commands_plant_and_focus_a_target(lead, tmp_path, monkeypatch, jamrec_sar):
    monkeypatch.chdir(tmp_path)
    Path("radar.toml").write_text(f"{PROFILE}\nfirst_pulse = {lead}")
    np.save("raw.npy", np.pad(echoes_of([(150, 70)], noise=1).ravel(), (lead, 0)))
    np.save("dot.npy", np.pad([[1.0]], 4))
    pass_ = ["--radar", "radar.toml", "--velocity", 150, "--near-range", 10e3]
    pass_ += ["--doppler-centroid", 280]
    aim = ["--template", "dot.npy", "--at", 300, 150, "--jammer", 290, 140, "--peak-db", 50]
    assert jamrec_sar("simulate", "echoes", "raw.npy", *pass_, *aim, "-o", "jammed.npy")[0] == 0
    focus = ["focus", "jammed.npy", *pass_, "-o", "image.npy", "--picture", "image.png"]
    assert jamrec_sar(*focus)[0] == 0
    assert peak_of(np.load("image.npy")) == (300, 150)
    assert Path("image.png").read_bytes().startswith(b"\x89PNG")
    status, _, err = jamrec_sar(*focus)
    assert (status, "exists" in err) == (2, True)


def test_a_start_within_a_pulse_keeps_the_ranges(tmp_path):
    profile, stream = tmp_path / "radar.toml", tmp_path / "raw.cf32"
    profile.write_text(
        "sample_rate = 1e6\nbandwidth = 5e5\npulse_width = 2e-5\npri = 1e-4\npulses = 8\n"
        "carrier = 1e9\n"
    )
    np.arange(10_000, dtype=np.complex64).tofile(stream)
    parser = argparse.ArgumentParser()
    add_echo_arguments(parser)
    line = f"{stream} --radar {profile} --velocity 7000 --near-range 1e4 --start 0.00123"
    recording, geometry = open_echoes(parser.parse_args(line.split()))
    with recording:
        assert Strip(recording, geometry, autofocus=False).read(0, 1)[0, 0] == 1300
