"""Ctrl-C and SIGTERM as a request to finish cleanly."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def stop_requests() -> Iterator[Callable[[], bool]]:
    """Yields a test for whether a stop was asked for. A second signal kills at once."""
    requested = False

    def request(*_: object) -> None:
        nonlocal requested
        requested = True
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    previous = {number: signal.signal(number, request) for number in STOP_SIGNALS}
    try:
        yield lambda: requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
