"""say whether each target is true or false"""

import argparse
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ... import records
from ...errors import InputError
from ...files import atomic_write, check_writable, make_folder
from ...report.page import check_report_path
from ...sar.detection import DEFAULT_THRESHOLD_DB, detect_checked
from ...sar.images import VERDICTS_SUFFIX, find_images, read_image
from ...sar.picture import draw_picture
from ...sar.report import write_report
from ...sar.screener import Screener
from ...sar.screening import Screened, screen_chip_files, screen_scene_files
from ...sar.voc import VocBoxes
from ...terminal import notify, plain
from ..quantities import positive
from .options import add_overwrite_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="+", type=Path, metavar="IMAGE", help="PNG, JPEG, TIFF, .npy, or a folder")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--scene", action="store_true", help="find the targets by CFAR")
    where("--boxes", type=Path, metavar="XML", help="take them from VOC XML: a file or a folder")
    add(
        "--threshold-db",
        type=positive,
        default=DEFAULT_THRESHOLD_DB,
        metavar="DB",
        help="for --scene: how far over its clutter a target stands; default: %(default)s",
    )
    add("--json", action="store_true", help="print JSON Lines")
    add("--pictures", type=Path, metavar="DIR", help="draw the verdicts into a PNG for each image")
    add("--report", type=Path, metavar="FILE.html", help="write a page of pictures and counts")
    add("--zmq", metavar="ADDRESS", help="also publish the records")
    add("--wait-for-subscriber", action="store_true", help="with --zmq: start once someone listens")
    add("--model", metavar="PATH", help="replaces the shipped amplitude or phase model")
    add_overwrite_argument(parser)


def _results(args: argparse.Namespace, paths: list[Path]) -> Iterator[Screened]:
    screener = Screener(args.model)
    if args.scene:
        return screen_scene_files(
            screener, paths, lambda path, scene: detect_checked(path, scene, args.threshold_db)
        )
    if not args.boxes:
        return screen_chip_files(screener, paths)
    annotated = VocBoxes(args.boxes, paths)
    return screen_scene_files(screener, paths, lambda path, _: annotated.of(path))


def _picture_paths(args: argparse.Namespace, paths: list[Path]) -> dict[Path, Path]:
    """The images' own tree is kept, because chips of different folders share names."""
    root = os.path.commonpath([os.path.normpath(path.absolute().parent) for path in paths])
    pictures = {}
    for path in paths:
        picture = args.pictures / f"{os.path.relpath(path, root)}{VERDICTS_SUFFIX}"
        make_folder(picture.parent)
        check_writable(picture, args.overwrite)
        pictures[path] = picture
    return pictures


def _draw(result: Screened, picture: Path) -> None:
    with atomic_write(picture) as file:
        draw_picture(read_image(result.path), result.targets).save(file, "PNG")


def _text(targets: list[records.Record]) -> bytes:
    def line(target: records.Record) -> str:
        place = " x {0}-{2} y {1}-{3}".format(*target["box"]) if "box" in target else ""
        return f"{target['label']:5} {target['confidence']:.2f}  {plain(target['file'])}{place}\n"

    return "".join(map(line, targets)).encode()


def run(args: argparse.Namespace) -> int:
    if args.wait_for_subscriber and not args.zmq:
        raise InputError("--wait-for-subscriber needs --zmq ADDRESS")
    logging.getLogger("tifffile").setLevel(logging.ERROR)  # it frets over valid no-data marks
    paths = list(find_images(args.images))
    results = _results(args, paths)
    if args.report:
        check_report_path(args.report)
    reported = []
    pictures = _picture_paths(args, paths) if args.pictures else {}
    encode = records.encode_lines if args.json else _text
    counts = Counter({"true": 0, "false": 0, "failed": 0})
    with ExitStack() as stack:
        if args.zmq:
            from ...publisher import Publisher

            publisher = Publisher(args.zmq)
            stack.callback(publisher.close)
            if args.wait_for_subscriber:
                publisher.wait_for_subscriber()
        for result in results:
            if args.report:
                reported.append(result)
            if result.error:
                notify(result.error)
                counts["failed"] += 1
                continue
            counts.update(target["label"] for target in result.targets)
            sys.stdout.buffer.write(encode(result.targets))
            if args.zmq:
                publisher.send(result.targets)
            if pictures:
                _draw(result, pictures[result.path])
        if args.zmq:
            publisher.send([records.end(targets=dict(counts))])
    sys.stdout.flush()
    if args.report:
        write_report(args.report, reported)
    if not args.json and counts["failed"] < len(paths):
        print(f"{counts['true']} true, {counts['false']} false")
    return 2 if counts["failed"] else 0
