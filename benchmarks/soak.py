"""A long live run with gaps, retunes, a stalled subscriber and a classifier that keeps slowing.

Passes if memory stays flat, the radio is never held up, and every CPI that reached the antenna is
counted as classified, skipped or lost. Usage: ./run benchmarks/soak.py [--seconds 600]
"""

import argparse
import json
import resource
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import zmq
from gnuradio.jamrec import Radar, recognition_chain, records
from gnuradio.jamrec.live.capture import Capture
from gnuradio.jamrec.live.radio import Radio
from gnuradio.jamrec.live.session import LiveSession
from gnuradio.jamrec.live.subscriber import subscribe
from gnuradio.jamrec.live.virtual_radio import virtual_radio
from gnuradio.jamrec.model.classifier import Classifier
from gnuradio.jamrec.simulation.scenarios import scenario

RADAR = Radar(sample_rate=1e6, bandwidth=6e5, pulse_width=1e-4, pri=4e-4, pulses=32, carrier=3e9)
CPI_S = RADAR.pulses * RADAR.pri
GAP_CHANCE = 0.02
RETUNE_CHANCE = 0.005
SLOW_PERIOD_S = 30.0
SLOW_S = 6.0
CAPTURE_BYTES = 20e6
# By then every ring buffer has been written through and the stalled subscriber's queue is full.
SETTLED_S = 300.0
MAX_GROWTH_MB = 4.0


class SlowedClassifier(Classifier):
    """Runs at a quarter of real time for the first `slow_s` of every period."""

    def __init__(self, model: str | None, radio: virtual_radio, slow_s: float) -> None:
        super().__init__(model, "cpu")
        self._radio, self._slow_s = radio, slow_s

    def __call__(self, items: np.ndarray) -> np.ndarray:
        for _ in items:
            if self._radio.position / RADAR.rate % SLOW_PERIOD_S < self._slow_s:
                time.sleep(4 * CPI_S)
        return super().__call__(items)


class TroubledRadio(virtual_radio):
    """Loops one tour of the jamming types, overflowing and retuning at seeded moments."""

    def __init__(self, seconds: float) -> None:
        super().__init__(self._play(round(seconds * RADAR.rate)), RADAR.rate, 3e9)
        self.injected: Counter[str] = Counter()
        self._resume = 0
        tour = scenario("tour", RADAR, seed=0)
        self._cpis = [tour.cpi(index).iq for index in range(tour.period_cpis or 1)]

    def _play(self, samples: int) -> Iterator[np.ndarray]:
        rng = np.random.default_rng(0)
        total = samples // RADAR.cpi_samples
        for index in range(total):
            iq, cut = self._cpis[index % len(self._cpis)], rng.integers(1, RADAR.cpi_samples)
            yield iq[:cut]
            # Not while an overflow is still swallowing samples, nor too late to be reported.
            calm = self.position >= self._resume and index < total - 8
            if calm and rng.random() < GAP_CHANCE:
                lost = int(rng.choice([1, 100, 1000, 4 * RADAR.cpi_samples]) * rng.uniform(1, 1.2))
                self._resume = self.position + lost + 1
                self.injected.update(gaps=1, lost_samples=lost)
                self.overflow(lost)
            elif calm and rng.random() < RETUNE_CHANCE:
                self.injected.update(retunes=1)
                self.set_center_freq(3e9 + 1e6 * self.injected["retunes"])
            yield iq[cut:]


def listen(socket: zmq.Socket, heard: Counter[str]) -> None:
    """Counts what a healthy subscriber gets, up to the `end` record."""
    seq = -1
    while not heard["end"] and socket.poll(30_000):
        record = records.decode(socket.recv_multipart()[1])
        heard[record["type"]] += 1
        if record["type"] == "cpi":
            heard["out_of_order"] += record["seq"] <= seq
            seq = record["seq"]


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def soak(seconds: float, model: str | None, folder: Path) -> dict[str, Any]:
    radio = TroubledRadio(seconds)
    classifier = SlowedClassifier(model, radio, min(SLOW_S, 0.9 * seconds))
    chain = recognition_chain(
        RADAR, classifier, live=True, zmq_address="tcp://127.0.0.1:*", wait_for_subscriber=True
    )
    session = LiveSession(Radio("virtual radio", radio, RADAR.rate, 3e9), chain)
    heard: Counter[str] = Counter()
    memory_mb: dict[int, float] = {}
    began, cpu_began = time.monotonic(), time.process_time()

    def sample_memory() -> bool:
        memory_mb[int(time.monotonic() - began)] = resident_mb()
        return False

    with (
        subscribe(chain.zmq_address, 2**20) as healthy,
        subscribe(chain.zmq_address, 2**20),  # Never read.
        Capture(folder, RADAR, 8, CAPTURE_BYTES, warn=lambda _: None) as capture,
    ):
        session.tap(capture.history)
        chain.subscribe(capture.note)
        listener = threading.Thread(target=listen, args=(healthy, heard))
        listener.start()
        session.run(sample_memory, watchdog_s=30)
        listener.join()
    settled = [mb for second, mb in memory_mb.items() if second >= SETTLED_S]
    return {
        "failure": chain.failure,
        "cpis_at_antenna": radio.position // RADAR.cpi_samples,
        "injected": radio.injected,
        "counts": chain.counts(),
        "heard": heard,
        "radio_held_up_s": round(radio.held_up_s, 3),
        "captured_bytes": sum(path.stat().st_size for path in folder.iterdir()),
        "memory_mb_by_minute": [round(mb, 1) for s, mb in memory_mb.items() if s % 60 == 59],
        "settled_growth_mb": round(max(settled) - settled[0], 2) if settled else None,
        "share_of_a_core": round((time.process_time() - cpu_began) / seconds, 3),
    }


def faults(result: dict[str, Any], seconds: float) -> list[str]:
    counts, heard, injected = result["counts"], result["heard"], result["injected"]
    accounted = counts["classified"] + counts["skipped"] + counts["lost"]
    checks = {
        "the run failed": result["failure"] is None,
        "CPIs are unaccounted for": accounted == result["cpis_at_antenna"],
        "lost samples are miscounted": counts["lost_samples"] == injected["lost_samples"],
        "gaps are miscounted": counts["gaps"] == injected["gaps"],
        "no overload was reached": counts["skipped"] > 0,
        "records went missing": (heard["cpi"], heard["end"]) == (counts["classified"], 1),
        "records came out of order": not heard["out_of_order"],
        "the radio was held up": result["radio_held_up_s"] < max(1.0, 0.005 * seconds),
        "captures broke their cap": result["captured_bytes"] <= CAPTURE_BYTES,
        "memory grew": (result["settled_growth_mb"] or 0) < MAX_GROWTH_MB,
    }
    return [fault for fault, passed in checks.items() if not passed]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600.0)
    parser.add_argument("--model", metavar="PATH")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = soak(args.seconds, args.model, Path(folder))
    result["faults"] = faults(result, args.seconds)
    print(json.dumps(result, indent=2))
    return int(bool(result["faults"]))


if __name__ == "__main__":
    sys.exit(main())
