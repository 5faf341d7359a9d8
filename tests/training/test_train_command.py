import contextlib
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from gnuradio import jamrec
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.model import validity
from gnuradio.jamrec.model.classifier import load_model
from gnuradio.jamrec.profile import save_profile
from gnuradio.jamrec.recordings.sigmf_writer import SigmfWriter
from gnuradio.jamrec.simulation import draw
from gnuradio.jamrec.simulation.radars import barker
from gnuradio.jamrec.training import trainer
from gnuradio.jamrec.training.fine_tuning import held_out
from gnuradio.jamrec.training.plan import paper, specialised
from gnuradio.jamrec.training.stream import RowStream
from gnuradio.jamrec.training.supply import Resources, Supply

RADAR = jamrec.Radar(sample_rate=1e7, bandwidth=5e6, pulse_width=12e-6, pri=5e-5, pulses=16)
SMALL = ["--batch=8", "--validation=16", "--workers=1", "--device=cpu"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_profile(RADAR, "radar.toml")


def record(name, label, seed):
    """Three unjammed CPIs, with a fast sweep on top unless the label is "none"."""
    iq = np.concatenate([draw("scaled", seed, i, RADAR, jnr_db=-200).iq for i in range(3)])
    if label != "none":
        iq += 10 * np.exp(1e-3j * np.arange(len(iq)) ** 2)
    with SigmfWriter(Path(name), RADAR.rate) as writer:
        writer.write(iq)
        writer.annotate(0, len(iq), label, {})
    return iq


def test_a_paused_run_ends_with_the_weights_of_an_unbroken_one(capsys):
    command = ["train", "--steps=2", *SMALL]
    assert main([*command, "-o", "whole.jamrec"]) == 0
    assert main([*command, "--slice-minutes=1e-9"]) == 0
    assert "paused" in capsys.readouterr().err
    assert main([*command, "--seed=5"]) == 2
    assert "other settings" in capsys.readouterr().err
    assert main(command) == 0
    whole, sliced = load_model("whole.jamrec"), load_model("model.jamrec")
    assert sliced.description["training"][0]["best_step"] > 0
    np.testing.assert_equal(sliced.weights, whole.weights)
    assert not Path("model.jamrec.checkpoint").exists()


def test_a_fast_trainer_waits_for_new_examples(monkeypatch):
    monkeypatch.setattr(RowStream, "ready", lambda _: [])
    monkeypatch.setattr(trainer, "_MOST_PASSES", 1)
    plan = specialised(load_model(), RADAR, 0).replace(validation={})
    plan = plan.replace(recipe=dataclasses.replace(plan.recipe, batch=8))
    with contextlib.closing(Supply(plan, Resources(1, 10**7), torch.device("cpu"), 0)) as supply:
        task = trainer._EndlessTask(plan, supply)
        for step in range(1, 4):
            task.batch(8)
            assert supply.pool.added == 8 * step


def test_a_share_to_augment_is_at_most_one(capsys):
    assert main(["train", "--augment=2", *SMALL]) == 2
    assert "from 0 to 1" in capsys.readouterr().err


def test_specialising_keeps_the_default_unless_it_does_better(capsys):
    barker(9).tofile("barker.cf32")
    Path("radar.toml").write_text(Path("radar.toml").read_text() + 'reference = "barker.cf32"')
    harmful = ["--minutes=0.005", "--learning-rate=2", "--weight-decay=0"]
    assert main(["train", "--radar=radar.toml", *harmful, *SMALL]) == 0
    assert "starting weights are kept" in capsys.readouterr().err
    model, default = load_model("model.jamrec"), load_model()
    np.testing.assert_equal(model.weights, default.weights)
    assert model.description["calibration"] == default.description["calibration"]
    assert not validity.outside(model.description, jamrec.Radar.load("radar.toml"))
    assert validity.outside(model.description, RADAR)


def test_recordings_teach_a_class_of_the_users_own():
    for seed, label in enumerate(["sweep", "sweep", "none", "none"]):
        record(f"{label}{seed}", label, seed)
    command = ["train", "--recordings=.", "--steps=48", "--examples=320", "--learning-rate=1e-3"]
    assert main([*command, *SMALL, "--validation=60"]) == 0
    assert load_model("model.jamrec").description["classes"] == [*TYPES, "sweep"]
    records = jamrec.Recognizer(RADAR, "model.jamrec").process(record("new", "sweep", 9))
    assert [each["candidate"] for each in records] == ["sweep"] * 3
    assert [each["jnr_db"] for each in records] == [None] * 3  # no annotation gave one


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["SN"], "at least two"),
        (["SN", "SN", "DTF"], "'DTF'"),
        (["hop", "Hop"], "differ only in case"),
        ([""], "no whole CPI is labelled"),
    ],
)
def test_unusable_recordings_are_refused(labels, cause, capsys):
    for seed, label in enumerate(labels):
        record(f"take{seed}", label, seed)
    assert main(["train", "--recordings=."]) == 2
    assert cause in capsys.readouterr().err


