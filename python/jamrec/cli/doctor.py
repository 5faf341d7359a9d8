"""`jamrec doctor`: finds the usual broken installations and gives the mend."""

import argparse

from ..doctor.companion import check_block_path, check_companion_python
from ..doctor.known_answer import check_known_answer
from ..doctor.runtime import check_blocks, check_gnuradio, check_packages

# Each check relies on those before it, so the first failure is the cause and ends the list.
CHECKS = (
    check_gnuradio,
    check_blocks,
    check_packages,
    check_block_path,
    check_companion_python,
    check_known_answer,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if gr-jamrec classifies correctly, otherwise 1."


def run(args: argparse.Namespace) -> int:
    for check in CHECKS:
        finding = check()
        print(f"{finding.status:<5} {finding.subject:<16} {finding.detail}", flush=True)
        if finding.mend:
            print(f"{'':<5} {'mend:':<16} {finding.mend}", flush=True)
        if finding.status == "fail":
            return 1
    return 0
