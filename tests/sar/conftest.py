import json

import numpy as np
import pytest
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.sar.chips.aperture import Aperture, image_through
from gnuradio.jamrec.sar.chips.draws import complex_noise
from gnuradio.jamrec.sar.screener import Screener


@pytest.fixture(scope="session")
def screener():
    return Screener()


@pytest.fixture(scope="session")
def make_scene():
    """Complex speckle with a small ship at each (row, column)."""

    def make(shape=(96, 96), ships=((48, 48),), seed=0):
        rng = np.random.default_rng(seed)
        scatterers = complex_noise(rng, shape)
        for row, column in ships:
            hull = scatterers[row - 4 : row + 4, column - 12 : column + 12]
            hull *= 4 * rng.lognormal(0, 0.9, hull.shape)
        return image_through(scatterers, (Aperture(0.7, 0.4), Aperture(0.7, 0.4)))

    return make


@pytest.fixture
def jamrec_sar(capfd):
    """Runs `jamrec sar ...`; gives its status, its output (parsed, with --json) and stderr."""

    def run(*words):
        status = main(["sar", *map(str, words)])
        out, err = capfd.readouterr()
        return status, list(map(json.loads, out.splitlines())) if "--json" in words else out, err

    return run
