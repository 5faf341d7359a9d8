import math

import numpy as np
import pytest
from gnuradio.jamrec import views
from gnuradio.jamrec.inspection.leakage import CONFIRMING_CPIS, LeakageLock
from inspection.trains import RADAR, echo, noise

CPIS = 12


def origins(radar, samples):
    items = views.FrontEnd(radar).process((samples + noise(len(samples))).astype(np.complex64))
    lock, starts = LeakageLock(radar), np.rint(np.arange(len(items)) * radar.pulses * radar.stride)
    found = map(lock.origin, views.layout("cpi").field(items, "returns"), starts)
    return np.array(list(found)), starts


@pytest.mark.parametrize(("pri", "drift"), [(100e-6, 0), (100.037e-6, 8e-6), (100e-6, -15e-6)])
def test_leakage_is_followed_through_drift_and_a_stronger_mover(pri, drift):
    radar = RADAR.replace(pri=pri)
    count = CPIS * radar.cpi_samples
    samples = echo(radar, count, 35, 1.6, drift=drift) + echo(radar, count, 40, 400, 0.2)
    found, starts = origins(radar, samples + echo(radar, count, 5, 700))
    sent = (1.6 + radar.stride * (np.arange(len(starts)) + 0.5) * radar.pulses) * (1 + drift)
    errors = [math.remainder(error, radar.stride) for error in found - (sent - starts)]
    assert np.isnan(found[: CONFIRMING_CPIS - 1]).all()
    assert np.abs(errors[CONFIRMING_CPIS - 1 :]).max() < 0.4


def test_the_lock_coasts_while_jamming_hides_the_leakage():
    count = CPIS * RADAR.cpi_samples
    samples = echo(RADAR, count, 30, 250)
    samples[count // 2 :] += 10**4 * noise(count // 2, seed=1)
    found, _ = origins(RADAR, samples)
    assert found[CONFIRMING_CPIS:] == pytest.approx(250, abs=0.5)


@pytest.mark.parametrize(
    "echoes",
    [[(12, 300, 0)], [(40, 300, 0.02)], [(40, 300, 0), (37, 600, 0)]],
    ids=["ordinary and stationary", "strong and slow", "one of several"],
)
def test_a_target_is_not_leakage(echoes):
    samples = sum(echo(RADAR, 6 * RADAR.cpi_samples, *each) for each in echoes)
    assert np.isnan(origins(RADAR, samples)[0]).all()


def test_nothing_within_a_range_gate_is_leakage():
    gated = RADAR.replace(window=600)
    assert np.isnan(origins(gated, echo(gated, 6 * gated.cpi_samples, 40, 100))[0]).all()
