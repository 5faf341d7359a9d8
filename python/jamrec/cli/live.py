"""`jamrec live`: classifies what a radio receives."""

import argparse
import math
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from ..blocks.chain import recognition_chain
from ..live.capture import Capture
from ..live.narration import narrate, short_line
from ..live.session import LiveSession
from ..live.signals import stop_requests
from ..publisher import Publisher
from ..session import Batch, load_background, load_classifier, print_warnings
from ..terminal import notify
from . import chain_options
from .quantities import non_negative, positive, whole_number
from .radio_options import add_radio_arguments, load_radar, open_radio


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_radio_arguments(parser)
    chain_options.add_arguments(parser)
    option = parser.add_argument_group("running").add_argument
    option("--duration", type=positive, metavar="SECONDS", help="default: until Ctrl-C")
    option(
        "--watchdog",
        type=non_negative,
        default=5.0,
        metavar="SECONDS",
        help="fail when the radio is silent this long; 0 never does (default: %(default)g)",
    )
    option("--capture", type=Path, metavar="DIR", help="save the IQ around each event as SigMF")
    option(
        "--capture-limit",
        type=positive,
        default=1000.0,
        metavar="MB",
        help="stop capturing when DIR holds this much (default: %(default)g)",
    )
    option(
        "--capture-cpis",
        type=whole_number(1),
        default=8,
        metavar="N",
        help="CPIs saved on each side of an event (default: %(default)d)",
    )


def run(args: argparse.Namespace) -> int:
    radar = load_radar(args)
    options = chain_options.chain_options(args)
    # Opening a radio takes seconds, so whatever can be refused without it is refused first.
    load_classifier(args.model, args.device)
    load_background(args.background)
    with ExitStack() as stack:
        publisher = None
        if args.zmq:
            publisher = Publisher(args.zmq, args.zmq_encoding, live=True)
            stack.enter_context(closing(publisher))
        radio, radar = open_radio(args, radar)
        details = {"source": radio.name, "frequency": radio.frequency}
        chain = recognition_chain(radar, live=True, details=details, quiet=True, **options)
        session = LiveSession(radio, chain)
        if publisher is not None:
            chain.subscribe(publisher.send_batch)
        chain.subscribe(_print_json if args.json else _print_news)
        chain.subscribe(print_warnings)
        if args.capture is not None:
            cap_bytes = args.capture_limit * 1e6
            capture = Capture(args.capture, radar, args.capture_cpis, cap_bytes, notify)
            session.tap(stack.enter_context(capture).history)
            chain.subscribe(capture.note)
        if publisher is not None and args.wait_for_subscriber:
            notify(f"waiting for a subscriber on {publisher.address}")
            publisher.wait_for_subscriber()
        with stop_requests() as stop_requested:
            session.run(stop_requested, args.watchdog or math.inf, args.duration or math.inf)
    chain.raise_failure()
    return 0


def _print_json(batch: Batch) -> None:
    sys.stdout.buffer.write(b"".join(batch.lines))
    sys.stdout.buffer.flush()


def _print_news(batch: Batch) -> None:
    for record in batch.records:
        # The command itself reports a failure, on stderr.
        if record["type"] != "error" and (news := narrate(record)):
            print(time.strftime("%H:%M:%S"), short_line(news), sep="  ", flush=True)
