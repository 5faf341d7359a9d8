"""Labels and events where there is no jamming."""

import collections
import functools

import numpy as np

from ..labels import DECEPTIVE_TYPES, NONE
from ..simulation import draw
from ..simulation.radars import draw_pulses, draw_radar
from ..simulation.scenarios import scenario
from .breakdown import error_breakdown
from .metrics import Figures, share
from .trials import Setup, Trial, run_trials
from .workers import parallel_map

_STREAM_CPIS = 200
_SCENARIOS = ("clean", "crossing", "formation")


def false_alarms(setup: Setup) -> Figures:
    """Unrelated busy CPIs, and then continuous scenes with moving targets."""
    outcomes = run_trials(setup, _trial, setup.count(30_000))
    filled = [o for o in outcomes if o.tags["needs_background"]]
    outcomes = [o for o in outcomes if not o.tags["needs_background"]]
    streams = range(setup.count(100_000, _STREAM_CPIS) // _STREAM_CPIS)
    watched = parallel_map(functools.partial(_watch, setup), streams, setup.workers)
    return {
        "false_alarms": share(o.label != NONE for o in outcomes),
        "deceptive_where_clutter_fills_doppler": share(o.label in DECEPTIVE_TYPES for o in filled),
        "stream_false_alarms": share(label != NONE for labels, _ in watched for label in labels),
        "events": sum(len(events) for _, events in watched),
        "events_by_label": dict(collections.Counter(e for _, events in watched for e in events)),
        "errors": error_breakdown(outcomes, lambda outcome: outcome.label != NONE, "label"),
        "details": {"streams_with_events": [i for i in streams if watched[i][1]]},
    }


def _trial(setup: Setup, index: int) -> Trial:
    return Trial(draw("clean", setup.seed, index, setup.radar))


def _watch(setup: Setup, index: int) -> tuple[list[str], list[str]]:
    """The label of each CPI of one stream, and of each event that starts in it."""
    rng = np.random.default_rng((setup.seed, index))
    radar = setup.radar or draw_radar(rng, draw_pulses(rng))
    stream = scenario(_SCENARIOS[index % len(_SCENARIOS)], radar, setup.seed + index, busy=True)
    chunks = (stream.cpi(number).iq for number in range(_STREAM_CPIS))
    records = list(setup.recognizer(radar).stream(chunks))
    labels = [record["label"] for record in records if record["type"] == "cpi"]
    return labels, [record["label"] for record in records if record.get("state") == "start"]
