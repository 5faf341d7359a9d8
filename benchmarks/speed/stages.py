"""Processor time of each kernel and block alone, at the RAJ size."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from gnuradio import jamrec
from gnuradio.jamrec import records, views
from gnuradio.jamrec.session import load_classifier
from gnuradio.jamrec.simulation import draw
from gnuradio.jamrec.simulation.radars import RAJ_RADAR
from gnuradio.jamrec.verdict import Judge, make_frames

from .bench import Bench, Figure, seconds, tour
from .peers import fftw_floor, file_source, matched_filter, run_lines

_UNIT = "core-ms a CPI"


def _core_ms(job: Callable[[], object], cpis: int) -> float:
    return 1e3 * seconds(job, time.thread_time) / cpis


def _kernels(bench: Bench) -> Iterator[Figure]:
    iq, front_end = tour(RAJ_RADAR), views.FrontEnd(RAJ_RADAR)
    classifier, floor = load_classifier(None, "cpu"), fftw_floor(RAJ_RADAR)
    items = front_end.process(iq)
    outputs, count = classifier(items), len(items)
    frames = make_frames(RAJ_RADAR, count)

    def verdicts() -> None:
        records.encode_lines(Judge(RAJ_RADAR, classifier.description).judge(outputs, items, frames))

    def examples() -> None:
        for index in range(count):
            example = draw("raj", 0, index)
            views.FrontEnd(example.radar).process(example.iq)

    jobs: list[Callable[[], object]] = [
        lambda: front_end.process(iq),
        lambda: [floor() for _ in range(count)],
        lambda: classifier(items),
        verdicts,
        examples,
    ]
    ours, fftw, network, verdict, example = bench.medians(
        *(partial(_core_ms, job, count) for job in jobs), runs=7
    )
    yield Figure("Front end", ours, _UNIT)
    yield Figure("FFTW alone, the full transforms", fftw, _UNIT)
    yield Figure("Front end over FFTW alone", ours / fftw, "×", most=1.5)
    yield Figure("Network", network, _UNIT)
    yield Figure("Vote, history and JSON", verdict, _UNIT)
    yield Figure("Simulating a RAJ CPI and making its views", example, _UNIT, most=6)


def _blocks(bench: Bench) -> Iterator[Figure]:
    cpis = bench.scaled(200)
    path = bench.recording(RAJ_RADAR, cpis)
    radar = RAJ_RADAR
    lines: dict[str, Callable[[], list[Any]]] = {
        "`recording_source`": lambda: [jamrec.recording_source(path)],
        "File Source": lambda: [file_source(path)],
        "File Source, `fft_filter_ccc`": lambda: [file_source(path), matched_filter(radar)],
        "File Source, `pulse_compressor`": lambda: [
            file_source(path),
            jamrec.pulse_compressor(radar),
        ],
        "File Source, `framer`": lambda: [file_source(path), jamrec.framer(radar)],
        "File Source, `range_doppler`": lambda: [file_source(path), jamrec.range_doppler(radar)],
        "File Source, `range_doppler`, `cfar`": lambda: [
            file_source(path),
            jamrec.range_doppler(radar),
            jamrec.cfar(radar),
        ],
        "File Source, `stft`": lambda: [file_source(path), jamrec.stft()],
    }

    def rate(make: Callable[[], list[Any]]) -> float:
        return cpis * radar.cpi_samples / run_lines(make()) / 1e6

    rates = bench.medians(*(partial(rate, make) for make in lines.values()))
    for name, value in zip(lines, rates, strict=True):
        yield Figure(name, value, "MS/s")
    yield Figure("`pulse_compressor` over `fft_filter_ccc`", rates[3] / rates[2], "×", least=1)


def measure(bench: Bench) -> Iterator[Figure]:
    yield from _kernels(bench)
    yield from _blocks(bench)
