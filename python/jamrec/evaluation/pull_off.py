"""Pull-offs in busy scenes that go on from CPI to CPI, scored on `label`."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..labels import PULL_OFF_TYPES
from ..radar import LIGHT_MPS
from ..records import Record
from ..simulation.radars import RAJ_RADAR, UNSEEN_RADARS
from ..simulation.scenarios import PULL_START_CPI, scenario
from ..simulation.stream import PullOff, SceneStream, StreamCpi
from .metrics import Figures, share, shares
from .trials import Setup
from .workers import parallel_map

DEADLINE_CPIS = 50
# A gentle pull on a short CPI can take a million of them. Such draws are counted, and not run.
MAX_PARTING_CPIS = 1500
_RADARS = (RAJ_RADAR, *UNSEEN_RADARS)
_CLEAN_SCENARIOS = ("clean", "crossing", "formation")
_CLEAN_CPIS = 150


class _Outcome(NamedTuple):
    truth: str
    radar: str
    #: CPIs from the parting to the first right label, which may come before it.
    delay_cpis: int | None
    held: bool
    false_return_named: bool
    early_label: bool


def pull_offs(setup: Setup) -> Figures:
    """Each type on each radar in turn, and then scenes with real targets only."""
    count = setup.count(330, len(PULL_OFF_TYPES))
    drawn = parallel_map(functools.partial(_pulled, setup), range(count), setup.workers)
    outcomes = [outcome for outcome in drawn if outcome]
    named = [outcome for outcome in outcomes if outcome.delay_cpis is not None]
    delays = [outcome.delay_cpis or 0 for outcome in named]
    clean = parallel_map(functools.partial(_clean, setup), range(count // 3), setup.workers)
    return {
        "named_in_time": share(outcome.delay_cpis is not None for outcome in outcomes),
        "still_named_at_deadline": share(outcome.held for outcome in outcomes),
        "false_return_named": share(outcome.false_return_named for outcome in named),
        "median_delay_cpis": float(np.median(delays)) if delays else None,
        "too_slow_to_run": len(drawn) - len(outcomes),
        "labelled_before_the_pull": share(outcome.early_label for outcome in outcomes),
        "clean_scenes_with_a_pull_off": share(clean),
        "by_type": shares((each.truth, each.delay_cpis is not None) for each in outcomes),
        "by_radar": shares((each.radar, each.delay_cpis is not None) for each in outcomes),
    }


def _stream(setup: Setup, names: tuple[str, ...], index: int) -> SceneStream:
    radar = setup.radar or _RADARS[index % len(_RADARS)]
    return scenario(names[index % len(names)], radar, setup.seed + index, busy=True)


def _watch(setup: Setup, stream: SceneStream, cpis: int) -> Iterator[tuple[StreamCpi, Record]]:
    truths, sources = itertools.tee(itertools.islice(stream, cpis))
    records = setup.recognizer(stream.radar).stream(cpi.iq for cpi in sources)
    return zip(truths, (record for record in records if record["type"] == "cpi"), strict=True)


def _parting_cpis(stream: SceneStream, pull: PullOff) -> int:
    """From the start of the pull until every pulled axis is two cells apart."""
    radar = stream.radar
    cpi_s = radar.pulses * radar.pri
    range_s = LIGHT_MPS / radar.bandwidth / abs(pull.rate_mps)
    doppler_s = stream.wavelength_m / cpi_s / abs(pull.acceleration_mps2)
    longest_s = max(range_s * (pull.label != "VGPO"), doppler_s * (pull.label != "RGPO"))
    return math.ceil(longest_s / cpi_s - 0.5)


def _pulled(setup: Setup, index: int) -> _Outcome | None:
    stream = _stream(setup, tuple(PULL_OFF_TYPES), index)
    [pull] = [jamming for jamming in stream.jamming if isinstance(jamming, PullOff)]
    parted = pull.first_cpi + _parting_cpis(stream, pull)
    if parted - pull.first_cpi > MAX_PARTING_CPIS:
        return None
    delay, held, pointed, early = None, False, False, False
    for truth, record in _watch(setup, stream, parted + DEADLINE_CPIS + 1):
        held = record["label"] == pull.label
        early |= truth.index < PULL_START_CPI and record["label"] in PULL_OFF_TYPES
        if held and delay is None and truth.index >= pull.first_cpi:
            delay, pointed = truth.index - parted, _points_at_false(stream, truth, record)
    radar = f"{stream.radar.bandwidth / 1e6:g} MHz, {stream.radar.pulses} pulses"
    return _Outcome(pull.label, radar, delay, held, pointed, early)


def _points_at_false(stream: SceneStream, truth: StreamCpi, record: Record) -> bool:
    """Whether the named return is nearer to the false one than to the target that it left."""
    radar, named = stream.radar, record["pull_off"]["false_return"]
    if named is None:
        return False

    def cells(delay: float, doppler: float) -> float:
        samples = math.remainder(
            named["range_m"] * 2 / LIGHT_MPS * radar.rate - delay, radar.stride
        )
        cycles = math.remainder((named["doppler_hz"] or 0.0) * radar.pri - doppler, 1)
        return math.hypot(samples * radar.bandwidth / radar.rate, cycles * radar.pulses)

    return min(truth.returns, key=lambda each: cells(each.delay, each.doppler)).false


def _clean(setup: Setup, index: int) -> bool:
    watched = _watch(setup, _stream(setup, _CLEAN_SCENARIOS, index), _CLEAN_CPIS)
    return any(record["label"] in PULL_OFF_TYPES for _, record in watched)
