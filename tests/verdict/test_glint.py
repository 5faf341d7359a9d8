"""Extended targets whose scatterers beat slowly, and so wander as a pull-off would."""

import numpy as np
import pytest
from gnuradio.jamrec import Radar, Recognizer
from gnuradio.jamrec.radar import LIGHT_MPS

RADAR = Radar(
    sample_rate=5e6, bandwidth=4e6, pulse_width=16e-6, pri=4e-4, pulses=16, carrier=3e9, window=384
)
CPIS = 250


def extended_target(seed, scatterers=7, cells=4, beat_cpis=120):
    rng = np.random.default_rng(seed)
    t = (np.arange(80) - 40) / RADAR.rate
    pulse = np.fft.fft(
        np.exp(1j * np.pi * RADAR.bandwidth / RADAR.pulse_width * t**2), RADAR.window
    )
    frequency = np.fft.fftfreq(RADAR.window, 1 / RADAR.rate)
    pulses = np.arange(CPIS * RADAR.pulses)[:, None]
    cycles = rng.normal(0, 1, scatterers) * pulses / RADAR.pulses / beat_cpis
    behind_s = rng.uniform(0, cells, (scatterers, 1)) / RADAR.bandwidth
    body = np.exp(2j * np.pi * (cycles + rng.random(scatterers))) @ np.exp(
        -2j * np.pi * behind_s * frequency
    )
    range_m = 4000 + rng.uniform(-200, 200) * RADAR.pri * pulses
    flight = np.exp(-4j * np.pi * range_m * (frequency + RADAR.carrier) / LIGHT_MPS)
    echoes = np.fft.ifft(pulse * body * flight)
    return echoes + rng.standard_normal((len(echoes), 2 * RADAR.window)).view(complex)


@pytest.mark.parametrize("seed", [7, 10, 13, 18, 72])
def test_they_are_no_pull_off(seed):
    found = Recognizer(RADAR, plan="estimate").process(extended_target(seed))
    assert not any(record["pull_off"] for record in found)
