"""What we are measured against: stock GNU Radio blocks, and FFTW with nothing around it."""

import ctypes
import ctypes.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import blocks, fft, filter, gr
from gnuradio.jamrec import Radar

from .bench import seconds

BUFFER_BYTES = 4 << 20
STFT_SIZE = 32
_FFTW_MEASURE = 0


def tuned(block: Any) -> Any:
    block.set_min_output_buffer(
        0, max(BUFFER_BYTES // block.output_signature().sizeof_stream_item(0), 2)
    )
    return block


def file_source(path: Path) -> Any:
    return tuned(blocks.file_source(gr.sizeof_gr_complex, str(path)))


def run_lines(*lines: list[Any]) -> float:
    """Seconds to run lines of blocks, each ending in a null sink."""
    flowgraph = gr.top_block()
    for line in lines:
        item_bytes = line[-1].output_signature().sizeof_stream_item(0)
        flowgraph.connect(*line, blocks.null_sink(item_bytes))
    return seconds(flowgraph.run)


def matched_filter(radar: Radar) -> Any:
    t = np.arange(round(radar.pulse_width * radar.rate)) / radar.rate - radar.pulse_width / 2
    chirp = np.exp(1j * np.pi * radar.bandwidth / radar.pulse_width * t**2)
    return tuned(filter.fft_filter_ccc(1, chirp[::-1].conj().tolist()))


def power_spectra(size: int) -> list[Any]:
    stages = (
        blocks.stream_to_vector(gr.sizeof_gr_complex, size),
        fft.fft_vcc(size, True, [], False),
        blocks.complex_to_mag_squared(size),
    )
    return [tuned(stage) for stage in stages]


def stock_peer_rate(radar: Radar, path: Path) -> float:
    """Samples a second through compression, a range-Doppler map and an STFT. No classifier."""
    compress = matched_filter(radar)
    transpose = blocks.matrix_interleaver(gr.sizeof_gr_complex, radar.pulses, int(radar.stride))
    doppler = [file_source(path), compress, tuned(transpose), *power_spectra(radar.pulses)]
    elapsed_s = run_lines(doppler, [compress, *power_spectra(STFT_SIZE)])
    return path.stat().st_size / gr.sizeof_gr_complex / elapsed_s


def fftw_floor(radar: Radar) -> Callable[[], None]:
    """One CPI's full transforms: each pulse there and back, Doppler, and a 32-point STFT."""
    fftw = ctypes.CDLL(ctypes.util.find_library("fftw3f"))
    fftw.fftwf_malloc.restype = fftw.fftwf_plan_many_dft.restype = ctypes.c_void_p
    size, samples = radar.cpi_samples, int(radar.stride)
    a, b = (ctypes.c_void_p(fftw.fftwf_malloc(8 * size)) for _ in range(2))

    def plan(length: int, stride: int, distance: int, sign: int = -1) -> ctypes.c_void_p:
        shape = (1, ctypes.byref(ctypes.c_int(length)), size // length)
        arrays = (a, None, stride, distance, b, None, stride, distance)
        return ctypes.c_void_p(fftw.fftwf_plan_many_dft(*shape, *arrays, sign, _FFTW_MEASURE))

    plans = [
        plan(samples, 1, samples),
        plan(samples, 1, samples, sign=1),
        plan(radar.pulses, samples, 1),
        plan(STFT_SIZE, 1, STFT_SIZE),
    ]
    ctypes.memset(a, 0, 8 * size)

    def transform() -> None:
        for each in plans:
            fftw.fftwf_execute(each)

    return transform
