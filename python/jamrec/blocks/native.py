"""The C++ blocks, made from a `Radar`. Their headers in include/gnuradio/jamrec say more."""

from __future__ import annotations

from typing import Any

from .. import _blocks
from ..radar import Radar
from ..session import BackgroundChoice, load_background


def cpi_views(
    radar: Radar,
    format: str = "cpi",
    background: BackgroundChoice = None,
    live: bool = False,
    threads: int = 0,
    batch: int = 1,
) -> Any:
    """Raw IQ in; the views of each CPI and its frame out."""
    learnt = load_background(background)
    spectrum = [] if learnt is None else learnt.spectrum.tolist()
    return _blocks.cpi_views(radar.native(), format, spectrum, live, threads, batch)


def pulse_compressor(radar: Radar, taper: str = "none") -> Any:
    """The matched filter: an echo that starts at sample n peaks at sample n."""
    return _blocks.pulse_compressor(radar.native(), taper)


def framer(radar: Radar, live: bool = False) -> Any:
    """Whole CPIs, each of `pulses` aligned rows of floor(stride) samples."""
    return _blocks.framer(radar.native(), live)


def range_doppler(radar: Radar, taper: str = "hann") -> Any:
    """Framed CPIs in; their power by Doppler (rows, centred) and range out."""
    return _blocks.range_doppler(radar.native(), taper)


def cfar(radar: Radar, threshold_db: float = 13.0, max_returns: int = 32) -> Any:
    """Range-Doppler maps in; a vector of `max_returns` rows of four out for each."""
    return _blocks.cfar(radar.native(), threshold_db, max_returns)


def stft(size: int = 32, hop: int = 32, taper: str = "hann") -> Any:
    """A centred power spectrum of `size` bins for every `hop` samples."""
    return _blocks.stft(size, hop, taper)
