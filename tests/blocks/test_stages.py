"""The stand-alone C++ blocks, with default buffers, against SciPy in float64."""

import numpy as np
import pytest
from blocks.harness import chirp, echoes, noise, run_through, small_radar, tag
from gnuradio import blocks, jamrec
from scipy import fft, signal

RADAR = small_radar()
CPI = RADAR.cpi_samples


def taper(name, count):
    """SciPy's periodic window, sampled half a step later."""
    return signal.get_window({"none": "boxcar"}.get(name, name), 2 * count)[1::2]


def compressed(radar, samples, name="none"):
    pulse = radar.reference
    if pulse is None:
        pulse = chirp(radar, np.arange(64) / radar.rate)
        pulse *= np.exp(1j * np.pi * radar.offset * radar.pulse_width)
    full = signal.correlate(samples.astype(complex), pulse * taper(name, len(pulse)))
    return full[len(pulse) - 1 :]


def assert_close(actual, expected, tolerance=2e-5):
    assert actual.size == expected.size
    assert np.abs(actual - expected.ravel()).max() < tolerance * np.abs(expected).max()


@pytest.mark.parametrize(
    "changes, name, count",
    [
        ({}, "none", 20_001),
        ({}, "hann", 10),
        ({"sweep": "down", "offset": 4.1e6}, "hamming", 4480),
        ({"reference": noise(37, seed=1)}, "none", 5000),
    ],
)
def test_compression_is_a_linear_correlation_up_to_the_last_sample(changes, name, count):
    radar, samples = small_radar(**changes), noise(count)
    marker = [tag(count - 1, "mine", 1)]
    out, tags = run_through(samples, jamrec.pulse_compressor(radar, name), tags=marker)
    assert_close(out, compressed(radar, samples, name))
    assert tags == [(count - 1, "mine", 1)]


@pytest.mark.parametrize("window", [101, 3001])
def test_range_gates_are_compressed_each_alone(window):
    radar, gates = small_radar(10_000, window=window), noise(5 * window).reshape(5, window)
    out, _ = run_through(gates.ravel(), jamrec.pulse_compressor(radar))
    assert_close(out, np.array([compressed(radar, gate) for gate in gates]))


def test_the_framer_gives_whole_tagged_cpis():
    samples = noise(4 * CPI)
    marks = [tag(0, "rx_time", (3, 0.5)), tag(CPI + 7, "lost_samples", 11)]
    out, tags = run_through(samples, jamrec.framer(RADAR), tags=marks)
    np.testing.assert_array_equal(out, np.r_[samples[:CPI], samples[2 * CPI - 11 : 4 * CPI - 11]])
    assert (0, "cpi", {"seq": 0, "sample_start": 0, "time": (3, 0.5)}) in tags
    assert (CPI, "lost_samples", 11) in tags
    assert [value["seq"] for _, key, value in tags if key == "cpi"] == [0, 2, 3]


def test_the_framer_aligns_the_pulses_of_a_fractional_pri():
    radar = small_radar(250.37)

    def bump(within):
        return np.exp(-(((within - 120) / 9) ** 2) + 1.3j * within)

    samples = bump(np.arange(radar.cpi_samples) % radar.stride).astype(np.complex64)
    out, _ = run_through(samples, jamrec.framer(radar))
    assert_close(out, np.tile(bump(np.arange(250)), radar.pulses), 1e-3)


@pytest.mark.parametrize(
    "pulses, name",
    [(16, "hann"), (37, "none"), (1, "none"), (60, "hann"), (77, "none"), (523, "none")],
)
def test_range_doppler_maps(pulses, name):
    radar, samples = small_radar(pulses=pulses), noise(2 * pulses * 256)
    out, _ = run_through(samples, jamrec.range_doppler(radar, name), sink=blocks.vector_sink_f())
    rows = samples.astype(complex).reshape(2, pulses, 256) * taper(name, pulses)[:, None]
    assert_close(out, np.abs(fft.fftshift(fft.fft(rows, axis=1), axes=1)) ** 2)


@pytest.mark.parametrize(
    "size, hop, name",
    [(32, 32, "none"), (64, 5, "hann"), (25, 25, "hann"), (3, 2, "none"), (1031, 500, "hann")],
)
def test_stft(size, hop, name):
    samples, sink = noise(10_000), blocks.vector_sink_f(size)
    marker = [tag(10 * hop + 1, "mine", 1)]
    out, tags = run_through(samples, jamrec.stft(size, hop, name), sink=sink, tags=marker)
    window = taper(name, size)
    *_, spectra = signal.stft(
        samples.astype(complex),
        window=window,
        nperseg=size,
        noverlap=size - hop,
        return_onesided=False,
        boundary=None,
        padded=False,
    )
    assert_close(out, np.abs(fft.fftshift(spectra.T, axes=1) * window.sum()) ** 2)
    assert tags == [(10, "mine", 1)]


def detections(radar, samples, **cuts):
    stages = [
        jamrec.pulse_compressor(radar, "hamming"),
        jamrec.framer(radar),
        jamrec.range_doppler(radar),
        jamrec.cfar(radar, max_returns=4),
    ]
    out, tags = run_through(samples, *stages, sink=blocks.vector_sink_f(16), **cuts)
    return out.reshape(-1, 4, 4), tags


def test_the_stages_together_find_each_target_however_the_stream_is_cut():
    radar, count = small_radar(1000), 3 * 16_000
    samples = noise(count) + echoes(radar, count, 140.4, 0.2, 3) + echoes(radar, count, 700, -0.3)
    found, tags = detections(radar, samples.astype(np.complex64), longest=333)
    assert [(offset, value["seq"]) for offset, _, value in tags] == [(0, 0), (1, 1), (2, 2)]
    np.testing.assert_allclose(found[:, :2, 0], [[140.4, 700]] * 3, atol=0.5)
    np.testing.assert_allclose(found[:, :2, 1], [[0.2, -0.3]] * 3, atol=0.02)
    assert not found[:, 2:].any()
    uncut, _ = detections(radar, samples.astype(np.complex64), longest=10**6)
    np.testing.assert_array_equal(found, uncut)


@pytest.mark.parametrize(
    "make",
    [
        lambda: jamrec.pulse_compressor(RADAR, "kaiser"),
        lambda: jamrec.stft(32, 0),
        lambda: jamrec.cfar(RADAR, max_returns=0),
    ],
)
def test_impossible_settings_are_refused(make):
    with pytest.raises(ValueError, match=r"taper|must be"):
        make()
