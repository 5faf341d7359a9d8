"""jamrec simulate: labelled SigMF recordings."""

import argparse
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..files import make_folder
from ..labels import TYPES
from ..radar import Radar
from ..simulation import MIXES, draw
from ..simulation.export import write_example, write_stream
from ..simulation.radars import RAJ_RADAR
from ..simulation.scenarios import SCENARIOS, scenario
from ..simulation.stream import Spell
from ..terminal import notify
from .options import add_radar_argument
from .quantities import finite, whole_number

_TOUR_JNR_DB = 10.0
_USUAL_CPIS = 48
_JNR_LIMIT_DB = 120
_SAMPLE_BYTES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("output", type=Path, help="the recording's name; with --mix, a folder")
    add_radar_argument(parser, required=False)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--scenario",
        choices=SCENARIOS,
        default="tour",
        metavar="NAME",
        help=f"one continuous recording: {', '.join(SCENARIOS)} (default: tour)",
    )
    kind.add_argument(
        "--mix",
        choices=MIXES,
        metavar="NAME",
        help=f"a recording for each of many unrelated CPIs: {', '.join(MIXES)}",
    )
    add(
        "--cpis", type=whole_number(1), metavar="N", help=f"default: a whole tour, or {_USUAL_CPIS}"
    )
    add(
        "--type", choices=TYPES, metavar="TYPE", help="only this type, in a raj, scaled or busy mix"
    )
    add("--jnr", type=finite, metavar="DB", help="default: 10 in a scenario; drawn in a mix")
    add("--busy", action="store_true", help="clutter, leakage and more targets, in a scenario")
    add("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    add("--overwrite", action="store_true", help="replace files that exist")


def run(args: argparse.Namespace) -> int:
    _check(args)
    radar = Radar.load(args.radar) if args.radar else None
    if radar and radar.sample_rate is None:
        raise InputError(f"{args.radar} has no sample_rate, which a simulation needs: add one")
    if radar and radar.first_pulse:
        # Simulated pulses start at sample 0, whatever the recording that the profile was made for.
        radar = radar.replace(first_pulse=0)
    if args.mix:
        _write_mix(args, radar)
    else:
        _write_scenario(args, radar or RAJ_RADAR)
    return 0


def _check(args: argparse.Namespace) -> None:
    fixable = args.mix in ("raj", "scaled", "busy")
    if args.type and not fixable:
        raise InputError(f"--type needs --mix raj, scaled or busy; or use --scenario {args.type}")
    if args.mix and args.jnr is not None and not fixable:
        raise InputError(f"--mix {args.mix} draws its own strengths: leave out --jnr")
    if args.mix and args.busy:
        raise InputError("--busy belongs to a scenario: use --mix busy, or leave out --mix")
    if abs(args.jnr or 0) > _JNR_LIMIT_DB:
        raise InputError(f"--jnr is in decibels, from -{_JNR_LIMIT_DB} to {_JNR_LIMIT_DB}")


def _write_scenario(args: argparse.Namespace, radar: Radar) -> None:
    if args.output.is_dir():
        raise InputError(
            f"{args.output} is a folder: name the recording, as {args.output / 'tour'}"
        )
    jnr_db = _TOUR_JNR_DB if args.jnr is None else args.jnr
    stream = scenario(args.scenario, radar, args.seed, args.busy, jnr_db=jnr_db)
    if args.jnr is not None and not any(isinstance(each, Spell) for each in stream.jamming):
        notify(f"--jnr has no effect on the scenario {args.scenario}")
    count = args.cpis or stream.period_cpis or _USUAL_CPIS
    _check_space(args.output, count * radar.cpi_samples)
    profile = write_stream(args.output, radar, map(stream.cpi, _progress(count)), args.overwrite)
    replay = ["jamrec", "replay", str(profile.with_suffix(".sigmf-meta")), "--radar", str(profile)]
    print(f"Wrote {count} CPIs. Try: {shlex.join(replay)}")


def _write_mix(args: argparse.Namespace, radar: Radar | None) -> None:
    count = args.cpis or _USUAL_CPIS
    _check_space(args.output, count * (radar or RAJ_RADAR).cpi_samples)
    make_folder(args.output)
    for index in _progress(count):
        example = draw(args.mix, args.seed, index, radar, label=args.type, jnr_db=args.jnr)
        write_example(args.output / f"{args.mix}-{args.seed}-{index:06d}", example, args.overwrite)
    folder = shlex.quote(str(args.output))
    print(f"Wrote {count} recordings. Try: jamrec evaluate --recordings {folder}")


def _check_space(path: Path, samples: int) -> None:
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    needed, free = samples * _SAMPLE_BYTES, shutil.disk_usage(folder).free
    if needed > free:
        raise InputError(
            f"that is {needed / 1e9:,.1f} GB, and {folder} has {free / 1e9:,.1f}: lower --cpis"
        )


def _progress(count: int) -> Iterable[int]:
    return tqdm(range(count), unit="CPI", disable=None, leave=False, delay=0.5)
