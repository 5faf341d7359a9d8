"""The result of one check, and a way to try code that may crash the interpreter."""

import subprocess
import sys
from dataclasses import dataclass
from typing import Literal

PROBE_TIMEOUT_S = 120


@dataclass(frozen=True)
class Finding:
    """`warn` is for what only Companion needs; after `fail` nothing can be classified."""

    status: Literal["ok", "warn", "fail"]
    subject: str
    detail: str
    mend: str = ""


@dataclass(frozen=True)
class Probe:
    passed: bool
    output: str
    errors: str

    @property
    def cause(self) -> str:
        return self.errors.strip().rpartition("\n")[2] or "the interpreter crashed"


def probe(code: str, python: str = sys.executable) -> Probe:
    """Runs `code` in a fresh interpreter: a mismatched extension module can kill its process."""
    try:
        done = subprocess.run(
            [python, "-P", "-c", code], capture_output=True, text=True, timeout=PROBE_TIMEOUT_S
        )
    except subprocess.TimeoutExpired:
        return Probe(False, "", f"no answer within {PROBE_TIMEOUT_S} s")
    return Probe(done.returncode == 0, done.stdout.strip(), done.stderr)
