import json

import numpy as np
import pytest
import safetensors.numpy
from gnuradio.jamrec.errors import InputError
from gnuradio.jamrec.model import file
from hypothesis import given
from hypothesis import strategies as st

MODEL = file.ModelFile(
    {"kind": "jamming", "classes": ["SN", "Störung"]},
    {"matrix": np.arange(12, dtype=np.float16).reshape(3, 4), "count": np.array(7)},
    b"a graph",
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("file") / "model.jamrec"
    file.save(path, MODEL)
    return path


def assert_is_the_model(loaded):
    assert (loaded.description, loaded.graph) == (MODEL.description, MODEL.graph)
    np.testing.assert_equal(loaded.weights, MODEL.weights)


def test_round_trip(saved):
    assert_is_the_model(file.load(saved, "jamming"))


@given(st.data())
def test_any_damage_is_refused_by_name(saved, data):
    content = bytearray(saved.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[place:]
    else:
        content[place] ^= data.draw(st.integers(1, 255))
    path = saved.with_name("broken.jamrec")
    path.write_bytes(content)
    try:
        loaded = file.load(path, "jamming")
    except InputError as error:
        assert "broken.jamrec" in str(error)
    else:  # white space in the header means nothing
        assert_is_the_model(loaded)


def test_other_files_are_refused_with_their_cause(saved, tmp_path):
    with pytest.raises(InputError, match="is a jamming model: give a sar model"):
        file.load(saved, "sar")
    with pytest.raises(InputError, match="no model file"):
        file.load(tmp_path / "absent", "jamming")
    safetensors.numpy.save_file(MODEL.weights, tmp_path / "foreign")
    with pytest.raises(InputError, match="not a jamrec model"):
        file.load(tmp_path / "foreign", "jamming")
    safetensors.numpy.save_file({}, tmp_path / "new", {"jamrec": json.dumps({"version": 2})})
    with pytest.raises(InputError, match=r"format 2 .* upgrade"):
        file.load(tmp_path / "new", "jamming")
