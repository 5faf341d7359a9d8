import struct
import time

import numpy as np
import pmt
import pytest
import zmq
from gnuradio import blocks, gr, zeromq
from gnuradio.jamrec.live.iq_stream import iq_stream_source
from gnuradio.jamrec.live.virtual_radio import virtual_radio

RAMP = np.arange(1, 4001).astype(np.complex64)


def collect(source, count):
    graph, sink = gr.top_block(), blocks.vector_sink_c()
    graph.connect(source, blocks.head(gr.sizeof_gr_complex, count), sink)
    graph.start()
    while sink.nitems_read(0) < count and source.failure is None:
        time.sleep(0.01)
    graph.stop()
    graph.wait()
    tags = [(tag.offset, str(tag.key), pmt.to_python(tag.value)) for tag in sink.tags()]
    return np.array(sink.data()), tags


def test_the_virtual_radio_tags_start_overflow_and_retune_as_gr_uhd_does():
    def chunks():
        yield RAMP[:1000]
        radio.overflow(1500)
        yield from (RAMP[1000:2000], RAMP[2000:3000])
        radio.set_center_freq(2e9)
        yield RAMP[3000:]

    radio = virtual_radio(chunks(), 1e6, 1e9)
    samples, tags = collect(radio, 2500)
    np.testing.assert_array_equal(samples, np.r_[RAMP[:1000], RAMP[2500:]])
    assert sorted(tag[:2] for tag in tags) == [
        (offset, key) for offset in (0, 1000, 1500) for key in ("rx_freq", "rx_rate", "rx_time")
    ]
    fractions = [value[1] for _, key, value in tags if key == "rx_time"]
    assert fractions == pytest.approx([0, 2500e-6, 3000e-6])
    assert [value for _, key, value in tags if key == "rx_freq"] == [1e9, 1e9, 2e9]


@pytest.fixture
def publish():
    """Returns a source that will be sent these messages once it has subscribed."""
    with zmq.Context() as context, context.socket(zmq.XPUB) as socket:
        socket.bind("tcp://127.0.0.1:*")

        def send(*messages):
            source = iq_stream_source(socket.last_endpoint.decode())
            socket.recv()
            for message in messages:
                socket.send(message)
            return source

        yield send


def with_header(offset, samples):
    return struct.pack("=HBQQ", 0x5FF0, 1, offset, 0) + samples.tobytes()


def test_bare_samples_pass(publish):
    samples, tags = collect(publish(RAMP[:7].tobytes(), RAMP[7:].tobytes()), len(RAMP))
    np.testing.assert_array_equal(samples, RAMP)
    assert tags == []


def test_dropped_messages_and_a_restarted_sender_become_gaps(publish):
    messages = [with_header(offset, RAMP[:100]) for offset in (500, 600, 1000, 0)]
    _, tags = collect(publish(*messages), 400)
    assert tags == [(200, "lost_samples", 300), (300, "lost_samples", -1)]


def test_another_sample_type_is_refused_by_name(publish):
    source = publish(np.zeros(3, np.float32).tobytes())
    collect(source, 1)
    assert "not whole complex64" in str(source.failure)


@pytest.mark.parametrize("pass_tags", [False, True])
def test_the_stock_pub_sink_is_understood(pass_tags):
    tag = gr.tag_utils.python_to_tag((10, pmt.intern("rx_freq"), pmt.from_double(3e9)))
    sink = zeromq.pub_sink(gr.sizeof_gr_complex, 1, "tcp://127.0.0.1:*", 100, pass_tags, -1, "iq")
    sender = gr.top_block()
    sender.connect(
        blocks.vector_source_c(RAMP, True, 1, [tag]), blocks.throttle(8, 2e5, False), sink
    )
    sender.start()
    samples, tags = collect(iq_stream_source(sink.last_endpoint()), 2 * len(RAMP))
    sender.stop()
    sender.wait()
    assert set(np.diff(samples.real)) == {1, 1 - len(RAMP)}
    assert [(samples[offset], key, value) for offset, key, value in tags] == (
        [(RAMP[10], "rx_freq", 3e9)] * 2 * pass_tags
    )
