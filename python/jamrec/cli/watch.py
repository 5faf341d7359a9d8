"""`jamrec watch`: the news from several receivers, above a status line for each."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

import zmq
from tqdm import tqdm

from ..live.narration import short_line
from ..live.receiver_state import ReceiverState
from ..live.signals import stop_requests
from ..live.subscriber import subscribe
from .quantities import positive

MAX_RECORD_BYTES = 2**20
REFRESH_S = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "addresses", nargs="+", metavar="ADDRESS", help="a receiver's --zmq address"
    )
    parser.add_argument(
        "--timeout",
        type=positive,
        default=4.0,
        metavar="SECONDS",
        help="silence after which a receiver counts as dead (default: %(default)g)",
    )
    parser.add_argument(
        "--until-end",
        action="store_true",
        help="exit once each has run and stopped; status 1 if one died or failed",
    )


def run(args: argparse.Namespace) -> int:
    with ExitStack() as stack:
        stop_requested = stack.enter_context(stop_requests())
        receivers = {
            stack.enter_context(subscribe(address, MAX_RECORD_BYTES)): ReceiverState(
                address, args.timeout, time.monotonic()
            )
            for address in dict.fromkeys(args.addresses)
        }
        width = max(len(address) for address in args.addresses)
        rows = [stack.enter_context(_status_row(index)) for index in range(len(receivers))]
        while not stop_requested():
            for address, news in _listen(receivers, REFRESH_S):
                tqdm.write(short_line(f"{time.strftime('%H:%M:%S')}  {address:<{width}}  {news}"))
            for row, receiver in zip(rows, receivers.values(), strict=True):
                row.set_description_str(
                    short_line(f"{receiver.address:<{width}}  {receiver.summary()}")
                )
            sys.stdout.flush()
            statuses = {receiver.exit_status for receiver in receivers.values()}
            if args.until_end and None not in statuses:
                return int(any(statuses))
    return 0


def _status_row(position: int) -> tqdm:
    """A line that stays at the foot of a terminal, and is left out of a pipe."""
    return tqdm(
        bar_format="{desc}",
        position=position,
        file=sys.stdout,
        disable=None,
        leave=False,
        dynamic_ncols=True,
    )


def _listen(
    receivers: dict[zmq.Socket, ReceiverState], seconds: float
) -> Iterator[tuple[str, str]]:
    poller = zmq.Poller()
    for socket in receivers:
        poller.register(socket, zmq.POLLIN)
    deadline = time.monotonic() + seconds
    while (left_s := deadline - time.monotonic()) > 0:
        for socket, _ in poller.poll(1 + int(1000 * left_s)):
            receiver = receivers[socket]
            for news in receiver.hear(socket.recv_multipart()[-1], time.monotonic()):
                yield receiver.address, news
    for receiver in receivers.values():
        for news in receiver.check(time.monotonic()):
            yield receiver.address, news
