"""Other people's recordings, which no model was trained on. Each part needs its folder."""

import collections
import json
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..labels import DECEPTIVE_TYPES
from ..radar import Radar
from ..recordings import open_recording
from ..simulation.overlay import jam_over_clutter
from ..simulation.recipes import BUSY_TYPES
from ..verdict.learning import learn_background
from .metrics import Figures, share, shares
from .trials import Setup

_OVER_CLUTTER_DB = 10.0
_JAMMINGS_PER_CPI_AND_TYPE = 4
_NO_RADAR_FORMATS = {
    "modes1*": "cu8",
    "sdr_test*": "cs16",
    "usrp_short*": "cs16",
    "usrp_float*": "cf32",
}
# Those recordings hold no radar, so any profile is as right as another.
_LISTENING = Radar(sample_rate=1e7, bandwidth=5e6, pulse_width=2e-5, pri=2e-4, pulses=16)
_LISTENERS = (
    _LISTENING,
    _LISTENING.replace(pulses=1),
    _LISTENING.replace(pulses=64, pri=1e-4, bandwidth=8e6, sweep="down"),
    _LISTENING.replace(pulses=8, pulse_width=1e-4, pri=4e-4, bandwidth=2e6),
)


def real(setup: Setup, data: Path) -> Figures:
    """RADARSAT-1 echoes, recordings with no radar in them, and another simulator's jamming."""
    parts = {"radarsat1": _radarsat, "no-radar": _no_radar, "other-simulator": _other_simulator}
    present = {name: part for name, part in parts.items() if (data / "iq" / name).is_dir()}
    if not present:
        raise InputError(f"{data} has no iq/radarsat1 or the like: give the folder with --data")
    return {name: part(setup, data / "iq" / name) for name, part in present.items()}


def _samples(path: Path, radar: Radar, format: str | None = None) -> np.ndarray:
    with open_recording(path, radar, format=format) as recording:
        return recording.read(recording.length or 0)


def _radarsat(setup: Setup, folder: Path) -> Figures:
    radar = Radar.load(folder / "radar.toml")
    cpis = _samples(folder / "CDdata1.mat", radar).reshape(-1, radar.cpi_samples)
    first, rest = np.split(cpis, [len(cpis) // 4])
    plain, calibrated = (
        setup.recognizer(radar),
        setup.recognizer(radar, learn_background(radar, first.ravel())),
    )
    labels = [record["label"] for record in plain.process(cpis)]
    events = [r for r in calibrated.process(cpis, events=True) if r.get("state") == "start"]
    rng = np.random.default_rng(setup.seed)
    named = collections.defaultdict(list)
    for turn in range(setup.count(_JAMMINGS_PER_CPI_AND_TYPE * len(rest))):
        for label in BUSY_TYPES:
            iq = jam_over_clutter(rng, radar, rest[turn % len(rest)], label, _OVER_CLUTTER_DB)
            for recognizer in (plain, calibrated):
                named[recognizer].append((label, recognizer.process(iq)[0]["candidate"] == label))
    return {
        "deceptive_label": share(label in DECEPTIVE_TYPES for label in labels),
        "labels": dict(collections.Counter(labels)),
        "events_when_calibrated": len(events),
        "added_jamming_named": share(right for _, right in named[calibrated]),
        "added_jamming_named_without_background": share(right for _, right in named[plain]),
        "by_type": shares(named[calibrated]),
    }


def _no_radar(setup: Setup, folder: Path) -> Figures:
    labels = [
        (path.name, record["label"])
        for pattern, format in _NO_RADAR_FORMATS.items()
        for path in sorted(folder.glob(pattern))
        for radar in _LISTENERS
        for record in setup.recognizer(radar).process(_samples(path, radar, format))
    ]
    return {
        "deceptive_label": share(label in DECEPTIVE_TYPES for _, label in labels),
        "deceptive_by_file": shares((name, label in DECEPTIVE_TYPES) for name, label in labels),
        "labels": dict(collections.Counter(label for _, label in labels)),
    }


def _other_simulator(setup: Setup, folder: Path) -> Figures:
    """Its labels are model-labelled: "A|B" allows either, and "other" is none of the twelve."""
    radar = Radar.load(folder / "radar.toml")
    answers = []
    for name, pulses in json.loads((folder / "intervals.json").read_text()).items():
        records = setup.recognizer(radar).process(_samples(folder / name, radar, "cs16"))
        for pulse, record in zip(pulses, records, strict=True):
            answers.append((name, pulse["label"].split("|"), record["candidate"]))
    scored = [(name, said in truth) for name, truth, said in answers if "other" not in truth]
    return {
        "accuracy": share(right for _, right in scored),
        "by_file": shares(scored),
        "answers": dict(collections.Counter(f"{name} as {said}" for name, _, said in answers)),
    }
