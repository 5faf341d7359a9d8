"""What only shows in a process of its own: pipes, signals and the exit."""

import json
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest
import zmq

JAMREC = [
    sys.executable,
    "-c",
    # A suite that runs in the background would hand down an ignored SIGINT.
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "import sys, gnuradio.jamrec.cli.main as cli; sys.exit(cli.main())",
]


def test_a_plain_subscriber_receives_what_json_prints(case):
    options = case.arguments("--json", "--zmq", "tcp://127.0.0.1:*", "--wait-for-subscriber")
    with (
        subprocess.Popen(JAMREC + options, stdout=PIPE, stderr=PIPE, text=True) as run,
        zmq.Context() as context,
        context.socket(zmq.SUB) as socket,
    ):
        socket.rcvtimeo = 20_000
        socket.subscribe(b"")
        socket.connect(next(line for line in run.stderr if "waiting" in line).split()[-1])
        printed = run.stdout.read().splitlines()
        assert run.wait() == 0
        heard = [socket.recv_multipart() for _ in printed]
    assert heard == [[json.loads(line)["type"].encode(), line.encode()] for line in printed]
    assert heard[-1][0] == b"end"


def test_standard_input_gives_the_records_of_the_file(case):
    command = JAMREC + case.arguments("--json", "--format", "cf32", path="-")
    out = subprocess.run(command, input=case.iq.tobytes(), stdout=PIPE, check=True).stdout
    assert [json.loads(line) for line in out.splitlines()][1:] == case.records()[1:]

    short = subprocess.run(command, input=bytes(800), capture_output=True)
    assert short.returncode == 2 and b"too short: 100 samples" in short.stderr
    assert json.loads(short.stdout.splitlines()[-1])["reason"] == "failed"


def endless(case):
    command = JAMREC + case.arguments("--json", "--format", "cf32", path="/dev/zero")
    return subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True)


def test_ctrl_c_ends_with_an_end_record(case):
    with endless(case) as run:
        next(line for line in run.stdout if json.loads(line)["type"] == "cpi")
        run.send_signal(signal.SIGINT)
        end = json.loads(run.stdout.read().splitlines()[-1])
        assert (run.wait(), end["reason"], run.stderr.read()) == (130, "stopped", "")


def test_a_reader_that_leaves_ends_the_replay_quietly(case):
    with endless(case) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.wait(), run.stderr.read()) == (1, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_archives_worker_ends_with_the_command(case, tmp_path, number):
    (tmp_path / "iq").mkdir()
    case.iq.tofile(tmp_path / "iq" / "a.cf32")
    with (tmp_path / "iq" / "b.cf32").open("wb") as hours_long:
        hours_long.truncate(2**40)
    command = JAMREC + case.arguments("--json", "--jobs", "1", path=tmp_path / "iq")
    with subprocess.Popen(command, stdout=PIPE, text=True) as run:
        next(line for line in run.stdout if json.loads(line)["type"] == "end")
        run.send_signal(number)
        rest = run.stdout.read()  # which the worker holds open too
    if number == signal.SIGKILL:
        assert run.returncode == -number
    else:
        assert (run.returncode, json.loads(rest)["files_left"]) == (128 + number, 0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_evaluations_workers_end_with_the_command(tmp_path, number):
    script = tmp_path / "evaluate.py"
    script.write_text(
        "import signal, time\n"
        "from gnuradio.jamrec.evaluation.workers import parallel_map\n"
        "def work(seconds): print(flush=True); time.sleep(seconds)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "if __name__ == '__main__': parallel_map(work, [3600] * 9, 2)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=PIPE, stderr=PIPE) as run:
        assert run.stdout.read(2) == b"\n\n"
        run.send_signal(number)
        run.communicate(timeout=60)  # until the workers have closed the pipes too
    assert run.returncode == -number


def test_a_pipe_that_falls_silent_gives_heartbeats(case):
    command = JAMREC + case.arguments("--json", "--format", "cf32", path="-")
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as run:
        assert [json.loads(run.stdout.readline())["type"] for _ in "ab"] == ["start", "heartbeat"]
        run.communicate(case.iq.tobytes())
    assert run.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_pipe_that_stalls_has_its_cpis_judged_and_can_be_left(case, number):
    command = JAMREC + case.arguments("--json", "--format", "cf32", path="-")
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as run:
        run.stdin.write(case.iq[: case.radar.cpi_samples].tobytes() + b"odd")
        run.stdin.flush()
        next(line for line in run.stdout if json.loads(line)["type"] == "cpi")
        run.send_signal(number)
        assert run.wait() == 128 + number
