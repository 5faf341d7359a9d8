"""Small radars, signals and flowgraph plumbing for the tests of blocks and of replay."""

import json
import time

import numpy as np
import pmt
from gnuradio import blocks, gr, jamrec

RATE = 10e6


def small_radar(stride=256, pulses=16, **changes):
    keys = {"sample_rate": RATE, "bandwidth": 8e6, "pulse_width": 6.4e-6, "pri": stride / RATE}
    return jamrec.Radar(**{**keys, "pulses": pulses, **changes})


def noise(count, seed=0):
    return np.random.default_rng(seed).standard_normal(2 * count, np.float32).view(np.complex64)


def chirp(radar, t):
    """The pulse at `t` seconds after it starts, in float64."""
    slope = radar.bandwidth / radar.pulse_width * (1 if radar.sweep == "up" else -1)
    centred = t - radar.pulse_width / 2
    phase = 2 * np.pi * (radar.offset * centred + slope * centred**2 / 2)
    return np.where((t >= 0) & (t < radar.pulse_width * (1 - 1e-9)), np.exp(1j * phase), 0)


def echoes(radar, count, delay, doppler=0.0, amplitude=1.0):
    """A point target `delay` samples after each pulse, at `doppler` cycles a pulse."""
    pulse, within = np.divmod(np.arange(count) - delay, radar.stride)
    return amplitude * chirp(radar, within / radar.rate) * np.exp(2j * np.pi * doppler * pulse)


def scene(radar, cpis, extra=0, seed=0):
    """A target in noise, under a strong train of false targets from a third to two thirds."""
    count = round(cpis * radar.pulses * radar.stride) + extra
    iq = noise(count, seed) + echoes(radar, count, 20.3, 0.05, 3.0)
    jammed = slice(cpis // 3 * radar.cpi_samples, 2 * cpis // 3 * radar.cpi_samples)
    for copy in range(1, 8):
        iq[jammed] += echoes(radar, count, 20.3 + 15 * copy, 0.05, 5.0 * 1j**copy)[jammed]
    return iq.astype(np.complex64)


def tag(offset, key, value):
    if key == "rx_time":
        value = pmt.make_tuple(pmt.from_uint64(value[0]), pmt.from_double(value[1]))
    else:
        value = pmt.to_pmt(value)
    return gr.python_to_tag({"offset": offset, "key": pmt.intern(key), "value": value})


class RaggedSource(gr.sync_block):
    """Delivers its samples in pieces of random length, as a radio or a busy scheduler does."""

    def __init__(self, samples, tags=(), longest=5000, seed=0, pause_s=0.0):
        super().__init__("ragged_source", None, [samples.dtype.type])
        self._samples, self._tags = samples, sorted(tags, key=lambda each: each.offset)
        self._longest, self._pause_s = longest, pause_s
        self._rng = np.random.default_rng(seed)
        self.sent = 0

    def work(self, input_items, output_items):
        out = output_items[0][: self._rng.integers(1, self._longest + 1)]
        piece = self._samples[self.sent : self.sent + len(out)]
        out[: len(piece)] = piece
        self.sent += len(piece)
        while self._tags and self._tags[0].offset < self.sent:
            self.add_item_tag(0, self._tags.pop(0))
        time.sleep(self._pause_s)
        return len(piece) or -1


def run_through(samples, *stages, tags=(), sink=None, **cuts):
    """What comes out of a line of blocks, and its tags as (offset, key, value)."""
    source, sink = RaggedSource(samples, tags, **cuts), sink or blocks.vector_sink_c()
    flowgraph = gr.top_block()
    flowgraph.connect(source, *stages, sink)
    flowgraph.run()
    found = [(each.offset, str(each.key), pmt.to_python(each.value)) for each in sink.tags()]
    return np.array(sink.data()), found


def run_chain(radar, samples, tags=(), chain=None, **cuts):
    """The records that a chain writes to its output stream."""
    chain = chain or jamrec.recognition_chain(radar, outputs=["records"], heartbeat_s=0)
    text, _ = run_through(samples, chain, tags=tags, sink=blocks.vector_sink_b(), **cuts)
    return [json.loads(line) for line in text.astype(np.uint8).tobytes().splitlines()]


def of_type(records, kind):
    return [record for record in records if record["type"] == kind]


class Tampered:
    """The default classifier, with `before(calls so far)` run ahead of each batch."""

    def __init__(self, before):
        from gnuradio.jamrec.session import load_classifier

        self._real, self._before, self._calls = load_classifier(None), before, 0
        self.device, self.batch = self._real.device, self._real.batch
        self.description, self.warm = self._real.description, self._real.warm

    def __call__(self, items):
        self._before(self._calls)
        self._calls += 1
        return self._real(items)
