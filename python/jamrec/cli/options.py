"""Options shared by the commands that take a radar profile or read recordings."""

import argparse
import os
from pathlib import Path
from typing import Any

from ..radar import Radar
from ..recordings import Recording, open_recording

_RECORDING_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {"metavar": "TYPE", "help": "sample type of raw files: cf32, cs16, cs8, cu8, ..."},
    "sample_rate": {
        "type": float,
        "metavar": "HZ",
        "help": "the true sample rate, in place of the file's and the profile's",
    },
    "start": {"type": float, "metavar": "SECONDS", "help": "skip this much of the recording"},
    "duration": {"type": float, "metavar": "SECONDS", "help": "read no more than this"},
    "swap_iq": {"action": "store_true", "help": "the file holds Q before I"},
    "channel": {"type": int, "default": 0, "metavar": "N", "help": "which channel, from 0"},
    "channels": {
        "type": int,
        "default": 1,
        "metavar": "N",
        "help": "how many channels a raw file interleaves",
    },
    "channel_block": {
        "type": int,
        "default": 1,
        "metavar": "SAMPLES",
        "help": "samples of one channel before the next, in a raw file (default 1)",
    },
    "member": {"metavar": "NAME", "help": "which .mat variable, or recording of a SigMF archive"},
    "pulse_axis": {
        "choices": ["rows", "columns"],
        "help": "what holds one pulse, in a matrix whose shape leaves that open",
    },
}


def add_radar_argument(parser: argparse.ArgumentParser, required: bool = True) -> None:
    """Adds --radar; its value is a path for `Radar.load`."""
    parser.add_argument("--radar", required=required, metavar="R.toml", help="the radar's profile")


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        default=os.environ.get("JAMREC_DATA", "../shared/data"),
        help="measured data, in iq/ and sar/; default: $JAMREC_DATA, or else ../shared/data",
    )


def add_recording_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds one option for each keyword of `open_recording`."""
    group = parser.add_argument_group("reading the recording")
    for name, settings in _RECORDING_OPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", **settings)


def recording_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those options as keywords for `open_recording`."""
    return {name: getattr(args, name) for name in _RECORDING_OPTIONS}


def open_input(
    args: argparse.Namespace, path: str | os.PathLike[str], radar: Radar | None
) -> Recording:
    """Opens a recording as the options say. Go on with its `.radar`, not with `radar`."""
    return open_recording(path, radar, **recording_options(args))
