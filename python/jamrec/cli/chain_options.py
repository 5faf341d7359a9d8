"""Options shared by the commands that classify a stream and hand out records."""

import argparse
from typing import Any

from ..errors import InputError
from ..verdict.settings import VOTES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    judging = parser.add_argument_group("classifying")
    judging.add_argument("--model", metavar="PATH", help="a model file, in place of the default")
    judging.add_argument("--device", default="auto", help="auto (default), cpu, cuda or cuda:N")
    judging.add_argument("--background", metavar="FILE", help="from `jamrec calibrate`")
    judging.add_argument(
        "--vote",
        choices=VOTES,
        help="the paper's vote or the calibrated one (default: the model's choice)",
    )
    results = parser.add_argument_group("results")
    results.add_argument("--json", action="store_true", help="print records as JSON Lines")
    results.add_argument(
        "--zmq", metavar="ADDRESS", help="publish records, for example on tcp://127.0.0.1:5555"
    )
    results.add_argument(
        "--zmq-encoding",
        choices=["json", "pmt"],
        default="json",
        help="pmt suits GNU Radio's ZMQ SUB Message Source (default json)",
    )
    results.add_argument(
        "--wait-for-subscriber", action="store_true", help="start only once one has connected"
    )


def chain_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords that `recognition_chain`, `replay_recording` and `Recognizer` share."""
    if args.wait_for_subscriber and not args.zmq:
        raise InputError("--wait-for-subscriber has nothing to wait on: add --zmq ADDRESS")
    return {name: getattr(args, name) for name in ("model", "device", "background", "vote")}
