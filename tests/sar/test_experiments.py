import numpy as np
import pytest
from gnuradio.jamrec.sar.experiments import scores
from gnuradio.jamrec.sar.screener import DEFAULT_MODELS, Screener


def test_scores_of_known_verdicts():
    verdicts = np.array([[0, 1], [0, 1], [0, 1], [1, 0], [0, 0]], bool)
    assert scores.accuracy(verdicts) == 0.7
    assert scores.kept_and_caught(verdicts) == (0.8, 0.6)
    assert scores.precision_recall_f1(verdicts) == pytest.approx((0.75, 0.6, 2 / 3))


def test_the_spectral_baseline_finds_the_papers_shortcut_and_not_the_null_control(make_scene):
    pytest.importorskip("sklearn")
    from gnuradio.jamrec.sar.chips.pairs import null_pair, paper_pair
    from gnuradio.jamrec.sar.experiments.baselines import spectral_baseline
    from gnuradio.jamrec.sar.windows import unit_range, window

    def accuracy(make):
        rng = np.random.default_rng(0)
        chips = (unit_range(np.abs(make_scene(seed=seed))) for seed in range(160))
        windows = np.array([list(map(window, make(chip, rng))) for chip in chips])
        return scores.accuracy(spectral_baseline(windows[:80])(windows[80:]))

    assert accuracy(paper_pair) > 0.97
    assert accuracy(null_pair) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("options", [("--without", "aircraft", "scenes", "mstar"), ("--phase",)])
def test_training_needs_no_data_and_gives_a_model_that_screens(
    tmp_path, jamrec_sar, make_scene, options
):
    pytest.importorskip("torch")
    model = tmp_path / "own.jamrec"
    status, *_ = jamrec_sar(
        *("train", "-o", model, "--minutes", 0.01, "--workers", 1, "--device", "cpu"),
        *(*options, "--data", tmp_path),
    )
    screener = Screener(model)
    assert (status, screener.description["training"]["measured_chips"]) == (0, {})
    assert screener.description["reads"] == ("phase" if "--phase" in options else "amplitude")
    assert 0.5 <= screener.screen([make_scene()])[0].confidence <= 1


def test_training_goes_on_from_a_model_of_the_same_sort(tmp_path, jamrec_sar):
    pytest.importorskip("torch")
    model, start = tmp_path / "own.jamrec", DEFAULT_MODELS["phase"]
    command = ("train", "-o", model, "--minutes", 0.01, "--init", start, "--device", "cpu")
    status, _, err = jamrec_sar(*command, "--without", "aircraft", "scenes", "mstar")
    assert (status, "--phase" in err) == (2, True)
    assert jamrec_sar(*command, "--phase")[0] == 0
    assert Screener(model).description["training"]["earlier"]["steps"] > 1000


@pytest.mark.parametrize(("name", "cause"), [("model", "--data"), ("tables", "choose from")])
def test_evaluation_names_what_is_missing(tmp_path, jamrec_sar, name, cause):
    status, _, err = jamrec_sar("evaluate", name, "--data", tmp_path)
    assert (status, cause in err) == (2, True)
