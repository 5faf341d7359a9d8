"""The live chain: its top rate, and the delay from a CPI's last sample to its ZMQ record."""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import orjson
from gnuradio import gr, jamrec
from gnuradio.jamrec.blocks.base import DONE, Buffers, GuardedBlock
from gnuradio.jamrec.simulation.radars import RAJ_RADAR

from . import client
from .bench import Bench, Figure, tour

_CPI = RAJ_RADAR.cpi_samples
_OVERLOAD_RATE = 500e6
_DELAY_RUNS = 5


class PacedSource(GuardedBlock):
    """Delivers each CPI when its last sample is due, and notes when that was."""

    def __init__(self, rate: float, cpis: int) -> None:
        super().__init__("paced_source", None, [np.complex64])
        self.offer_room_for(_CPI, 4 * _CPI)
        self._cpis = tour(RAJ_RADAR).reshape(-1, _CPI)
        self._period_s, self._count = _CPI / rate, cpis
        self._began = 0.0
        self.delivered: list[float] = []

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        index = len(self.delivered)
        if index == self._count:
            return DONE
        self._began = self._began or time.monotonic()
        outputs[0][:] = self._cpis[index % len(self._cpis)]
        time.sleep(max(0.0, self._began + index * self._period_s - time.monotonic()))
        self.delivered.append(time.monotonic())
        return _CPI


def _arrivals(address: str) -> dict[int, float]:
    """When each CPI's record reached a subscriber, by the clock that all processes share."""
    heard = []
    with client.subscriber(address) as listener:
        while (topic := listener.recv()) != b"end":
            heard.append((topic, listener.recv(), time.monotonic()))
    return {orjson.loads(body)["seq"]: when for topic, body, when in heard if topic == b"cpi"}


def _stream(pool: ProcessPoolExecutor, rate: float, duration_s: float) -> tuple[float, np.ndarray]:
    """The samples classified a second, and each CPI's delay: infinite if it was skipped."""
    source = PacedSource(rate, round(duration_s * rate / _CPI))
    chain = jamrec.recognition_chain(RAJ_RADAR, live=True, zmq_address="tcp://127.0.0.1:*")
    listening = pool.submit(_arrivals, chain.zmq_address)
    time.sleep(0.2)
    flowgraph = gr.top_block()
    flowgraph.connect(source, chain)
    flowgraph.run()
    arrivals = listening.result()
    delays = [arrivals.get(seq, np.inf) - sent for seq, sent in enumerate(source.delivered)]
    return len(arrivals) * _CPI / (max(arrivals.values()) - source.delivered[0]), np.array(delays)


def measure(bench: Bench) -> Iterator[Figure]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(client.free_address).result()
        (top_rate,) = bench.medians(lambda: _stream(pool, _OVERLOAD_RATE, 1.0)[0])
        runs = range(1 if bench.quick else _DELAY_RUNS)
        delays_ms = 1e3 * np.array([_stream(pool, top_rate / 2, bench.scaled(5))[1] for _ in runs])
    usual_ms, worst_ms = np.median(np.percentile(delays_ms, [50, 99], 1, method="higher"), axis=1)
    yield Figure("Top rate: classified while overloaded", top_rate / 1e6, "MS/s")
    yield Figure("Delay at half that rate, median", usual_ms, "ms")
    yield Figure("Delay at half that rate, 99th percentile", worst_ms, "ms", most=5)
    yield Figure("Skipped at half that rate", int(np.isinf(delays_ms).sum()), "CPIs")
