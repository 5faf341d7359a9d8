"""Pulse trains from their equation, with unit noise."""

import numpy as np
from gnuradio.jamrec import Radar

RADAR = Radar(sample_rate=10e6, bandwidth=4e6, pulse_width=20e-6, pri=100e-6, pulses=32)


def echo(radar, count, snr_db, delay=0.0, doppler=0.0, drift=0.0, code=None):
    """`doppler` is in cycles per pulse; `code` replaces the chirp by phase-coded chips."""
    pulse, since = np.divmod(np.arange(count) / (1 + drift) - delay, radar.stride)
    along = since / (radar.pulse_width * radar.rate)
    time = (along - 0.5) * radar.pulse_width
    slope = radar.bandwidth / radar.pulse_width * (1 if radar.sweep == "up" else -1)
    shape = np.exp(2j * np.pi * (radar.offset + slope * time / 2) * time)
    if code is not None:
        shape = np.take(code, (along * len(code)).astype(int), mode="clip")
    return 10 ** (snr_db / 20) * (along < 1) * shape * np.exp(2j * np.pi * doppler * pulse)


def noise(count, seed=0):
    return np.random.default_rng(seed).standard_normal(2 * count).view(complex) / np.sqrt(2)


def saved(folder, samples):
    samples.astype(np.complex64).tofile(folder / "a.cf32")
    return folder / "a.cf32"
