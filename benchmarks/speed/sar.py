"""SAR speed: screening chips from files, and focusing against plain SciPy. Needs no data."""

from collections.abc import Iterator

import numpy as np
from gnuradio.jamrec import Radar
from gnuradio.jamrec.sar.chips.draws import complex_noise
from gnuradio.jamrec.sar.chips.synthetic import draw_scene
from gnuradio.jamrec.sar.echoes.focus import Focuser
from gnuradio.jamrec.sar.echoes.geometry import Geometry
from gnuradio.jamrec.sar.screener import Screener
from gnuradio.jamrec.sar.screening import screen_chip_files
from PIL import Image

from . import scipy_focus
from .bench import Bench, Figure, seconds

CHIP_SIDE = 128
RADARSAT = Radar(
    sample_rate=32.317e6,
    bandwidth=30.116e6,
    pulse_width=41.75e-6,
    pri=795.558e-6,
    pulses=64,
    sweep="down",
    carrier=5.3e9,
    window=2048,
)


def screening(bench: Bench) -> Iterator[Figure]:
    rng, screener = np.random.default_rng(0), Screener()
    files = [bench.folder / f"chip-{number}.jpg" for number in range(200)]
    for file in files:
        chip = draw_scene(rng).true_chip()
        chip = np.pad(chip, (CHIP_SIDE - len(chip)) // 2, mode="reflect")
        Image.fromarray((255 * chip).astype(np.uint8)).save(file)
    files *= bench.scaled(20)
    (spent_s,) = bench.medians(lambda: seconds(lambda: list(screen_chip_files(screener, files))))
    name = f"Screening {CHIP_SIDE} × {CHIP_SIDE} JPEG files"
    yield Figure(name, len(files) / spent_s, "chips/s", least=2750)


def focusing(bench: Bench) -> Iterator[Figure]:
    geometry = Geometry(velocity_mps=7062, near_range_m=988.7e3, doppler_centroid_hz=-6900)
    echoes = complex_noise(np.random.default_rng(0), (1536, 2048))
    focuser = Focuser(RADARSAT, geometry, len(echoes))
    ours_s, plain_s = bench.medians(
        lambda: seconds(lambda: focuser.focus(echoes)),
        lambda: seconds(lambda: scipy_focus.focus(echoes, RADARSAT, geometry)),
    )
    yield Figure("Focusing 1536 × 2048 samples, one thread", 1e3 * ours_s, "ms")
    yield Figure("The same steps in SciPy, one thread", 1e3 * plain_s, "ms")
    yield Figure("Focusing against SciPy", plain_s / ours_s, "×", least=3)


def measure(bench: Bench) -> Iterator[Figure]:
    yield from screening(bench)
    yield from focusing(bench)
