"""Echoes computed from the chirp's equation in float64, with nothing shared with the product."""

import numpy as np
from gnuradio import jamrec
from gnuradio.jamrec import views

LAYOUT = views.layout()


def make_radar(**changes):
    profile = {"sample_rate": 1e6, "bandwidth": 5e5, "pulse_width": 4e-4, "pri": 2e-3, "pulses": 32}
    return jamrec.Radar(**(profile | changes))


def echo(radar, delay, doppler=0.0, gate=None):
    """`delay` in samples, `doppler` in cycles a pulse; `gate` keeps part of the pulse, 0 to 1."""
    pulse, sample = np.divmod(np.arange(radar.cpi_samples) - delay, radar.stride)
    t = sample / radar.sample_rate
    slope = radar.bandwidth / radar.pulse_width * (1 if radar.sweep == "up" else -1)
    cycles = slope / 2 * (t - radar.pulse_width / 2) ** 2 + radar.offset * t + doppler * pulse
    on = (t < radar.pulse_width) & (gate(t / radar.pulse_width) if gate else True)
    return on * np.exp(2j * np.pi * cycles)


def noise(radar, seed=0):
    return np.random.default_rng(seed).normal(0, 0.5**0.5, (radar.cpi_samples, 2)) @ [1, 1j]


def fields(radar, iq, format="cpi", **options):
    (item,) = views.FrontEnd(radar, format, plan="estimate", **options).process(iq)
    layout = views.layout(format)
    found = {name: layout.field(item, name) for name in layout.shapes}
    found["returns"] = found["returns"][found["returns"][:, 2] > 0]
    found["network"] = item[: layout.network_size]
    return found | dict(zip(views.LEVELS, found["levels"], strict=False))
