import dataclasses
import subprocess
import sys

import numpy as np
import pytest
from gnuradio.jamrec.errors import InputError
from gnuradio.jamrec.model import file, validity
from gnuradio.jamrec.model.classifier import Classifier, load_model
from gnuradio.jamrec.simulation.radars import RAJ_RADAR, barker


def test_outputs_do_not_depend_on_the_batch():
    classifier = Classifier(device="cpu")
    items = np.random.default_rng(0).standard_normal((19, classifier.layout.size), np.float32)
    together = classifier(items)
    assert together.shape == (19, 46)
    alone = np.concatenate([classifier(item[None]) for item in items])
    np.testing.assert_allclose(alone, together, atol=1e-3)
    assert classifier(items[:0]).shape == (0, 46)


def test_a_cpu_needs_no_pytorch():
    code = """
import sys
from gnuradio.jamrec.model import classifier, runtime
runtime._has_cuda_driver = lambda: False
classifier.Classifier().warm()
print("torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("change", [{"views_version": 0}, {"views": "sonar"}, {"input_size": 9}])
def test_a_model_for_other_views_is_refused(tmp_path, change):
    model = load_model()
    other = dataclasses.replace(model, description=model.description | change)
    file.save(tmp_path / "old.jamrec", other)
    with pytest.raises(InputError, match=r"old\.jamrec was made for other views"):
        Classifier(tmp_path / "old.jamrec")


def test_unknown_devices_are_refused():
    with pytest.raises(InputError, match="unknown device 'gpu'"):
        Classifier(device="gpu")


def test_a_radar_unlike_the_models_is_named_with_the_reason():
    description = {"radars": validity.ranges(np.array([validity.facts(RAJ_RADAR)]))}
    scaled = RAJ_RADAR.replace(sample_rate=25e6, bandwidth=15e6, pulse_width=60e-6, pri=160e-6)
    t = (np.arange(1500) - 750.3) / 250e6
    measured = RAJ_RADAR.replace(reference=np.exp(1j * np.pi * 150e6 / 6e-6 * t**2))
    assert validity.outside(description, scaled) == validity.outside(description, measured) == []
    assert validity.outside(description, RAJ_RADAR.replace(pulses=4)) == [
        "the number of pulses per CPI is 4, and the model knows 64"
    ]
    (reason,) = validity.outside(description, RAJ_RADAR.replace(reference=barker(115)))
    assert "linear chirp" in reason
