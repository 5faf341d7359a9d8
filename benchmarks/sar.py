"""SAR speed: screening chips from files, and focusing against plain SciPy. Needs no data."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy_focus
from gnuradio.jamrec import Radar
from gnuradio.jamrec.sar.chips.draws import complex_noise
from gnuradio.jamrec.sar.chips.synthetic import draw_scene
from gnuradio.jamrec.sar.echoes.focus import Focuser
from gnuradio.jamrec.sar.echoes.geometry import Geometry
from gnuradio.jamrec.sar.screener import Screener
from gnuradio.jamrec.sar.screening import screen_chip_files
from PIL import Image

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


def median_seconds(job: Callable[[], object], runs: int) -> float:
    def seconds() -> float:
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    job()
    return float(np.median([seconds() for _ in range(runs)]))


def screening(runs: int, model: str | None) -> None:
    rng, screener = np.random.default_rng(0), Screener(model)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.jpg") for number in range(200)]
        for file in files:
            chip = draw_scene(rng).true_chip()
            chip = np.pad(chip, (CHIP_SIDE - len(chip)) // 2, mode="reflect")
            Image.fromarray((255 * chip).astype(np.uint8)).save(file)
        files *= 20
        seconds = median_seconds(lambda: list(screen_chip_files(screener, files)), runs)
    print(f"screening {CHIP_SIDE} × {CHIP_SIDE} JPEG files: {len(files) / seconds:.0f} chips/s")


def focusing(runs: int) -> None:
    geometry = Geometry(velocity_mps=7062, near_range_m=988.7e3, doppler_centroid_hz=-6900)
    echoes = complex_noise(np.random.default_rng(0), (1536, 2048))
    focuser = Focuser(RADARSAT, geometry, len(echoes))
    ours = median_seconds(lambda: focuser.focus(echoes), runs)
    plain = median_seconds(lambda: scipy_focus.focus(echoes, RADARSAT, geometry), runs)
    print(
        f"focusing 1536 × 2048, one thread each: {1e3 * ours:.0f} ms; "
        f"SciPy {1e3 * plain:.0f} ms; {plain / ours:.1f} times as fast"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--model", help="default: the shipped model")
    arguments = parser.parse_args()
    screening(arguments.runs, arguments.model)
    focusing(arguments.runs)
