"""The entry point: picks a subcommand and turns its failures into exit statuses."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..errors import InputError, RunError
from ..terminal import notify

_GRACE_S = 5

COMMANDS = {
    "replay": "classify every CPI of recordings",
    "live": "classify what a radio receives",
    "inspect": "describe a recording and estimate its radar profile",
    "calibrate": "learn the unjammed background from a clean recording",
    "simulate": "write labelled SigMF recordings",
    "train": "train a model",
    "evaluate": "score a model",
    "reproduce": "make the MDFNet paper's tables and plots",
    "watch": "follow running receivers",
    "doctor": "check the installation",
    "sar": "find false targets in SAR images",
    "demo": "replay a simulated recording and compare with the truth",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


class _Terminated(KeyboardInterrupt):
    """SIGTERM ends a command as Ctrl-C does, which leaves no partial files behind."""


def _terminate(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.alarm(_GRACE_S)  # which kills a command that is stuck, as on a silent pipe
    raise _Terminated


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command is imported: the others may need PyTorch or Qt."""
    parser = _Parser(prog="jamrec", description="Recognise the jamming in a radar's signal.")
    parser.add_argument("--version", action="version", version=f"gr-jamrec {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            import_module(f".{name}", __package__).add_arguments(subparser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 when done, 2 for unusable input or options, 1 for a failure while running."""
    argv = sys.argv[1:] if argv is None else list(argv)
    # GNU Radio logs to stdout by default, which would corrupt --json.
    os.environ["GR_CONF_LOG_LOG_FILE"] = "stderr"
    # OpenBLAS's idle threads spin, on the cores that the stream needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, _terminate)
    try:
        args = _parser(argv[0] if argv else None).parse_args(argv)
        return import_module(f".{args.command}", __package__).run(args)
    except InputError as error:
        return _fail(error, 2)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (RunError, OSError) as error:
        return _fail(error, 1)
    except KeyboardInterrupt as interrupt:
        return 128 + (signal.SIGTERM if isinstance(interrupt, _Terminated) else signal.SIGINT)


def _fail(error: Exception, status: int) -> int:
    notify(error)
    return status
