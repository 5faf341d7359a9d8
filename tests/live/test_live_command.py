import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import zmq
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.live.simulated import DEMO_RADAR

ROOT = Path(__file__).parents[2]
PROFILE = str(ROOT / "examples/radars/demo.toml")


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_spell_and_ends_cleanly(number):
    command = [sys.executable, ROOT / "apps/jamrec_live.py", "--simulate", "ISRR", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as live:
        found = [json.loads(live.stdout.readline())]
        while found[-1]["type"] != "event":
            found.append(json.loads(live.stdout.readline()))
        live.send_signal(number)
        found += parse(live.stdout.read())
        assert live.stderr.read() == b""
    assert live.returncode == 0
    start, *_, closing, end = found
    assert start["source"] == "simulator"
    assert (closing["type"], closing["state"], closing["label"]) == ("event", "end", "ISRR")
    assert end["classified"] == sum(record["type"] == "cpi" for record in found)
    assert end["classified"] + end["skipped"] == end["samples"] // DEMO_RADAR.cpi_samples


def test_a_silent_radio_gets_heartbeats_and_then_the_watchdog(capfd):
    with zmq.Context() as context, context.socket(zmq.PUB) as silent:
        port = str(silent.bind_to_random_port("tcp://127.0.0.1"))
        options = ["--radar", PROFILE, "--iq-stream", port, "--watchdog", "1.6", "--json"]
        assert main(["live", *options]) == 1
    output, errors = capfd.readouterr()
    kinds = [record["type"] for record in parse(output)]
    assert (kinds[:2], kinds[-2:]) == (["start", "heartbeat"], ["error", "end"])
    assert errors.startswith("jamrec: no samples from the IQ stream")
    assert errors.count("\n") == 1


def test_people_are_told_the_news(capfd):
    assert main(["live", "--simulate", "DFT", "--duration", "1.5"]) == 0
    lines = capfd.readouterr().out.splitlines()
    assert "started: simulator at 2 MS/s" in lines[0]
    assert "jamming at CPI 0: DFT" in lines[1]
    assert "CPIs classified" in lines[-1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--radar", PROFILE], "--usrp"),
        (["--iq-stream", "5555"], "--radar"),
        (["--simulate", "--sample-rate", "2M"], "such as 2.5e6"),
        (["--simulate", "--model", "absent.jamrec"], "absent.jamrec"),
        (["--simulate", "--capture", PROFILE], "cannot capture into"),
    ],
)
def test_bad_options_get_one_line(capfd, options, cause):
    assert main(["live", *options]) == 2
    output, errors = capfd.readouterr()
    assert output == ""
    assert cause in errors
    assert errors.count("\n") == 1


def test_a_short_soak_accounts_for_every_cpi():
    command = [sys.executable, ROOT / "benchmarks/soak.py", "--seconds", "3"]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    assert result["faults"] == []
    assert min(result["counts"][fate] for fate in ("classified", "skipped", "lost")) > 0
