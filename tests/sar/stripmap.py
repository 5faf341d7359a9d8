"""A small squinted SAR, and point targets' echoes straight from the range equation."""

import numpy as np
from gnuradio.jamrec import Radar
from gnuradio.jamrec.radar import LIGHT_MPS
from gnuradio.jamrec.sar.echoes.geometry import Geometry, Grid

RADAR = Radar(
    sample_rate=60e6,
    bandwidth=50e6,
    pulse_width=1.5e-6,
    pri=1 / 120,
    pulses=64,
    carrier=5.3e9,
    window=256,
)
GEOMETRY = Geometry(velocity_mps=150, near_range_m=10e3, doppler_centroid_hz=280)
PULSES = 512
PROFILE = """
sample_rate = 60e6
bandwidth = 50e6
pulse_width = 1.5e-6
pri = 0.008333333333333333
pulses = 64
carrier = 5.3e9
window = 256
"""


def echoes_of(points, radar=RADAR, geometry=GEOMETRY, pulses=PULSES, noise=0.0):
    """`points` are (row, column) in the image."""
    grid, rng = Grid(radar, geometry), np.random.default_rng(0)
    echoes = noise * rng.standard_normal((pulses, grid.columns, 2)).view(complex)[..., 0]
    slope = (1 if radar.sweep == "up" else -1) * radar.bandwidth / radar.pulse_width
    for row, column in points:
        since = np.arange(pulses)[:, None] - row
        centre_m = grid.range_m(column)
        along_m = since * grid.row_m - centre_m * grid.squint_sine
        range_m = np.hypot(centre_m * grid.squint_cosine, along_m)
        delay_s = 2 * (range_m - geometry.near_range_m) / LIGHT_MPS
        time_s = np.arange(grid.columns) / radar.rate - delay_s - radar.pulse_width / 2
        lit = np.abs(since) < 0.4 * grid.aperture_pulses(column)
        phase = np.pi * time_s * (slope * time_s + 2 * radar.offset)
        phase -= 4 * np.pi * range_m / grid.wavelength_m
        echoes += lit * (np.abs(time_s) < radar.pulse_width / 2) * np.exp(1j * phase)
    return echoes.astype(np.complex64)


def peak_of(image):
    return tuple(int(each) for each in np.unravel_index(np.abs(image).argmax(), image.shape))
