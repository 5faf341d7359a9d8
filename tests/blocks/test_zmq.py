import json
import threading
import time

import numpy as np
import pmt
import pytest
import zmq
from blocks.harness import RaggedSource, noise, small_radar
from gnuradio import blocks, gr, jamrec, zeromq
from gnuradio.jamrec import records
from gnuradio.jamrec.publisher import Publisher, complete_address

ANY_PORT = "tcp://127.0.0.1:*"
RADAR = small_radar()


@pytest.fixture
def subscriber():
    with zmq.Context() as context, context.socket(zmq.SUB) as socket:
        socket.rcvtimeo, socket.rcvhwm, socket.rcvbuf, socket.linger = 20_000, 10, 1 << 16, 0
        socket.subscribe(b"")
        yield socket


def receive_all(socket):
    received = []
    while not received or received[-1]["type"] != "end":
        topic, body = socket.recv_multipart()
        received.append(json.loads(body))
        assert topic.decode() == received[-1]["type"]
    return received


def flood():
    """More than ZMQ's queue and the kernel's buffers hold together."""
    return [records.build("cpi", seq=seq, filler="x" * 600) for seq in range(25_000)]


def play(sink, sent):
    source = RaggedSource(np.frombuffer(records.encode_lines(sent), np.uint8), longest=10**5)
    flowgraph = gr.top_block()
    flowgraph.connect(source, sink)
    flowgraph.run()


def test_a_late_and_slow_subscriber_gets_every_record(subscriber):
    sent = [*flood(), records.end()]
    sink = jamrec.zmq_sink(ANY_PORT, wait_for_subscriber=True)
    player = threading.Thread(target=play, args=(sink, sent))
    player.start()
    time.sleep(0.2)
    subscriber.connect(sink.address)
    time.sleep(0.8)
    assert receive_all(subscriber) == sent
    player.join()


def test_a_stalled_subscriber_cannot_hold_a_live_publisher_up(subscriber):
    publisher = Publisher(ANY_PORT, live=True)
    subscriber.connect(publisher.address)
    assert publisher.wait_for_subscriber(20)
    publisher.send(flood())
    publisher.close()
    assert json.loads(subscriber.recv_multipart()[1])["seq"] == 0


def test_a_stream_cut_short_still_ends_with_an_end_record(subscriber):
    sink = jamrec.zmq_sink(ANY_PORT, wait_for_subscriber=True)
    subscriber.connect(sink.address)
    play(sink, [records.start()])
    assert receive_all(subscriber) == [records.start(), records.end(reason="stopped")]


def test_the_stock_message_source_reads_the_pmt_encoding():
    chain = jamrec.recognition_chain(
        RADAR, zmq_address=ANY_PORT, encoding="pmt", wait_for_subscriber=True, heartbeat_s=0
    )
    source = RaggedSource(noise(2 * RADAR.cpi_samples))
    listener, store = zeromq.sub_msg_source(chain.zmq_address), blocks.message_debug()
    sending, listening = gr.top_block(), gr.top_block()
    sending.connect(source, chain)
    listening.msg_connect(listener, "out", store, "store")
    listening.start()
    sent = []
    chain.subscribe(lambda batch: sent.extend(batch.records))
    sending.run()
    while store.num_messages() < len(sent):
        time.sleep(0.01)
    listening.stop()
    listening.wait()
    assert [pmt.to_python(store.get_message(index)) for index in range(len(sent))] == sent


def test_a_port_in_use_is_refused_by_name():
    first = Publisher(ANY_PORT)
    with pytest.raises(jamrec.InputError, match="choose another port"):
        Publisher(first.address)
    first.close()


@pytest.mark.parametrize("typed", ["5555", ":5555", "localhost:5555", " tcp://localhost:5555"])
def test_short_addresses_mean_loopback(typed):
    assert complete_address(typed) == "tcp://127.0.0.1:5555"


def test_a_stream_without_records_still_ends(subscriber):
    sink = jamrec.zmq_sink(ANY_PORT, wait_for_subscriber=True)
    subscriber.connect(sink.address)
    flowgraph = gr.top_block()
    flowgraph.connect(blocks.vector_source_b([]), sink)
    flowgraph.run()
    assert [record["type"] for record in receive_all(subscriber)] == ["end"]
