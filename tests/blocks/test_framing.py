"""The stream rules, seen through the frames that the views block writes."""

import numpy as np
import pytest
from blocks.harness import RATE, RaggedSource, noise, small_radar, tag
from gnuradio import blocks, gr, jamrec
from gnuradio.jamrec import views
from gnuradio.jamrec.framing import FRAME, Kind
from hypothesis import given, settings
from hypothesis import strategies as st

RADAR = small_radar()
CPI = RADAR.cpi_samples
EPOCH = 1_800_000_000


def run_views(radar, samples, tags=(), **cuts):
    source, block = RaggedSource(samples, tags, **cuts), jamrec.cpi_views(radar)
    size = views.layout("cpi").size
    items, frames = blocks.vector_sink_f(size, 1), blocks.vector_sink_b(FRAME.itemsize)
    flowgraph = gr.top_block()
    flowgraph.connect(source, block, items)
    flowgraph.connect((block, 1), frames)
    flowgraph.run()
    return np.frombuffer(bytes(frames.data()), FRAME), items, block


def frames_of(radar, count, tags=(), **cuts):
    return run_views(radar, noise(count), tags, **cuts)[0]


def only(frames, kind):
    return frames[frames["kind"] == kind]


def time_tag(offset, true_index):
    seconds, fraction = divmod(0.9999 + true_index / RATE, 1)
    return tag(offset, "rx_time", (EPOCH + int(seconds), fraction))


@pytest.mark.parametrize("stride", [256, 250.37])
@pytest.mark.parametrize("longest", [300, 10**6])
def test_views_equal_the_kernels_however_the_stream_is_cut(stride, longest):
    radar = small_radar(stride)
    samples = noise(5 * radar.cpi_samples + 100)
    _, items, _ = run_views(radar, samples, longest=longest)
    expected = views.FrontEnd(radar).process(samples)
    np.testing.assert_array_equal(np.float32(items.data()).reshape(5, -1), expected)


@pytest.mark.parametrize("cpis", range(1, 6))
def test_a_whole_number_of_fractional_cpis_gives_that_many(cpis):
    radar = small_radar(250.37)
    frames = frames_of(radar, int(cpis * radar.pulses * radar.stride))
    starts = np.round(np.arange(cpis) * radar.pulses * radar.stride)
    np.testing.assert_array_equal(only(frames, Kind.CPI)["sample_start"], starts)
    assert frames[-1]["totals"]["leftover_samples"] == 0


def test_trailing_samples_are_counted():
    frames = frames_of(RADAR, 2 * CPI + 777)
    assert list(frames["kind"]) == [Kind.CPI, Kind.CPI, Kind.END]
    assert frames[-1]["totals"]["leftover_samples"] == 777
    assert (frames["time_s"] == -1).all() and np.isnan(frames["pulse_origin"]).all()


def test_a_time_that_agrees_changes_nothing():
    tags = [time_tag(offset, offset) for offset in (0, 1234, CPI, 2 * CPI + 5)]
    frames = frames_of(RADAR, 3 * CPI, tags)
    assert list(frames["kind"]) == [Kind.CPI] * 3 + [Kind.END]
    elapsed_s = frames["time_s"] - EPOCH + frames["time_frac"] - 0.9999
    np.testing.assert_allclose(elapsed_s * RATE, frames["sample_start"], atol=1e-6)


