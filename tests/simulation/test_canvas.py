"""Pulse trains against the chirp's formula, evaluated pulse by pulse."""

import numpy as np
import pytest
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.simulation.canvas import Canvas, Path
from gnuradio.jamrec.simulation.style import Style

RADAR = Radar(sample_rate=1.0, bandwidth=0.6, pulse_width=200, pri=500, pulses=12, offset=0.1)


def rendered(radar, style, path, index=0):
    canvas = Canvas(np.random.default_rng(0), radar, style, index)
    canvas.iq[:] = 0
    canvas.add(canvas.pulse, path, 1)
    return canvas.iq


def formula(radar, path, count, first_pulse):
    """The samples, and which of them are clear of a pulse's edges."""
    iq, clear = np.zeros(count, complex), np.ones(count, bool)
    for pulse in range(first_pulse, radar.pulses + 1):
        t = np.arange(count) - pulse * (radar.stride + path.walk) - path.delay
        cycles = (
            0.1 * (t - 100) + 0.6 / 400 * (t - 100) ** 2 + path.doppler * (pulse + t / radar.pri)
        )
        iq += np.exp(2j * np.pi * cycles) * (t >= 0) * (t < 200)
        clear &= (abs(t) > 12) & (abs(t - 200) > 12)
    return iq, clear


@pytest.mark.parametrize(("delays", "tolerance"), [("analytic", 1e-3), ("band-limited", 0.04)])
@pytest.mark.parametrize(("pri", "walk"), [(500, 0), (500.37, 0), (500, -0.004)])
@pytest.mark.parametrize("steady_state", [True, False])
def test_every_pulse_arrives_at_its_exact_time(delays, tolerance, pri, walk, steady_state):
    radar, path = RADAR.replace(pri=pri), Path(410.3, 0.21, walk)
    iq = rendered(radar, Style(delays=delays, steady_state=steady_state), path)
    expected, clear = formula(radar, path, len(iq), -1 if steady_state else 0)
    assert abs(iq - expected)[clear].max() < tolerance


def test_a_gated_window_cuts_an_echo_and_nothing_overruns():
    rows = rendered(RADAR.replace(window=300), Style(), Path(250.0)).reshape(12, 300)
    assert not rows[:, :250].any()
    assert abs(rows[:, 250:]) == pytest.approx(1, abs=1e-5)


def test_a_free_running_mixer_turns_the_phase_from_pulse_to_pulse():
    radar = RADAR.replace(offset=0.1003)
    rows = rendered(radar, Style(free_running_mixer=True), Path(0.0)).reshape(12, 500)
    assert rows[1:, 50] / rows[:-1, 50] == pytest.approx(
        np.exp(2j * np.pi * 0.1003 * 500), abs=1e-4
    )


def test_consecutive_cpis_join_into_one_longer_train():
    radar, path = RADAR.replace(pri=500.37), Path(410.3, 0.21)
    pieces = np.concatenate([rendered(radar, Style(), path, index) for index in range(3)])
    expected, clear = formula(radar.replace(pulses=36), path, round(36 * 500.37), -1)
    assert abs(pieces - expected)[clear].max() < 1e-3
