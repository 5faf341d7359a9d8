"""`jamrec sar`: false targets in SAR images."""

import argparse

from . import evaluate, focus, screen, simulate, train

_COMMANDS = {"screen": screen, "focus": focus, "simulate": simulate}
_COMMANDS |= {"train": train, "evaluate": evaluate}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="sar_command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        summary = module.__doc__
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))


def run(args: argparse.Namespace) -> int:
    return _COMMANDS[args.sar_command].run(args)
