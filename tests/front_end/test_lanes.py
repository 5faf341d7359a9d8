"""The vector code at each width that a processor may have."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from front_end.echoes import echo, make_radar, noise
from gnuradio.jamrec import views

PROGRAM = """
import pickle, sys
from gnuradio.jamrec import views
cases = pickle.load(sys.stdin.buffer)
items = [views.FrontEnd(radar, plan="estimate").process(iq) for radar, iq in cases]
pickle.dump(items, sys.stdout.buffer)
"""


@pytest.mark.parametrize("lanes", ["4", "8"])
def test_narrower_vectors_give_the_same_item(lanes):
    """Four lanes also leave the range FFTs to FFTW, which so checks ours."""
    cases = []
    for pulses, stride in [(1, 4000), (32, 2000), (37, 1203), (30, 1500.4), (523, 900)]:
        radar = make_radar(pulses=pulses, pri=stride * 1e-6)
        cases.append((radar, 3 * echo(radar, 310.3, 0.21) + echo(radar, 77) + noise(radar) + 2))
    narrow = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        input=pickle.dumps(cases),
        env=os.environ | {"JAMREC_LANES": lanes},
        capture_output=True,
        check=True,
    )
    for (radar, iq), items in zip(cases, pickle.loads(narrow.stdout), strict=True):
        widest = views.FrontEnd(radar, plan="estimate").process(iq)
        np.testing.assert_allclose(items, widest, rtol=5e-3, atol=5e-3)
