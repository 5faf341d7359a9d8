"""Continuous scenes against their kinematics."""

import numpy as np
import pytest
from gnuradio.jamrec.radar import LIGHT_MPS, Radar
from gnuradio.jamrec.simulation.scenarios import SCENARIOS, scenario
from gnuradio.jamrec.simulation.stream import PullOff, SceneStream, Target
from gnuradio.jamrec.simulation.waveform import transmitted

RADAR = Radar(sample_rate=1e7, bandwidth=5e6, pulse_width=2e-5, pri=2e-4, pulses=32, carrier=3e9)


def strongest(cpi):
    """Delay in samples and Doppler in cycles per pulse."""
    matched = np.fft.fft(transmitted(RADAR).samples(), 2000).conj()
    rows = np.fft.ifft(np.fft.fft(cpi.iq.reshape(32, -1)) * matched)
    row, delay = np.unravel_index(abs(np.fft.fft(rows, 512, axis=0)).argmax(), (512, 2000))
    return delay, np.fft.fftfreq(512)[row]


@pytest.mark.parametrize(
    ("label", "metres", "mps"), [("RGPO", 1, 0), ("VGPO", 0, 1), ("RVGPO", 1, 1)]
)
def test_a_pull_off_parts_at_its_rate_on_its_axes(label, metres, mps):
    pull = PullOff(label, first_cpi=10, cpis=500, rate_mps=300, acceleration_mps2=40, jsr_db=15)
    stream = SceneStream(RADAR, 0, [Target(9000, 50, 0)], [pull])
    assert stream.cpi(9).label == "none"
    assert not stream.cpi(11).parted
    cpi, pulled_s = stream.cpi(110), 100.5 * 32 * 2e-4
    range_m = 9000 - 50 * 110.5 * 32 * 2e-4 + metres * 300 * pulled_s
    doppler = 2 * (50 + mps * 40 * pulled_s) * 3e9 / LIGHT_MPS * 2e-4
    false = cpi.returns[1]
    assert (cpi.label, cpi.parted, false.false) == (label, True, True)
    assert (false.delay, false.doppler) == pytest.approx((2 * range_m / LIGHT_MPS * 1e7, doppler))
    assert strongest(cpi)[0] == pytest.approx(false.delay, abs=1)
    assert strongest(cpi)[1] == pytest.approx(false.doppler, abs=0.004)


def test_a_target_is_still_there_days_later():
    cpi = SceneStream(RADAR, 0, [Target(9000, 50, 0)]).cpi(50_000_000)
    assert strongest(cpi) == pytest.approx((cpi.returns[0].delay, cpi.returns[0].doppler), rel=0.02)


def test_cpis_of_a_fractional_pri_leave_no_sample_out():
    stream = scenario("clean", RADAR.replace(pri=2.00037e-4), 0)
    cpis = [stream.cpi(index) for index in range(9)]
    assert np.diff([c.sample_start for c in cpis]).tolist() == [len(c.iq) for c in cpis[:-1]]


def test_the_tour_shows_nine_types_and_starts_again():
    stream = scenario("tour", RADAR.replace(pulses=2), 0, spell_cpis=2)
    labels = [stream.cpi(index).label for index in range(54)]
    assert labels[:4] == ["none", "SN", "SN", "none"]
    assert len(set(labels)) == 10
    assert labels[:27] == labels[27:]


def test_crossing_targets_meet():
    first, second = scenario("crossing", RADAR, 1).cpi(30).returns
    assert first.delay == pytest.approx(second.delay, abs=0.1)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_busy_cpi_is_the_same_in_any_order(name):
    stream = scenario(name, RADAR, 2, busy=True)
    later = stream.cpi(25).iq
    stream.cpi(3)
    assert np.array_equal(stream.cpi(25).iq, later)
