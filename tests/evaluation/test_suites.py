"""Each suite on a classifier that always gives one answer, so that its figures are known."""

import json

import numpy as np
import pytest
from gnuradio.jamrec.errors import InputError
from gnuradio.jamrec.evaluation import benchmark, false_alarms, folder, real, scenes
from gnuradio.jamrec.evaluation.trials import Setup
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.model.outputs import PRESENCE
from gnuradio.jamrec.model.validity import FACTS
from gnuradio.jamrec.profile import save_profile
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.recordings.sigmf_writer import SigmfWriter
from gnuradio.jamrec.simulation.noise import white

SMALL = Radar(sample_rate=1e7, bandwidth=5e6, pulse_width=1e-5, pri=4e-5, pulses=16)


class Always:
    def __init__(self, label, presence):
        self.description = {
            "classes": TYPES,
            "views": "cpi",
            "radars": dict.fromkeys(FACTS, (0, 1e9)),
        }
        head = [20.0 * (name in (label, presence)) for name in (*TYPES, *PRESENCE)]
        self.row = np.array([*head * 3, 0], np.float32)

    def __call__(self, items):
        return np.tile(self.row, (len(items), 1))


def saying(label, presence="jamming", size=0.002):
    return Setup(Always(label, presence), size, radar=SMALL)


def test_raj_scores_the_type_even_where_the_candidate_is_none():
    figures = benchmark.raj(saying("CI", "none"))
    assert (figures["accuracy"]["count"], figures["accuracy"]["of"]) == (12, 144)
    assert figures["metrics"]["kappa"] == pytest.approx(0)
    assert figures["by_type"]["CI"]["rate"] == 1
    assert [share["count"] for share in figures["by_jnr_db"].values()] == [1] * 12
    assert np.array(figures["details"]["confusion_by_jnr_db"]["-20"])[:, TYPES.index("CI")].all()


@pytest.mark.parametrize("suite", [scenes.radars, scenes.busy, scenes.short])
def test_other_suites_count_none_as_wrong(suite):
    assert suite(saying("SMSP", size=0.005))["by_type"]["SMSP"]["rate"] == 1
    assert suite(saying("SMSP", "none", size=0.005))["by_type"]["SMSP"]["rate"] == 0


def test_false_alarms_and_events_are_counted():
    loud, quiet = (false_alarms.false_alarms(saying("DFT", p)) for p in ("jamming", "none"))
    assert (loud["false_alarms"]["rate"], loud["events_by_label"]) == (1, {"DFT": 1})
    assert quiet["false_alarms"]["rate"] == 0
    assert "DFT" not in quiet["events_by_label"]
    assert quiet["stream_false_alarms"]["of"] == 200


def test_interference_and_double_tell_unknown_from_a_wrong_name():
    assert scenes.interference(saying("COMB"))["deceptive_label"]["rate"] == 1
    assert scenes.interference(saying("COMB", "unknown"))["deceptive_label"]["rate"] == 0
    figures = scenes.double(saying("COMB", size=0.01))
    assert figures["confident_third_type"]["count"] == 30 - figures["one_of_the_two"]["count"] > 0


def test_a_model_that_is_always_sure_is_miscalibrated_by_its_error_rate():
    figures = scenes.calibration(saying("ISDR", size=0.004))
    assert figures["expected_calibration_error"] == pytest.approx(
        1 - figures["label_right"]["rate"], abs=0.01
    )


def test_real_reads_every_outside_recording(shared_data):
    figures = real.real(saying("SMSP"), shared_data)
    assert figures["radarsat1"]["labels"] == {"SMSP": 24}
    assert figures["radarsat1"]["added_jamming_named"]["rate"] == pytest.approx(1 / 9)
    assert len(figures["no-radar"]["deceptive_by_file"]) == 4
    assert figures["other-simulator"]["accuracy"]["count"] == 12
    json.dumps(figures)


def record(path, annotations, cpis=6):
    with SigmfWriter(path, SMALL.rate) as writer:
        writer.write(white(np.random.default_rng(0), cpis * SMALL.cpi_samples))
        for first, count, label in annotations:
            writer.annotate(int(first * SMALL.cpi_samples), int(count * SMALL.cpi_samples), label)


def test_a_folder_is_scored_where_annotations_cover_a_cpi(tmp_path):
    by_pulse = [(3 + pulse / 16, 1 / 16, "ISRR | ci") for pulse in range(16)]
    record(tmp_path / "a", [(0.02, 2.5, " ci"), *by_pulse, (4, 1, "None"), (5, 1, "DFT")])
    record(tmp_path / "b", [])
    save_profile(SMALL, tmp_path / "radar.toml")
    figures = folder.recordings(Setup(Always("CI", "jamming")), [tmp_path])
    assert (figures["recordings"], figures["recordings_without_labels"]) == (1, 1)
    assert (figures["accuracy"]["count"], figures["accuracy"]["of"]) == (3, 5)
    assert figures["mistakes"] == {"none as CI": 1, "DFT as CI": 1}


def test_a_folder_without_a_radar_or_without_labels_is_refused(tmp_path):
    record(tmp_path / "a", [(0.2, 0.5, "CI")])
    with pytest.raises(InputError, match="--radar"):
        folder.recordings(Setup(Always("CI", "jamming")), [tmp_path])
    with pytest.raises(InputError, match="no whole CPI is labelled"):
        folder.recordings(saying("CI"), [tmp_path])
