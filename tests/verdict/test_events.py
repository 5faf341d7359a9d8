import numpy as np
import pytest
from gnuradio.jamrec.verdict import make_frames
from hypothesis import given
from hypothesis import strategies as st
from verdict.rig import RADAR, head, judged, only, output, says

OUTPUTS = {
    ".": says("none"),
    "D": says("DFT"),
    "C": says("CI"),
    "I": says("ISRR"),
    "?": says("unknown"),
    "d": output(head({"DFT": 12}, (0, 3.5, -9))),  # labelled, but only just
    "s": output(head({"SN": 12, "NC": 11.5})),
    "n": output(head({"SN": 11.5, "NC": 12})),
}


def spells(timeline):
    events = only("event", judged([OUTPUTS[letter] for letter in timeline]))
    assert [event["state"] for event in events] == ["start", "end"] * (len(events) // 2)
    return [
        (start["label"], *(edge["sample_start"] / RADAR.cpi_samples for edge in (start, end)))
        for start, end in zip(events[::2], events[1::2], strict=True)
    ]


@pytest.mark.parametrize(
    ("timeline", "expected"),
    [
        ("....DDDDDD........", [("DFT", 4, 10)]),
        ("..D....DD....C.D.I...", []),
        ("..D.D.DD..D....D......", [("DFT", 2, 16)]),
        ("DDDCCCDDD", [("DFT", 0, 9)]),
        ("DDDDCCCCCC???", [("DFT", 0, 4), ("CI", 4, 10), ("unknown", 10, 13)]),
        ("sssnnnnnnnnnnsss", [("SN", 0, 16)]),
        ("CDI?C", [("CI", 0, 5)]),
        ("d" * 50, []),
        ("DDDdddddddd", [("DFT", 0, 11)]),
        ("D", [("DFT", 0, 1)]),
        (".D", []),
    ],
)
def test_spells(timeline, expected):
    assert spells(timeline) == expected


def test_an_event_comes_after_its_stated_delay():
    records = judged([OUTPUTS[letter] for letter in "..DDDD........"])
    settled_by = [
        records[i - 1]["seq"] for i, each in enumerate(records) if each["type"] == "event"
    ]
    assert settled_by == [2 + 2, 5 + 5]


@pytest.mark.parametrize(("label", "flags"), [("NC", ["needs_background"]), ("DFT", [])])
def test_an_event_has_the_flags_of_its_cpis(label, flags):
    assert [each["flags"] for each in only("event", judged([says(label)] * 4))] == [flags] * 2


def test_the_end_carries_into_the_next_second():
    frames = make_frames(RADAR, 3)
    frames["time_s"], frames["time_frac"] = 1_800_000_000, [0.9926, 0.9958, 0.999]
    start, end = only("event", judged([says("DFT")] * 3, frames=frames))
    assert start["time"] == [1_800_000_000, 0.9926]
    assert end["time"] == [1_800_000_001, pytest.approx(0.0022, abs=1e-12)]
    assert (end["spell_start"], end["cpis"], end["jnr_db"]) == (0, 3, 10.0)


@given(st.text(list(OUTPUTS), min_size=1, max_size=60))
def test_spells_never_overlap(timeline):
    edges = np.ravel([span for _, *span in spells(timeline)])
    assert (np.diff(edges) >= 0).all()
