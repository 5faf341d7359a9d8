"""Each type against what its equation predicts."""

import itertools

import numpy as np
import pytest
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.simulation import raj, repeaters, suppressors
from gnuradio.jamrec.simulation.canvas import Canvas, Path
from gnuradio.jamrec.simulation.noise import Band
from gnuradio.jamrec.simulation.radars import RAJ_RADAR, barker
from gnuradio.jamrec.simulation.style import Style
from gnuradio.jamrec.simulation.unusual_copies import cyclic_slices
from gnuradio.jamrec.simulation.unusual_slices import irregular_slices
from gnuradio.jamrec.simulation.waveform import chirp, interpolated, superpose
from scipy import signal

WIDTH, BAND = 1200, 0.5
PULSE = chirp(WIDTH, BAND)
SAMPLES = PULSE.samples()


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def sampled(parts, length=8000):
    return superpose(parts).at(np.arange(length, dtype=float))


def peaks(parts, share):
    """Delays at which the matched filter's output exceeds a share of its highest."""
    output = abs(signal.correlate(sampled(parts), SAMPLES))
    found, _ = signal.find_peaks(output, height=share * output.max(), distance=4)
    return found - (WIDTH - 1)


def half_power_width(iq):
    _, density = signal.welch(iq, nperseg=256, detrend=False, return_onesided=False)
    return np.mean(density > np.sort(density)[-8:].mean() / 2)


def test_chirp_sweeps_its_band_about_its_centre():
    samples = chirp(WIDTH, -0.4, centre=0.1).samples()
    frequency = np.angle(samples[1:] * samples[:-1].conj()) / (2 * np.pi)
    assert frequency == pytest.approx(np.linspace(0.3, -0.1, WIDTH - 1), abs=1e-3)


def test_dft_compresses_to_its_delays():
    delays = [250, 500, 750, 1000, 1250]
    assert peaks(repeaters.dft(PULSE, delays, [1, 0.7j, -0.8, 0.9, 1j]), 0.5).tolist() == delays


def test_isdr_gives_a_false_target_a_slice_late_and_two_beside_it():
    side = 1 / (2 * 60) / (BAND / WIDTH)  # the slicing rate over the chirp rate
    assert peaks(repeaters.isdr(PULSE, 60), 0.4) == pytest.approx([60 - side, 60, 60 + side], abs=1)


def test_isrr_listens_for_one_slice_and_repeats_it():
    slots = sampled(repeaters.isrr(PULSE, 100, repeats=3), WIDTH).reshape(3, 4, 100)
    taken = SAMPLES.reshape(3, 4, 100)[:, :1]
    assert not slots[:, 0].any()
    assert abs(slots[:, 1:] - taken).max() < 1e-5


def test_ci_fills_each_segment_with_its_beginning():
    slots = sampled(repeaters.ci(PULSE, segments=4, copies=3), WIDTH).reshape(4, 3, 100)
    assert abs(slots - SAMPLES.reshape(4, 3, 100)[:, :1]).max() < 1e-5


def test_a_stretched_repeater_drops_nothing():
    slots = sampled(repeaters.stretched(PULSE, 4, repeats=2, gap=1), 3 * WIDTH).reshape(4, 3, 300)
    assert abs(slots[:, :2] - SAMPLES.reshape(4, 1, 300)).max() < 1e-5
    assert not slots[:, 2].any()


@pytest.mark.parametrize("continuous", [False, True])
def test_smsp_sweeps_the_whole_band_in_each_part(continuous):
    rows = sampled(repeaters.smsp(WIDTH, BAND, 0.101, 4, continuous), WIDTH).reshape(4, 300)
    frequency = np.angle(rows[:, 1:] * rows[:, :-1].conj()) / (2 * np.pi)
    assert abs(frequency - 0.101 - BAND * (np.arange(0.5, 299) / 300 - 0.5)).max() < 1e-5
    jump = np.angle(rows[1, 0] * rows[0, -1].conj()) / (2 * np.pi)
    assert (abs(jump - (0.101 + BAND / 2)) < 0.01) == continuous


def test_comb_teeth_compress_early_by_their_shift_over_the_chirp_rate():
    teeth = np.array([0.15, 0.1, 0.05])
    assert peaks(repeaters.comb(PULSE, teeth), 0.5) == pytest.approx(-teeth * WIDTH / BAND, abs=1)


