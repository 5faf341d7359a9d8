"""Classifier outputs and front-end items made to order."""

import numpy as np
from gnuradio.jamrec import views
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.model import validity
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.verdict import Judge, make_frames

RADAR = Radar(sample_rate=4e6, bandwidth=2e6, pulse_width=25e-6, pri=100e-6, pulses=32, carrier=3e9)
LAYOUT = views.layout("cpi")


def description(radar=RADAR, **calibration):
    radars = validity.ranges(np.array([validity.facts(radar)]))
    return {"classes": TYPES, "views": "cpi", "radars": radars, "calibration": calibration}


def head(types=None, presence=(0, 12, 0)):
    """`types` maps names to logits; the rest are zero."""
    return [*((types or {}).get(name, 0.0) for name in TYPES), *presence]


def output(*heads, jnr_db=10.0):
    """One head stands for all three."""
    return np.array([*np.ravel(heads * (3 // len(heads))), jnr_db], np.float32)


def says(label):
    presence = {"none": (12, 0, 0), "unknown": (0, 0, 12)}.get(label, (0, 12, 0))
    return output(head({label: 12}, presence))


def items(count, **levels):
    made = np.zeros((count, LAYOUT.size), np.float32)
    usual = {"power": 1, "floor": 1, "diffuse": 1, "kurtosis": 2, "codes": 16}
    for name, value in (usual | levels).items():
        LAYOUT.field(made, "levels")[:, views.LEVELS.index(name)] = value
    return made


def judged(outputs, made=None, radar=RADAR, judge=None, frames=None, batch=None):
    """Every record of a whole stream."""
    outputs = np.array(outputs)
    made = items(len(outputs)) if made is None else made
    frames = make_frames(radar, len(outputs)) if frames is None else frames
    judge = judge or Judge(radar, description(radar))
    step = batch or len(outputs)
    parts = [slice(first, first + step) for first in range(0, len(outputs), step)]
    records = [
        each for part in parts for each in judge.judge(outputs[part], made[part], frames[part])
    ]
    return records + judge.finish()


def only(kind, records):
    return [record for record in records if record["type"] == kind]
