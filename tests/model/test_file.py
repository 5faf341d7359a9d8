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


def test_format_1_opens_unchanged(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(file, "FORMAT_VERSION", 1)
        file.save(tmp_path / "old.jamrec", MODEL)
    assert_is_the_model(file.load(tmp_path / "old.jamrec", "jamming"))


def test_eight_bits_halve_a_large_matrix_and_keep_each_row_to_half_a_step(tmp_path):
    rng = np.random.default_rng(0)
    large = (rng.normal(size=(64, 512)) * np.logspace(-3, 1, 64)[:, None]).astype(np.float16)
    large[5] = 0
    path = tmp_path / "small.jamrec"
    file.save(path, file.ModelFile(MODEL.description, MODEL.weights | {"large": large}, b"g"), True)
    weights = file.load(path, "jamming").weights
    errors = abs(weights.pop("large").astype(float) - large).max(axis=1)
    assert (errors <= abs(large).max(axis=1) * 0.6 / 127).all()
    np.testing.assert_equal(weights, MODEL.weights)
    assert path.stat().st_size < 0.53 * large.nbytes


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


def test_another_number_type_is_damage(saved):
    path = saved.with_name("retyped.jamrec")
    path.write_bytes(saved.read_bytes().replace(b'"F16"', b'"I16"'))
    with pytest.raises(InputError, match="checksum"):
        file.load(path, "jamming")


def test_other_files_are_refused_with_their_cause(saved, tmp_path):
    with pytest.raises(InputError, match="is a jamming model: give a sar model"):
        file.load(saved, "sar")
    with pytest.raises(InputError, match="no model file"):
        file.load(tmp_path / "absent", "jamming")
    safetensors.numpy.save_file(MODEL.weights, tmp_path / "foreign")
    with pytest.raises(InputError, match="not a jamrec model"):
        file.load(tmp_path / "foreign", "jamming")
    safetensors.numpy.save_file({}, tmp_path / "new", {"jamrec": json.dumps({"version": 3})})
    with pytest.raises(InputError, match=r"format 3 .* upgrade"):
        file.load(tmp_path / "new", "jamming")
