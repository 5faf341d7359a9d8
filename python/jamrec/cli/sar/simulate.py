"""make false targets for tests: in chips, or in raw echoes"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ...errors import InputError
from ...files import atomic_write, check_writable
from ...radar import Radar
from ...recordings.folders import files_of
from ...sar.images import read_image
from ...sar.windows import linear_amplitude, unit_range
from ..quantities import finite, whole_number
from .options import add_echo_arguments, add_overwrite_argument, open_echoes

_MAX_TEMPLATE_SIDE = 512
_MAX_MISMATCH = 0.3


def _share(text: str) -> float:
    share = finite(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if abs(share) > _MAX_MISMATCH:
        raise argparse.ArgumentTypeError(f"{text} is over 30%: write five per cent as 5% or 0.05")
    return share


def _named_share(text: str) -> tuple[str, float]:
    name, _, share = text.partition("=")
    return name.replace("-", "_"), _share(share)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    chip = kinds.add_parser("chip", help="a false copy of a true chip")
    chip.add_argument("image", type=Path, metavar="IMAGE")
    how = chip.add_mutually_exclusive_group().add_argument
    how("--mismatch", type=_share, default=0.05, help="the jammer's error; default: 5%%")
    how("--paper", action="store_true", help="re-image and warp the whole chip, as the paper does")

    echoes = kinds.add_parser("echoes", help="raw echoes with a jammer's false target added")
    add_echo_arguments(echoes)
    add = echoes.add_argument
    add("--template", type=Path, required=True, metavar="IMAGE", help="a picture of the target")
    add_pixel = partial(
        add, type=whole_number(0), nargs=2, metavar=("ROW", "COLUMN"), required=True
    )
    add_pixel("--at", help="where in the focused image the target is aimed")
    add_pixel("--jammer", help="where in it the jammer stands")
    add("--peak-db", type=finite, default=35, help="over the image's median; default: %(default)s")
    add(
        "--mismatch",
        type=_named_share,
        action="append",
        default=[],
        metavar="NAME=5%",
        help="velocity, prf, height, look_angle, carrier, bandwidth or pulse_width; repeatable",
    )
    add("--synthesised", action="store_true", help="the jammer makes the whole range history")
    for each, name in ((chip, "FALSE.png"), (echoes, "ECHOES.npy")):
        each.add_argument("-o", "--output", type=Path, required=True, metavar=name)
        each.add_argument("--seed", type=whole_number(0), default=0)
        add_overwrite_argument(each)


def _read_template(path: Path) -> np.ndarray:
    pixels = read_image(path)
    if max(pixels.shape) > _MAX_TEMPLATE_SIDE:
        raise InputError(f"{path} is over {_MAX_TEMPLATE_SIDE} pixels a side: cut out one target")
    if not (chip := unit_range(linear_amplitude(pixels))).any():
        raise InputError(f"{path} is blank: give a picture of a target")
    return chip


def _false_chip(args: argparse.Namespace, rng: np.random.Generator) -> Image.Image:
    from ...sar.chips.forgery import forge, mismatched
    from ...sar.chips.reimaging import paper_false_chip

    chip = _read_template(args.image)
    if args.paper:
        false = paper_false_chip(chip, rng)
    else:
        false = forge(chip, mismatched(chip, abs(args.mismatch), azimuth_axis=0), rng)
    return Image.fromarray(np.rint(255 * false.clip(0, 1)).astype(np.uint8))


def _jammed_echoes(args: argparse.Namespace, rng: np.random.Generator) -> np.ndarray:
    from ...sar.chips.draws import random_phase
    from ...sar.echoes.deception import MISMATCH_NAMES, Jammer, Mismatch, plant
    from ...sar.echoes.strip import Strip

    if unknown := dict(args.mismatch).keys() - MISMATCH_NAMES:
        raise InputError(f"no mismatch {min(unknown)!r}: choose from {', '.join(MISMATCH_NAMES)}")
    if abs(args.peak_db) > 120:
        raise InputError("--peak-db must lie within ±120")
    picture = _read_template(args.template)
    recording, geometry = open_echoes(args)
    with recording:
        strip = Strip(recording, geometry, autofocus=not args.no_autofocus)
        if (np.array([args.at, args.jammer]) >= strip.shape).any():
            raise InputError(f"--at and --jammer must lie within the image, which is {strip.shape}")
        level = np.median(np.abs(next(strip.image_rows()))) * 10 ** (args.peak_db / 20)
        echoes = strip.read(0, strip.shape[0])
    row, column = args.jammer
    jammer = Jammer(row, column, Mismatch(**dict(args.mismatch)), args.synthesised)
    scatterers = level * picture * random_phase(rng, picture.shape)
    plant(echoes, strip.focuser.grid, jammer, scatterers, *args.at)
    # So that the same profile fits this file, its pulses begin at `first_pulse` too.
    columns = strip.shape[1]
    lead = round(Radar.load(args.radar).first_pulse or 0) % columns
    return np.pad(echoes.ravel(), (lead, columns - lead)).reshape(-1, columns) if lead else echoes


def run(args: argparse.Namespace) -> int:
    sources = [args.image] if args.kind == "chip" else files_of(args.echoes)
    check_writable(args.output, args.overwrite, sources)
    suffix = ".png" if args.kind == "chip" else ".npy"
    if args.output.suffix.lower() != suffix:
        raise InputError(f"{args.output} will be a {suffix} file: end its name so")
    rng = np.random.default_rng(args.seed)
    with atomic_write(args.output) as file:
        if args.kind == "chip":
            _false_chip(args, rng).save(file, "PNG")
        else:
            np.save(file, _jammed_echoes(args, rng))
    return 0
