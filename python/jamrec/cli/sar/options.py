"""Options that several SAR commands share."""

import argparse
import os
from pathlib import Path

from ...errors import InputError
from ...radar import Radar
from ...recordings import Recording
from ...sar.echoes.geometry import Geometry
from ..options import add_data_argument, add_radar_argument, add_recording_arguments, open_input
from ..quantities import finite, non_negative, positive, whole_number


def add_overwrite_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace outputs that exist")


def add_echo_arguments(parser: argparse.ArgumentParser) -> None:
    """The raw recording, its radar and its geometry."""
    add = parser.add_argument
    add("echoes", type=Path, metavar="FILE", help="raw echoes, one pulse after another")
    add_radar_argument(parser)
    add("--velocity", type=positive, required=True, metavar="M/S", help="of the platform")
    add(
        "--near-range",
        type=non_negative,
        required=True,
        metavar="M",
        help="slant range of a pulse's first stored sample",
    )
    add(
        "--doppler-centroid",
        type=finite,
        metavar="HZ",
        help="with its ambiguity; default: estimated from the echoes",
    )
    add("--no-autofocus", action="store_true", help="take the velocity exactly as given")
    add_recording_arguments(parser)


def open_echoes(args: argparse.Namespace) -> tuple[Recording, Geometry]:
    geometry = Geometry(args.velocity, args.near_range, args.doppler_centroid)
    if str(args.echoes) == "-":
        raise InputError("focusing reads the echoes more than once: give a file, not stdin")
    radar = Radar.load(args.radar)
    # Stated, the pulses' timing carries over a --start.
    recording = open_input(args, args.echoes, radar.replace(first_pulse=radar.first_pulse or 0))
    if recording.radar.first_pulse is None and recording.radar.window is None:
        recording.close()
        raise InputError(
            f"{args.echoes} has a gap of unknown length before --start: set first_pulse in the "
            "profile to a pulse after it"
        )
    return recording, geometry


def add_bench_arguments(parser: argparse.ArgumentParser) -> None:
    """The measured data and the machine."""
    add = parser.add_argument
    add_data_argument(parser)
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    add("--workers", type=whole_number(0), help="processes that make chips; default: one a core")


def workers(args: argparse.Namespace) -> int:
    # The workers inherit this, and would otherwise each start a thread for every core.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    return args.workers or len(os.sched_getaffinity(0))
