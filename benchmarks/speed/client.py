"""Runs a command and listens to its records, as a user's subscriber would."""

import os
import socket
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import zmq

_PATIENCE_MS = 60_000


@dataclass(frozen=True)
class Heard:
    """`streaming_s` runs from the `start` record to the `end` record."""

    streaming_s: float
    total_s: float
    peak_mb: float
    end: dict[str, Any]

    @property
    def rate(self) -> float:
        return self.end["samples"] / self.streaming_s


def free_address() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


def subscriber(address: str) -> zmq.Socket:
    listener: zmq.Socket = zmq.Context.instance().socket(zmq.SUB)
    listener.rcvtimeo, listener.reconnect_ivl, listener.linger = _PATIENCE_MS, 5, 0
    listener.subscribe(b"")
    listener.connect(address)
    return listener


def _peak_mb(pid: int) -> float:
    """From /proc, since a child's ru_maxrss starts at the size of its parent."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6 if "VmHWM" in status else 0


def listen(command: Sequence[str | os.PathLike[str]], address: str) -> Heard:
    """Runs a command that publishes on `address`, and checks that every CPI is heard."""
    launched = time.perf_counter()
    with (
        subscriber(address) as listener,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run,
    ):
        topic, body, cpis, peak_mb = b"", b"", 0, 0.0
        listener.recv_multipart()
        began = time.perf_counter()
        while topic != b"end":
            topic, body = listener.recv(), listener.recv()
            cpis += topic == b"cpi"
            if cpis % 32 == 1:
                peak_mb = max(peak_mb, _peak_mb(run.pid))
        streaming_s = time.perf_counter() - began
        complaints = run.communicate()[1]
    end = orjson.loads(body)
    if run.returncode or not 0 < cpis == end["classified"]:
        raise RuntimeError(f"{command} failed: heard {cpis} CPIs, then {end} and {complaints!r}")
    return Heard(streaming_s, time.perf_counter() - launched, peak_mb, end)


def replay(recording: Path, profile: Path, *options: str) -> Heard:
    address = free_address()
    publish = ["--zmq", address, "--wait-for-subscriber"]
    return listen(["jamrec", "replay", recording, "--radar", profile, *publish, *options], address)


def first_result_s(recording: Path, profile: Path) -> float:
    """From launching `jamrec replay --json` to reading its first `cpi` record."""
    launched = time.perf_counter()
    command = ["jamrec", "replay", str(recording), "--radar", str(profile), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        assert run.stdout is not None
        next(line for line in run.stdout if orjson.loads(line)["type"] == "cpi")
        elapsed_s = time.perf_counter() - launched
        run.stdout.read()
    return elapsed_s
