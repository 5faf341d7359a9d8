"""jamrec calibrate: learns the unjammed background from a clean recording."""

import argparse
import math
from collections import Counter

import numpy as np

from .. import views
from ..files import check_writable
from ..labels import REPEATER_TYPES
from ..radar import Radar
from ..recognizer import Recognizer
from ..recordings import Recording
from ..recordings.folders import files_of
from ..recordings.stored import read_buffer
from ..terminal import notify
from ..verdict.background import FLOOR, POWER, Background
from ..verdict.learning import OUTLIER_DB, BackgroundLearner
from ..verdict.rises import margin_db
from . import options

_BLOCK_SAMPLES = 2**20
_MAX_BLOCK_CPIS = 256
_JUDGED_CPIS = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an unjammed recording; - for standard input")
    options.add_radar_argument(parser)
    parser.add_argument(
        "-o", "--output", required=True, metavar="BACKGROUND", help="the file for --background"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    options.add_recording_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_writable(args.output, args.overwrite, [*files_of(args.file), args.radar])
    with options.open_input(args, args.file, Radar.load(args.radar)) as recording:
        learner, first_cpis = _learn(recording)
    background = learner.finish()
    background.save(args.output, args.overwrite)
    notes = list(recording.notes)
    if learner.unusable_cpis:
        notes.append(f"left out {learner.unusable_cpis} CPIs that are all zeros or hold NaN")
    if learner.loud_fraction:
        notes.append(
            f"left out {learner.loud_fraction:.1%} of the CPIs, whose floor is {OUTLIER_DB:g} dB "
            "over the rest: was it jammed, or did the gain change?"
        )
    if learner.faint_fraction:
        notes.append(
            f"left out {learner.faint_fraction:.1%} of the CPIs, whose floor is under the rest's"
        )
    if label := _standing_label(first_cpis, recording.radar, background):
        notes.append(f"against this background its own start is {label}: is the recording clean?")
    for note in notes:
        notify(note)
    print(_summary(background, recording.radar))
    return 0


def _learn(recording: Recording) -> tuple[BackgroundLearner, np.ndarray]:
    """Also gives the samples of the first few CPIs."""
    radar = recording.radar
    if radar.window and radar.first_pulse:
        recording.read(round(radar.first_pulse) % radar.window)
    # Levels do not depend on where in the PRI a CPI starts, so blocks need not join exactly.
    front_end = views.FrontEnd(radar.replace(first_pulse=None))
    cpis = min(max(_BLOCK_SAMPLES // radar.cpi_samples, 1), _MAX_BLOCK_CPIS)
    block = read_buffer(math.ceil(cpis * radar.pulses * radar.stride))
    learner, first = BackgroundLearner(radar), block[:0]
    while (count := recording.read_into(block)) >= radar.cpi_samples:
        learner.add(front_end.process(block[:count]))
        if not len(first):
            first = block[: min(count, _JUDGED_CPIS * radar.cpi_samples)].copy()
    return learner, first


def _standing_label(iq: np.ndarray, radar: Radar, background: Background) -> str | None:
    """Deceptive jamming changes no floor, so only the model can notice it."""
    radar = radar.replace(first_pulse=None)
    found = Recognizer(radar, device="cpu", background=background, plan="estimate").process(iq)
    [(label, count)] = Counter(record["label"] for record in found).most_common(1)
    return label if label in REPEATER_TYPES and 2 * count > len(found) else None


def _summary(background: Background, radar: Radar) -> str:
    source = "clutter" if background.clutter_limited else "receiver noise"
    floor_db, spread_db = background.mean_db[FLOOR], background.spread_db[FLOOR]
    rows = {
        "CPIs": background.cpis,
        "Floor": f"{floor_db:.1f} dBFS +/- {spread_db:.2f} dB, taken to be {source}",
        "Power": f"{background.mean_db[POWER]:.1f} dBFS",
        "Margin": f"a floor {margin_db(background, radar):.1f} dB higher will be noise jamming",
    }
    return "\n".join(f"{name:<8}{text}" for name, text in rows.items())
