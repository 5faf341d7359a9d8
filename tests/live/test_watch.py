import subprocess
import sys
from pathlib import Path

import pytest
import zmq
from gnuradio.jamrec import records
from gnuradio.jamrec.live.narration import short_line
from gnuradio.jamrec.live.receiver_state import ReceiverState
from hypothesis import given
from hypothesis import strategies as st

COUNTS = {"classified": 5, "skipped": 1, "lost": 2}
CPI = records.build("cpi", seq=7, label="ISRR", confidence=0.98, jnr_db=12.0)


def heartbeat(samples):
    return records.heartbeat(samples=samples, **COUNTS)


def hear(receiver, record, now=0.0):
    return receiver.hear(records.encode(record), now)


@pytest.fixture
def receiver():
    return ReceiverState("here", timeout_s=4, heard_at=0.0)


def test_silence_is_death_once_and_a_record_is_revival(receiver):
    hear(receiver, heartbeat(1), now=1)
    assert receiver.check(4.9) == []
    assert "DEAD" in receiver.check(5.1)[0]
    assert receiver.check(9) == []
    assert hear(receiver, heartbeat(2), now=10) == ["back again"]


def test_a_receiver_that_ended_is_not_dead(receiver):
    hear(receiver, records.end(**COUNTS))
    assert receiver.check(100) == []
    assert receiver.summary() == "ended       (5 CPIs classified, 1 skipped, 2 lost)"


def test_a_failure_outlasts_the_end_record(receiver):
    for record in (records.error("broken"), records.end(**COUNTS)):
        hear(receiver, record)
    assert receiver.state == "FAILED"


def test_an_archive_has_not_stopped_until_its_last_file_has(receiver):
    hear(receiver, records.error("too short", file="a", files_left=1))
    assert receiver.exit_status is None
    start = records.build("start", radar={}, classes=[], warnings=[], files_left=0)
    for record in (start, records.end(**COUNTS)):
        hear(receiver, record)
    assert (receiver.state, receiver.exit_status) == ("ended", 1)


def test_a_silent_radio_is_told_from_a_dead_receiver(receiver):
    assert hear(receiver, heartbeat(1000)) == []
    assert "no samples" in hear(receiver, heartbeat(1000))[0]


def test_a_late_joiner_learns_the_verdict_once(receiver):
    assert hear(receiver, CPI) == ["CPI 7: ISRR, confidence 0.98, JNR 12 dB"]
    assert hear(receiver, CPI) == []


def test_a_newer_version_is_named_once(receiver):
    assert "newer" in hear(receiver, CPI | {"version": 2})[0]
    assert hear(receiver, CPI | {"version": 2}) == []


VALUES = st.none() | st.text(max_size=5) | st.floats() | st.lists(st.integers(0, 9), max_size=2)


@given(
    st.sampled_from(records.RECORD_TYPES),
    st.dictionaries(st.sampled_from([*list(CPI)[2:], *COUNTS, "samples", "message"]), VALUES),
)
def test_no_malformed_record_ends_the_watch(kind, facts):
    receiver = ReceiverState("here", 4, 0.0)
    lines = [*hear(receiver, records.build(kind, **facts)), receiver.summary()]
    assert all(short_line(line).isprintable() for line in lines)


def test_the_command_follows_two_receivers_and_reports_the_dead_one():
    with (
        zmq.Context() as context,
        context.socket(zmq.XPUB) as tidy,
        context.socket(zmq.XPUB) as dying,
    ):
        ports = [str(socket.bind_to_random_port("tcp://127.0.0.1")) for socket in (tidy, dying)]
        command = [Path(sys.executable).with_name("jamrec"), "watch", *ports]
        watch = subprocess.Popen(
            [*command, "--timeout", "0.5", "--until-end"], stdout=subprocess.PIPE, text=True
        )
        forged = CPI | {"label": "ISRR\x1b[2J\nforged"}
        for socket, sent in ((tidy, [records.end(**COUNTS)]), (dying, [forged, heartbeat(1)])):
            socket.recv()
            for record in sent:
                socket.send_multipart([record["type"].encode(), records.encode(record)])
        output, _ = watch.communicate()
    assert watch.returncode == 1
    assert f"{ports[0]}  ended: 5 CPIs classified" in output
    assert f"{ports[1]}  DEAD" in output
    assert "ISRR\\x1b[2J\\nforged" in output
    assert "\x1b" not in output