def test_a_fifth_of_each_labels_recordings_is_held_out():
    labels = {Path(f"{label}{i}"): [label] for label in ("SN", "CI") for i in range(10)}
    held = held_out(labels | {Path("only"): ["SN", "DFT"]})
    assert sorted(labels[path][0] for path in held) == ["CI", "CI", "SN", "SN", "SN"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "radar.toml"], "radar.toml exists"),
        (["-o", "absent/model.jamrec"], "cannot write"),
        (["--init=radar.toml"], "radar.toml is damaged or is not a jamrec model"),
        (["--preset=paper", "--radar=radar.toml"], "trains from nothing"),
        (["--init=m.jamrec", "-om.jamrec", "--slice-minutes=1"], "would replace --init"),
        (["--recordings=absent"], "no folder absent"),
        (["--seed=1000000"], "for testing"),
        (["--minutes=0"], "above zero"),
        (["--examples=1000000000", "--device=cpu"], "lower --examples"),
    ],
)
def test_bad_options_get_one_line(options, cause, capsys):
    assert main(["train", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_two_processes_train_one_model_under_torchrun(monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    Path("launch.py").write_text(
        "from gnuradio.jamrec.cli.main import main\n"
        "if __name__ == '__main__': raise SystemExit(main())"
    )
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    here = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*torchrun, *here, "launch.py", "train", "--steps=3", *SMALL], check=True)
    (run,) = load_model("model.jamrec").description["training"]
    assert (run["processes"], run["steps"], run["finished"]) == (2, 3, True)


def test_the_papers_tables_come_from_one_command():
    pytest.importorskip("matplotlib")
    tiny = ["--cpis=1", "--examples=8", "--steps=1", "--batch=8", "--workers=1", "--device=cpu"]
    assert main(["reproduce", "--model=default", *tiny]) == 0
    results = Path("reproduction")
    figures = json.loads((results / "recognition.json").read_text())["models"]["default"]
    accuracy = 100 * figures["accuracy"]["count"] / 144
    assert f"| Accuracy | {accuracy:.2f} [" in (results / "recognition.md").read_text()
    variants = json.loads((results / "ablations.json").read_text())["variants"]
    assert {"MDFNet", "without ADF", "without DMFF", "paper's views"} < set(variants)
    assert len(list(results.glob("*.png"))) == 3
    assert main(["reproduce", *tiny]) == 2


def test_fixed_examples_may_outgrow_the_pool_of_an_endless_run(monkeypatch):
    monkeypatch.setattr("gnuradio.jamrec.training.supply._CPU_POOL_BYTES", 10**6)
    plan = paper(0).replace(examples=100)
    with contextlib.closing(Supply(plan, Resources(1), torch.device("cpu"), made=0)) as supply:
        assert len(supply.pool.rows) == 100
    with pytest.raises(jamrec.InputError, match="--pool-gb"):
        Supply(plan, Resources(1, 10**6), torch.device("cpu"), made=0)
