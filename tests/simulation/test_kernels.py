"""The C++ inner loops against NumPy and SciPy in float64."""

import numpy as np
import pytest
from gnuradio.jamrec import _sim
from scipy import stats


def test_gaussian_noise_is_white_circular_and_rayleigh():
    noise = _sim.gaussian(400_000, 2**40 + 7).astype(complex)
    power = abs(noise) ** 2
    assert stats.kstest(power, "expon").pvalue > 1e-3
    assert stats.kstest(np.angle(noise), "uniform", (-np.pi, 2 * np.pi)).pvalue > 1e-3
    for series in (noise, power - 1, noise**2 / np.sqrt(2)):
        assert (abs(np.fft.fft(series)) ** 2).max() / len(noise) < 22


def test_noise_from_neighbouring_seeds_is_unrelated():
    one, other = (np.fft.fft(_sim.gaussian(2**16, seed << 32)) for seed in (1, 2))
    assert abs(np.fft.ifft(one * other.conj())).max() / 2**16 < 0.02


def test_phasor_keeps_its_precision_over_days_of_cycles():
    cycles = np.random.default_rng(0).uniform(-1e12, 1e12, (3, 1000))
    assert abs(_sim.phasor(cycles) - np.exp(2j * np.pi * (cycles % 1))).max() < 1e-6


def test_frequency_modulation_integrates_its_input():
    modulation = np.random.default_rng(1).normal(size=5000).astype(np.float32)
    expected = np.exp(2j * np.pi * np.cumsum(0.1 + 0.7 * modulation.astype(float)))
    assert abs(_sim.frequency_modulate(modulation, 0.7, 0.1) - expected).max() < 1e-4


@pytest.mark.parametrize(("count", "taps"), [(10_000, 1), (10_000, 700), (5001, 64), (50, 257)])
def test_filter_is_a_centred_circular_convolution(count, taps):
    x, h = _sim.gaussian(count, 1), _sim.gaussian(taps, 2)
    expected = sum(tap * np.roll(x.astype(complex), i - taps // 2) for i, tap in enumerate(h))
    assert abs(_sim.filter(x, h) - expected).max() < 1e-4 * np.sqrt(taps)


def test_rows_are_cut_at_the_ends_of_the_cpi_and_of_their_windows():
    rows, starts = np.ones((3, 4), np.complex64), np.array([-2, 3, 7])
    open_ended, gated = np.zeros((2, 9), np.complex64)
    _sim.add_rows(open_ended, rows, 2.0, starts)
    _sim.add_outer(gated, np.array([[1], [2], [3]]), rows[:1], starts, window=3)
    assert open_ended.tolist() == [2, 2, 0, 2, 2, 2, 2, 2, 2]
    assert gated.tolist() == [1, 1, 0, 2, 2, 2, 0, 3, 3]


def test_mismatched_shapes_are_refused():
    with pytest.raises(ValueError, match="one start for each row"):
        _sim.add_rows(np.zeros(9, np.complex64), np.ones((3, 4)), 1.0, np.array([0]))
