"""The generated programs are run directly, since `grcc -r` exits 0 even when they die."""

import ast
import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from gnuradio.jamrec import records
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.live.subscriber import subscribe

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"


@pytest.fixture
def address():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"tcp://127.0.0.1:{free.getsockname()[1]}"


@pytest.fixture
def replay(programs, address, tmp_path):
    """The command line of the file example, on six CPIs of SMSP."""
    profile, scene = str(EXAMPLES / "radars/demo.toml"), str(tmp_path / "scene")
    assert main(["simulate", scene, "--radar", profile, "--scenario", "SMSP", "--cpis", "6"]) == 0
    options = ["--recording", f"{scene}.sigmf-meta", "--address", address]
    return [sys.executable, programs / "file_to_zmq.py", *options]


def test_every_example_compiles(programs):
    for example in EXAMPLES.glob("*.grc"):
        assert ast.parse((programs / f"{example.stem}.py").read_text()).body


def test_a_file_reaches_a_subscriber_to_the_last_record(replay, address):
    with subscribe(address, 2**20) as results, subprocess.Popen(replay) as sender:
        found = []
        while not any(record["type"] == "end" for record in found) and results.poll(60_000):
            found.append(records.decode(results.recv_multipart()[1]))
    assert sender.returncode == 0
    assert [record["label"] for record in found if record["type"] == "cpi"] == ["SMSP"] * 6
    assert found[-1]["classified"] == 6


def test_the_stock_subscriber_prints_the_results(replay, address, programs):
    command = [sys.executable, "-u", programs / "subscriber.py", "--address", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as subscriber:
        try:
            subprocess.run([*replay, "--encoding", "pmt"], check=True)
            printed = "".join(iter_until(subscriber.stdout, "(type . end)"))
        finally:
            subscriber.terminate()
    assert printed.count("(candidate . SMSP)") == 6


def iter_until(lines, last):
    for line in lines:
        yield line
        if last in line:
            return


@pytest.mark.parametrize("name", ["simulated_display", "stages"])
def test_a_window_shows_the_first_jammer_of_the_tour(programs, name, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    command = [sys.executable, HERE / "drive_window.py", programs / f"{name}.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Traceback" not in done.stderr
    shown = json.loads(done.stdout)
    assert shown["verdict"].split(":")[0] in ("SN", "NC")
    assert shown["history"][0] == "none"
    assert min(shown["contrasts"]) > 0
