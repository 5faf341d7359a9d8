"""Suites beyond the benchmark: other radars, busy scenes, few pulses, and what is no known type."""

import numpy as np

from ..labels import DECEPTIVE_TYPES, NONE, PULL_OFF_TYPES, TYPES, UNKNOWN
from ..model.outputs import PRESENCE
from ..radar import Radar
from ..simulation import Example, draw
from ..simulation.radars import UNSEEN_RADARS
from ..verdict.calibration import Truth, calibration_error
from .breakdown import error_breakdown
from .metrics import Figures, share, shares
from .trials import Outcome, Setup, Trial, run_trials

_CONFIDENT = 0.8
_SILENT_DB = -200.0


def radars(setup: Setup) -> Figures:
    """The benchmark's jammers on ten other radars, from 0 to 40 dB."""
    outcomes = run_trials(setup, _radar_trial, setup.count(12_000, len(TYPES) * len(UNSEEN_RADARS)))
    return _naming(outcomes) | {"by_radar": shares((o.tags["radar"], o.named) for o in outcomes)}


def busy(setup: Setup) -> Figures:
    """The wide jammers in busy scenes: 16 pulses or more, from 0 dB, 10 dB over the clutter."""
    return _naming(run_trials(setup, _busy_trial, setup.count(20_000)))


def short(setup: Setup) -> Figures:
    """One to eight pulses: jammers from 0 dB, pull-off aside, and unjammed scenes."""
    outcomes = run_trials(setup, _short_trial, setup.count(12_000))
    jammed = sorted((o for o in outcomes if o.truth != NONE), key=lambda o: o.tags["pulses"])
    return _naming(jammed) | {
        "by_pulses": shares((o.tags["pulses"], o.named) for o in jammed),
        "false_alarms": share(o.label != NONE for o in outcomes if o.truth == NONE),
    }


def interference(setup: Setup) -> Figures:
    """Families of interference that training never saw."""
    outcomes = run_trials(setup, _held_out_trial, setup.count(4_000))
    return {
        "deceptive_label": share(o.label in DECEPTIVE_TYPES for o in outcomes),
        "unknown_label": share(o.label == UNKNOWN for o in outcomes),
        "deceptive_by_family": shares(
            (o.tags["family"], o.label in DECEPTIVE_TYPES) for o in outcomes
        ),
        "errors": error_breakdown(outcomes, lambda o: o.label in DECEPTIVE_TYPES, "label"),
    }


def double(setup: Setup) -> Figures:
    """Two jammers at once."""
    outcomes = run_trials(setup, _double_trial, setup.count(3_000))
    third = [o.label not in {*o.types, UNKNOWN, NONE} for o in outcomes]
    sure = np.array([o.confidence >= _CONFIDENT for o in outcomes])
    return {
        "one_of_the_two": share(o.label in o.types for o in outcomes),
        "unknown_label": share(o.label == UNKNOWN for o in outcomes),
        "third_type": share(third),
        "confident_third_type": share(third & sure),
    }


def calibration(setup: Setup) -> Figures:
    """Whether `confidence` and `jnr_db` mean what they say, on every kind of scene."""
    outcomes = run_trials(setup, _any_trial, setup.count(15_000))
    truth = Truth(
        np.array([[name in o.types for name in TYPES] for o in outcomes]),
        np.array([[name in o.presence for name in PRESENCE] for o in outcomes]),
        TYPES,
    )
    right = np.array([truth.accepts(row, o.label) for row, o in enumerate(outcomes)])
    confidence = np.array([o.confidence for o in outcomes])
    misses_db = [abs(o.estimated_jnr_db - o.jnr_db) for o in outcomes if o.label == o.truth != NONE]
    return {
        "expected_calibration_error": calibration_error(confidence, right),
        "label_right": share(right),
        "right_by_confidence": shares(
            sorted(zip(np.floor(confidence * 10).clip(0, 9) / 10, right, strict=True))
        ),
        "median_jnr_error_db": float(np.nanmedian(misses_db)) if misses_db else None,
    }


def _naming(outcomes: list[Outcome]) -> Figures:
    in_order = sorted(outcomes, key=lambda outcome: TYPES.index(outcome.truth))
    return {
        "accuracy": share(o.named for o in outcomes),
        "accuracy_where_given_a_background": share(
            o.named for o in outcomes if o.tags["needs_background"]
        ),
        "by_type": shares((o.truth, o.named) for o in in_order),
        "errors": error_breakdown(outcomes, lambda outcome: not outcome.named),
    }


def _with_background(
    example: Example, mix: str, seed: int, index: int, radar: Radar | None
) -> Trial:
    """Noise that only a background can reveal gets one: the same scene, its jammer silent."""
    if not example.tags["needs_background"]:
        return Trial(example)
    return Trial(example, draw(mix, seed, index, radar, jnr_db=_SILENT_DB).iq)


def _radar_trial(setup: Setup, index: int) -> Trial:
    number = index // len(TYPES) % len(UNSEEN_RADARS)
    radar = setup.radar or UNSEEN_RADARS[number]
    jnr_db = np.random.default_rng((setup.seed, index)).uniform(0, 40)
    example = draw("scaled", setup.seed, index, radar, jnr_db=jnr_db)
    example.tags["radar"] = "given" if setup.radar else number
    return _with_background(example, "scaled", setup.seed, index, radar)


def _in_scope(example: Example) -> bool:
    return example.jnr_db >= 0 and example.tags.get("over_clutter_db", np.inf) >= 10


def _busy_trial(setup: Setup, index: int) -> Trial | None:
    example = draw("busy", setup.seed, index, setup.radar)
    if not _in_scope(example) or (example.radar.pulses < 16 and not setup.radar):
        return None
    return _with_background(example, "busy", setup.seed, index, setup.radar)


def _short_trial(setup: Setup, index: int) -> Trial | None:
    example = draw("short", setup.seed, index, setup.radar)
    excluded = example.label in (UNKNOWN, *PULL_OFF_TYPES) or "double" in example.tags["mix"]
    if excluded or example.tags["needs_background"]:
        return None
    return Trial(example) if example.label == NONE or _in_scope(example) else None


def _held_out_trial(setup: Setup, index: int) -> Trial:
    return Trial(draw("held-out", setup.seed, index, setup.radar))


def _double_trial(setup: Setup, index: int) -> Trial:
    return Trial(draw("double", setup.seed, index, setup.radar))


def _any_trial(setup: Setup, index: int) -> Trial:
    return Trial(draw("train", setup.seed, index, setup.radar))
