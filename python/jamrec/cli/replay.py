"""`jamrec replay`: classifies every CPI of recordings."""

import argparse
from contextlib import closing

from .. import records
from ..radar import Radar
from ..replay.outlets import Outlets
from ..session import Batch, load_background, load_classifier
from . import chain_options, options, replay_extras


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="recordings or folders; - for standard input"
    )
    options.add_radar_argument(parser)
    options.add_recording_arguments(parser)
    chain_options.add_arguments(parser)
    replay_extras.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    radar = Radar.load(args.radar)
    chain_options.chain_options(args)
    # A wrong path should be refused before anyone waits for a subscriber.
    load_classifier(args.model, args.device)
    load_background(args.background)
    with closing(Outlets(args.json, args.zmq, args.zmq_encoding)) as outlets:
        if not replay_extras.is_archive(args):
            _replay_file(args, radar, outlets)
            return 0
        if args.wait_for_subscriber:
            outlets.wait_for_subscriber()
        try:
            return replay_extras.replay_archive(args, radar, outlets.send)
        except KeyboardInterrupt:
            outlets.abandon()
            outlets.send(Batch([records.error("stopped before the last file", files_left=0)]))
            raise


def _replay_file(args: argparse.Namespace, radar: Radar, outlets: Outlets) -> None:
    from ..replay.pipeline import replay_recording

    with options.open_input(args, args.files[0], radar) as recording:
        outputs = replay_extras.FileOutputs(args, recording)

        def deliver(batch: Batch) -> None:
            outlets.send(batch)
            outputs.add(batch)

        if args.wait_for_subscriber:
            outlets.wait_for_subscriber()
        replay_recording(
            recording, deliver, on_interrupt=outlets.abandon, **chain_options.chain_options(args)
        )
        outputs.finish()