@settings(max_examples=15)
@given(
    stride=st.sampled_from([256, 250.37]),
    gaps=st.dictionaries(st.integers(1, 8 * CPI - 1), st.integers(1, 3 * CPI), max_size=4),
    seed=st.integers(0, 99),
)
def test_exactly_the_unbroken_cpis_survive_gaps(stride, gaps, seed):
    radar = small_radar(stride, first_pulse=0)
    true_index = np.arange(8 * CPI)
    for offset, lost in gaps.items():
        true_index[offset:] += lost
    tags = [time_tag(offset, true_index[offset]) for offset in [0, *gaps]]
    frames = frames_of(radar, len(true_index), tags, seed=seed)

    starts = np.floor(np.arange(30) * radar.pulses * stride + 0.5)
    needed = starts[:, None] + np.arange(radar.cpi_samples)
    whole = np.flatnonzero(np.isin(needed, true_index).all(axis=1))
    cpis = only(frames, Kind.CPI)
    cpis = cpis[cpis["sample_count"] == radar.cpi_samples]
    np.testing.assert_array_equal(cpis["seq"], whole)
    np.testing.assert_array_equal(true_index[cpis["sample_start"]], starts[whole])
    assert (abs(cpis["pulse_origin"]) <= 0.5 + 1e-6).all()
    assert dict(only(frames, Kind.GAP)[["sample_start", "lost_samples"]].tolist()) == gaps
    end = frames[-1]
    assert end["totals"]["framed"] + end["totals"]["lost"] == end["seq"]


SOAPY_TAGS = [("rx_rate", RATE), ("rx_freq", 3e9)]


@pytest.mark.parametrize(
    "first, later",
    [
        ([], [("lost_samples", -1)]),
        ([("rx_time", (100, 0.0))], [("rx_time", (0, 0.0))]),
        ([("rx_time", (0, 0.0))], [("rx_time", (EPOCH, 0.0))]),
        (SOAPY_TAGS, SOAPY_TAGS),
    ],
    ids=["tag", "clock set back", "clock set to the epoch", "radio with no clock"],
)
def test_a_gap_of_unknown_length_restarts_the_cpis_and_forgets_the_timing(first, later):
    tags = [tag(0, *each) for each in first] + [tag(CPI + 99, *each) for each in later]
    frames = frames_of(small_radar(first_pulse=0), 3 * CPI, tags)
    assert list(frames["kind"]) == [Kind.CPI, Kind.GAP, Kind.CPI, Kind.END]
    assert frames[1]["lost_samples"] == -1
    assert (frames[2]["seq"], frames[2]["sample_start"]) == (2, CPI + 99)
    assert frames[0]["pulse_origin"] == 0 and np.isnan(frames[2]["pulse_origin"])


def test_a_retune_cuts_the_history_around_its_cpi_and_drops_nothing():
    tags = [tag(0, "rx_freq", 3e9), tag(50, "rx_freq", 3e9), tag(CPI + 50, "rx_freq", 3.1e9)]
    kinds = frames_of(RADAR, 3 * CPI, tags)["kind"]
    assert list(kinds) == [Kind.CPI, Kind.RETUNE, Kind.CPI, Kind.RETUNE, Kind.CPI, Kind.END]


def test_a_late_first_pulse_aligns_the_cpis_and_keeps_those_before_it():
    cpis = only(frames_of(small_radar(first_pulse=CPI + 100.25), 3 * CPI), Kind.CPI)
    assert list(cpis["sample_start"]) == [100, CPI + 100]
    assert list(cpis["pulse_origin"]) == [0.25, 0.25]


def test_a_pulse_tag_gives_the_timing_without_moving_the_cpis():
    cpis = only(frames_of(RADAR, 3 * CPI, [tag(CPI + 256 + 30, "tx_pulse", 0.5)]), Kind.CPI)
    assert list(cpis["sample_start"]) == [0, CPI, 2 * CPI]
    np.testing.assert_array_equal(cpis["pulse_origin"], [np.nan, 30.5, 30.5])


def test_range_gated_time_advances_by_the_pri():
    radar = small_radar(1000, window=256)
    cpis = only(frames_of(radar, 2 * CPI, [tag(0, "rx_time", (5, 0.0))]), Kind.CPI)
    assert cpis["time_frac"][1] == pytest.approx(radar.pulses * radar.pri)


@pytest.mark.parametrize(
    "key, value, cause",
    [("rx_rate", 2 * RATE, "delivers 20000000 S/s"), ("rx_freq", "high", "rx_freq tag")],
)
def test_a_tag_that_cannot_be_right_ends_the_stream(key, value, cause):
    frames, _, block = run_views(RADAR, noise(3 * CPI), [tag(CPI + 9, key, value)])
    assert frames[-1]["kind"] == Kind.FAILURE
    assert cause in block.failure()
