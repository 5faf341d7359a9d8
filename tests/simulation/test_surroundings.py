"""Clutter, targets, interference and the receiver's marks."""

import numpy as np
import pytest
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.simulation import interference
from gnuradio.jamrec.simulation.canvas import Canvas, Path
from gnuradio.jamrec.simulation.clutter import draw_clutter
from gnuradio.jamrec.simulation.receiver import Receiver
from gnuradio.jamrec.simulation.scene import Leakage, Scene
from gnuradio.jamrec.simulation.style import Style
from gnuradio.jamrec.simulation.targets import Echo, draw_targets

RADAR = Radar(sample_rate=1.0, bandwidth=0.5, pulse_width=200, pri=2000, pulses=64)


def blank_canvas(seed, radar=RADAR):
    rng = np.random.default_rng(seed)
    canvas = Canvas(rng, radar, Style())
    canvas.iq[:] = 0
    return rng, canvas


@pytest.mark.parametrize("kind", ["ground", "sea", "rain", "airborne", "imaging"])
def test_clutter_has_its_power_and_the_doppler_spectrum_that_it_reports(kind):
    for seed in range(4):
        rng, canvas = blank_canvas(seed)
        clutter = draw_clutter(rng, canvas, kind, 100.0)
        clutter.add(canvas)
        rows = canvas.iq.reshape(64, -1)
        assert 10 * np.log10(np.mean(abs(rows) ** 2)) == pytest.approx(20, abs=1.5)
        if kind in ("ground", "sea", "rain"):
            correlation = np.vdot(rows[:-1], rows[1:]) / np.vdot(rows[1:], rows[1:])
            reported = clutter.powers @ np.exp(2j * np.pi * clutter.dopplers) / 100
            assert correlation == pytest.approx(reported, abs=0.15)


def test_an_imaged_scene_leaves_no_doppler_bin_to_the_noise():
    rng, canvas = blank_canvas(1, RADAR.replace(window=500))
    clutter = draw_clutter(rng, canvas, "imaging", 1000.0)
    clutter.add(canvas)
    by_doppler = np.mean(abs(np.fft.fft(canvas.iq.reshape(64, -1), axis=0)) ** 2, axis=1) / 64
    assert clutter.fills_doppler(64)
    assert by_doppler.min() > 3


@pytest.mark.parametrize("pulses", [1, 2, 16])
def test_no_clean_scene_has_four_comparable_targets_in_one_doppler_bin(pulses):
    rng, canvas = blank_canvas(0, RADAR.replace(pulses=pulses))
    for _ in range(200):
        echoes = draw_targets(rng, canvas, 10)
        bins = np.array([round(echo.path.doppler * pulses) % pulses for echo in echoes])
        levels = 10 * np.log10([echo.power for echo in echoes])
        above = levels - levels[:, None]
        assert ((bins == bins[:, None]) & (above >= 0) & (above <= 6)).sum(axis=1).max() <= 3


def test_a_receiver_passes_three_quarters_of_its_rate():
    rng, canvas = blank_canvas(0)
    filters = [Receiver.draw(rng, canvas).taps for _ in range(100)]
    responses = np.array([abs(np.fft.fft(taps, 1024)) for taps in filters if taps is not None])
    assert responses[:, abs(np.fft.fftfreq(1024)) < 0.35].min() > 0.5
    assert responses[:, 512].min() < 0.01


def test_dc_spurs_and_the_image_land_where_they_should():
    rng, canvas = blank_canvas(0)
    canvas.add_tone(0.1, 10)
    Receiver(image=0.02, dc=3, spurs=((-0.25, 2),)).analogue(rng, canvas)
    spectrum = abs(np.fft.fft(canvas.iq)) / len(canvas.iq)
    lines = {
        round(np.fft.fftfreq(len(spectrum))[i], 6): spectrum[i]
        for i in np.flatnonzero(spectrum > 0.01)
    }
    assert lines == pytest.approx({0.1: 10, -0.1: 0.2, 0.0: 3, -0.25: 2}, rel=1e-3)


def test_eight_bits_clip_and_round():
    iq = np.linspace(-20, 20, 4000).astype(np.complex64)
    Receiver(bits=8, gain=2).convert(iq, full_scale=10)
    assert len(np.unique(iq.real)) == 255
    assert iq.real.max() == pytest.approx(20)


def test_blanking_zeroes_the_transmit_time_and_keeps_jammers_out_of_it():
    scene = Scene(np.random.default_rng(0), RADAR, Style())
    scene.leakage = Leakage(300.0, 1e6, "blanks")
    rows = scene.received().reshape(64, -1)
    assert not rows[:, 300:500].any()
    assert rows[:, 525:].all()
    assert scene.open == (500, 2300)


@pytest.mark.parametrize("name", [*interference.TRAINED, *interference.HELD_OUT])
def test_interference_fills_the_cpi_at_about_unit_power_while_on(name):
    for seed in range(3):
        rng, canvas = blank_canvas(seed, RADAR.replace(pulses=4))
        iq = (interference.TRAINED | interference.HELD_OUT)[name](rng, canvas)
        power = abs(iq) ** 2
        assert (iq.dtype, iq.shape) == (np.complex64, canvas.iq.shape)
        assert 0.02 < power[power > 0.05 * power.max()].mean() < 5


@pytest.mark.parametrize(("loose_parts", "rank"), [(0, 1), (6, 6)])
def test_loose_scatterers_fluctuate_apart(loose_parts, rank):
    rng, canvas = blank_canvas(0)
    Echo(Path(300), 1.0, 20, "pulse", loose_parts).add(rng, canvas)
    assert np.linalg.matrix_rank(canvas.iq.reshape(64, -1), 1e-3) == rank


@pytest.mark.parametrize(("truncates", "codes"), [(False, {0}), (True, {-1, 0})])
def test_a_truncating_converter_toggles_on_noise_under_one_step(truncates, codes):
    iq = np.array([0.2 - 0.3j, -0.1 + 0.4j], np.complex64)
    Receiver(bits=8, truncates=truncates).convert(iq, full_scale=127)
    assert set(iq.view(np.float32).tolist()) == codes
