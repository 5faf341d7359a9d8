"""jamrec inspect: what is in a recording, and a radar profile estimated from it."""

import argparse
import sys

from ..errors import InputError
from ..files import check_writable
from ..inspection.estimate import Sighting, estimated_radar, sight_recording
from ..inspection.levels import Levels, examined_samples, measure_levels
from ..inspection.misfit import describe_misfit
from ..profile import save_profile
from ..radar import Radar
from ..recordings import Recording
from ..recordings.folders import files_of
from ..recordings.segments import format_time
from ..recordings.stored import StoredSamples
from ..units import si
from . import options

Rows = list[tuple[str, str]]

_STAGGER_NOTE = (
    "that PRI holds {} like pulses: several echoes, or a stagger, which is not supported"
)
_BLUNT_NOTE = (
    "the pulse has no sharp ends, so its width and bandwidth may be too small: "
    "is it tapered, an extended echo, or in clutter?"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a recording, or - for standard input")
    parser.add_argument("-o", "--output", metavar="R.toml", help="write the estimated profile")
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    options.add_radar_argument(parser, required=False)
    options.add_recording_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output:
        check_writable(args.output, args.overwrite, files_of(args.file))
    radar = Radar.load(args.radar) if args.radar else None
    with options.open_input(args, args.file, radar) as recording:
        levels = measure_levels(examined_samples(recording))
        if levels.examined == 0:
            raise InputError(f"{args.file}: there are no samples to inspect")
        sighting = sight_recording(recording)
        rows = _file_rows(recording) + _level_rows(levels, recording.length)
        rows += _pulse_rows(sighting, recording.sample_rate)
        if radar:
            rows.append(
                ("Profile", describe_misfit(recording) or "no visible pulse contradicts it")
            )
    for name, text in rows + [("Note", note) for note in recording.notes]:
        print(f"{name:<13}{text}")
    if args.output:
        save_profile(estimated_radar(sighting, recording.sample_rate), args.output, args.overwrite)
        gated = " If the pulses are range-gated, correct pri and add window."
        advice = gated if recording.contents.pulse_length else ""
        tuned = " (Frequency + Offset, if nothing converted it)" if recording.frequency else ""
        print(
            f"Wrote {args.output}. Check pulses, and add carrier{tuned}.{advice}", file=sys.stderr
        )
    return 0


def _file_rows(recording: Recording) -> Rows:
    contents, rate, length = recording.contents, recording.sample_rate, recording.length
    kind = contents.format
    if isinstance(contents.samples, StoredSamples):
        kind += f", {contents.samples.sample_type.name}"
        kind += f", {contents.samples.channels} channels" * (contents.samples.channels > 1)
    rows = [("File", str(recording.path)), ("Format", kind)]
    if length is not None:
        extent = f" ({si(length / rate, 's')})" if rate else ""
        if per_pulse := contents.pulse_length:
            extent = f" ({length // per_pulse} pulses of {per_pulse})"
        rows.append(("Samples", f"{length}{extent}"))
    rows.append(("Sample rate", si(rate, "S/s", 9) if rate else "not stated; see --sample-rate"))
    if recording.frequency is not None:
        rows.append(("Frequency", si(recording.frequency, "Hz", 9)))
    if recording.segments[0].time:
        rows.append(("Start time", format_time(recording.segments[0].time)))
    if breaks := recording.segments[1:]:
        gaps = sum(segment.lost_samples != 0 for segment in breaks)
        rows.append(("Breaks", f"gaps: {gaps}, retunes: {len(breaks) - gaps}"))
    return rows


def _level_rows(levels: Levels, length: int | None) -> Rows:
    part = f" (in {levels.examined} of the samples)" if levels.examined != length else ""
    clipping = f"{100 * levels.clipped:.3g}% of samples: lower the gain"
    rows = [
        ("Level", f"mean {levels.mean_db:.1f} dBFS, peak {levels.peak_db:.1f} dBFS{part}"),
        ("DC", f"{levels.dc_db:.1f} dBFS"),
        ("Clipping", clipping if levels.clipped else "none"),
    ]
    if levels.non_finite:
        rows.append(("NaN or Inf", f"{levels.non_finite} samples: is the sample type right?"))
    return rows


def _pulse_rows(sighting: Sighting, rate: float | None) -> Rows:
    def time(samples: float, digits: int) -> str:
        count = f"{samples:.{digits}g} samples"
        return f"{si(samples / rate, 's', digits)} ({count})" if rate else count

    def frequency(cycles: float) -> str:
        return si(cycles * rate, "Hz") if rate else f"{cycles:.4f} of the sample rate"

    pulse, repetition = sighting.pulse, sighting.repetition
    if pulse is None:
        repeats = (
            f", but the signal repeats every {time(repetition.period, 8)}" if repetition else ""
        )
        return [("Pulses", f"none visible{repeats}")]
    sweep = "down" if pulse.slope < 0 else "up"
    if pulse.measured is not None:
        sweep = "not a linear chirp; the profile takes the measured pulse as its reference"
    rows = [
        ("PRI", time(repetition.period, 8) if repetition else "no steady interval"),
        ("Pulse width", time(pulse.length, 5)),
        ("Bandwidth", frequency(pulse.bandwidth)),
        ("Sweep", sweep),
        ("Offset", frequency(pulse.centre)),
    ]
    if sighting.positions > 1:
        rows.append(("Note", _STAGGER_NOTE.format(sighting.positions)))
    if not sighting.sharp:
        rows.append(("Note", _BLUNT_NOTE))
    return rows