@pytest.mark.parametrize("modulation", [Band(0.02), Band(0.02, order=2), None])
def test_sn_has_a_constant_envelope_and_its_width(rng, modulation):
    width = 0.4 if modulation else 0.15
    noise = suppressors.sn(rng, 1_000_000, width, modulation, 0.0)
    assert abs(abs(noise) - 1).max() < 1e-5
    assert half_power_width(noise) == pytest.approx(width, rel=0.1)


def test_np_dechirps_to_its_noise(rng):
    rows = suppressors.np_(SAMPLES, Band(0.2).noise(rng, 200 * WIDTH))
    assert half_power_width((rows * SAMPLES.conj()).ravel()) == pytest.approx(0.2, rel=0.06)


def test_nc_is_gaussian_with_the_spectrum_of_the_pulse(rng):
    noise = suppressors.nc(rng, SAMPLES, 300_000)
    assert np.mean(abs(noise) ** 4) == pytest.approx(2, abs=0.05)
    assert half_power_width(noise) == pytest.approx(BAND, rel=0.05)


@pytest.mark.parametrize("label", TYPES)
@pytest.mark.parametrize("seed", range(3))
def test_jnr_is_the_mean_power_while_on(label, seed):
    rng = np.random.default_rng(seed)
    # A PRI so long that no repeat overlaps the next pulse's.
    canvas = Canvas(rng, RAJ_RADAR.replace(pri=40e-6, pulses=16), Style())
    noise_power = np.mean(abs(canvas.iq) ** 2)
    canvas.iq[:] = 0
    raj.raj_jammer(rng, canvas, label).add(rng, canvas, Path(123.4, 0.05), 10**-0.8)
    on = abs(canvas.iq[canvas.iq != 0]) ** 2
    assert 10 * np.log10(on.mean() / noise_power) == pytest.approx(-8, abs=0.2)


def test_pull_offs_move_only_their_own_axes(rng):
    canvas = Canvas(rng, RAJ_RADAR, Style())
    for label, moved in {"RGPO": (1, 0), "VGPO": (0, 1), "RVGPO": (1, 1)}.items():
        jammers = [raj.raj_jammer(rng, canvas, label) for _ in range(200)]
        metres = max(jammer.span[0] for jammer in jammers) / 250e6 * 3e8 / 2
        speed = max(abs(jammer.doppler_offset) for jammer in jammers) / 16e-6 * 0.1 / 2
        assert (metres, speed) == pytest.approx((2000 * moved[0], 1000 * moved[1]), rel=0.03)


def test_a_repeater_works_on_any_pulse():
    code = barker(20)
    repeated = sampled(repeaters.isdr(interpolated(code), 40), 120)
    assert abs(repeated[40:80] - code[:40]).max() < 1e-3


@pytest.mark.parametrize("label", ["ISDR", "ISRR", "CI"])
def test_irregular_slices_never_overlap_and_only_ci_leaves_no_time_to_listen(rng, label):
    canvas = Canvas(rng, RAJ_RADAR, Style())
    for _ in range(40):
        parts = irregular_slices(rng, canvas, label).parts
        gaps = np.array([after.start - part.stop for part, after in itertools.pairwise(parts)])
        shortest = min(part.stop - part.start for part in parts)
        assert gaps.min() > -1e-6
        if label == "ISDR":
            assert gaps.min() > shortest / 4
        else:
            assert gaps[0] == pytest.approx(0, abs=1e-6)
        if label == "ISRR":
            assert gaps.max() > shortest / 2


def test_a_cyclic_repeater_sends_its_first_slice_again_and_never_two_at_once(rng):
    canvas = Canvas(rng, RAJ_RADAR, Style())
    for _ in range(20):
        jammer = cyclic_slices(rng, canvas, canvas.stride)
        assert abs(jammer.waveform.samples()).max() < 2.01  # two may share a sample at a seam
        assert np.mean(abs(jammer.waveform.samples()) > 1.01) < 0.01
        firsts = [part.at(np.array([part.start + 5.0]))[0] for part in jammer.parts]
        assert np.isclose(firsts, firsts[0], atol=1e-3).sum() >= 2
