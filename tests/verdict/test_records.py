import json
import math

import numpy as np
import pytest
from gnuradio.jamrec import records
from gnuradio.jamrec.errors import InputError

EXAMPLES = [
    records.start(source='a "b"\n.cf32'),
    records.gap(10, None),
    records.heartbeat(cpis=3),
    records.error("it broke"),
    records.end(cpis=3),
    records.target("é.png", "false", 0.5),
]


def test_every_record_is_one_line_of_versioned_json():
    lines = records.encode_lines(EXAMPLES).decode().splitlines()
    assert [json.loads(line) for line in lines] == EXAMPLES
    assert [records.decode(records.encode(record)) for record in EXAMPLES] == EXAMPLES
    assert {record["version"] for record in EXAMPLES} == {1}


def test_numpy_values_and_nan_make_strict_json():
    record = records.end(cpis=np.int64(3), rate=np.float32(0.5), load=math.nan)
    assert json.loads(records.encode(record)) == records.end(cpis=3, rate=0.5, load=None)


@pytest.mark.parametrize("text", [b"", b"\xff", b"[1]", b'{"type": "cpi"}', b'{"version": 1}'])
def test_junk_is_refused(text):
    with pytest.raises(InputError, match="not a jamrec record"):
        records.decode(text)


def test_a_newer_version_is_refused_by_name():
    with pytest.raises(InputError, match="version 2"):
        records.decode('{"version": 2, "type": "cpi"}')
