"""What the benchmarks share: figures, medians, and recordings to time."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from gnuradio.jamrec import Radar
from gnuradio.jamrec.profile import save_profile
from gnuradio.jamrec.simulation.scenarios import scenario

_SPELL_CPIS = 4
_MOST_DISTINCT_SAMPLES = 14_000_000


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None

    @property
    def goal(self) -> str:
        if self.least is not None:
            return f"≥ {self.least:,g}"
        return "" if self.most is None else f"≤ {self.most:,g}"

    @property
    def met(self) -> bool | None:
        if self.least is not None:
            return bool(self.value >= self.least)
        return None if self.most is None else bool(self.value <= self.most)


@cache
def tour(radar: Radar) -> np.ndarray:
    """Whole CPIs of nine jammers in turn, two thirds of them jammed."""
    stream = scenario("tour", radar, seed=0, spell_cpis=_SPELL_CPIS)
    cpis = min(stream.period_cpis, max(_MOST_DISTINCT_SAMPLES // radar.cpi_samples, 3))
    return np.concatenate([stream.cpi(index).iq for index in range(cpis)])


def seconds(job: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    job()
    return clock() - began


class Bench:
    def __init__(self, folder: Path, quick: bool) -> None:
        self.folder, self.quick = folder, quick
        self.runs = 1 if quick else 3

    def scaled(self, amount: int) -> int:
        return max(amount // 4, 1) if self.quick else amount

    def medians(self, *jobs: Callable[[], float], runs: int | None = None) -> list[float]:
        """The jobs take turns, so that a change in the machine's load affects them alike."""
        rounds = [[job() for job in jobs] for _ in range(1 if self.quick else runs or self.runs)]
        return np.median(rounds, axis=0).tolist()

    def profile(self, radar: Radar) -> Path:
        path = self.folder / "radar.toml"
        save_profile(radar, path, overwrite=True)
        return path

    def recording(self, radar: Radar, cpis: int, name: str = "tour.cf32") -> Path:
        """That many CPIs of a repeating tour, in the page cache. It replaces the last so named."""
        samples, path = tour(radar), self.folder / name
        left = round(cpis * radar.pulses * radar.stride)
        with path.open("wb") as file:
            while left > 0:
                samples[:left].tofile(file)
                left -= len(samples)
            # Otherwise the kernel writes it out in the middle of a measurement.
            os.fsync(file.fileno())
        return path
