import itertools
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import zmq
from gnuradio import uhd
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.live.simulated import DEMO_RADAR
from gnuradio.jamrec.live.virtual_radio import virtual_radio
from gnuradio.jamrec.simulation.scenarios import scenario
from live.fake_radios import fake_usrp

ROOT = Path(__file__).parents[2]
PROFILE = str(ROOT / "examples/radars/demo.toml")


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_spell_and_ends_cleanly(number):
    command = [sys.executable, ROOT / "apps/jamrec_live.py", "--simulate", "SMSP", "--json"]
    command += ["--duration", "30"]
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
    assert (closing["type"], closing["state"], closing["label"]) == ("event", "end", "SMSP")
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


def test_a_usrp_that_rounds_its_rate_and_overflows(capfd, monkeypatch):
    delivered = DEMO_RADAR.replace(sample_rate=1e8 / 48)

    def chunks():
        for cpi in itertools.islice(scenario("SMSP", delivered, seed=0), 10):
            if cpi.index == 5:
                source.overflow(1234)
            yield cpi.iq

    source = virtual_radio(chunks(), delivered.rate, 1.3e9)
    settings = fake_usrp(monkeypatch, get_samp_rate=delivered.rate, get_center_freq=1.3e9)
    for name in ("set_samp_rate", "set_center_freq", "set_time_now", *settings.answers):
        setattr(source, name, getattr(settings, name))
    monkeypatch.setattr(uhd, "usrp_source", lambda *_: source)

    assert main(["live", "--usrp", "--radar", PROFILE]) == 0
    assert [line[10:].partition(", conf")[0] for line in capfd.readouterr().out.splitlines()] == [
        "started: USRP at 2.08333333 MS/s",
        "jamming at CPI 0: SMSP",
        "gap of 1234 samples",
        "SMSP ended after 10 CPIs",
        "ended: 9 CPIs classified, 0 skipped, 1 lost",
    ]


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
    # The chain's queues hold about 2 s of this radar, so a shorter run would skip nothing.
    command = [sys.executable, ROOT / "benchmarks/soak.py", "--seconds", "5"]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    assert result["faults"] == []
    assert min(result["counts"][fate] for fate in ("classified", "skipped", "lost")) > 0
