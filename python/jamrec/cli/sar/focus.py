"""turn raw echoes into a complex image"""

import argparse
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import atomic_write, check_writable
from ...recordings.folders import files_of
from ...sar.images import read_image
from .options import add_echo_arguments, add_overwrite_argument, open_echoes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_echo_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="IMAGE.npy", help="the complex image")
    add("--picture", type=Path, metavar="IMAGE.png", help="also a picture to look at")
    add_overwrite_argument(parser)


def run(args: argparse.Namespace) -> int:
    from ...sar.echoes.strip import Strip
    from ...sar.picture import draw_picture

    for path, suffix in ((args.output, ".npy"), (args.picture, ".png")):
        if path is not None:
            check_writable(path, args.overwrite, files_of(args.echoes))
            if path.suffix.lower() != suffix:
                raise InputError(f"{path} will be a {suffix} file: end its name so")
    recording, geometry = open_echoes(args)
    with recording, atomic_write(args.output) as file:
        strip = Strip(recording, geometry, autofocus=not args.no_autofocus)
        header = {"descr": "<c8", "fortran_order": False, "shape": strip.shape}
        np.lib.format.write_array_header_1_0(file, header)
        for rows in strip.image_rows():
            file.write(rows.data)
    if args.picture:
        with atomic_write(args.picture) as file:
            draw_picture(read_image(args.output)).save(file, "PNG")
    grid = strip.focuser.grid
    print(
        f"{args.output}: {strip.shape[0]} rows of {grid.row_m:.2f} m, "
        f"{grid.columns} columns of {grid.column_m:.2f} m; "
        f"Doppler centroid {grid.geometry.doppler_centroid_hz:.0f} Hz, "
        f"velocity {grid.geometry.velocity_mps:.1f} m/s"
    )
    return 0
