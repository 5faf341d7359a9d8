import dataclasses

import pytest

torch = pytest.importorskip("torch")

from gnuradio.jamrec.errors import InputError  # noqa: E402
from gnuradio.jamrec.training import loop  # noqa: E402
from gnuradio.jamrec.training.recipe import Recipe  # noqa: E402
from gnuradio.jamrec.training.task import Task  # noqa: E402

CPU = torch.device("cpu")
RECIPE = Recipe(batch=32, learning_rate=0.05, steps=60, validations=3)


class Line(Task):
    """Learns y = x1 - 2 x2, and is killed at a given step."""

    def __init__(self, batches=float("inf"), slope=-2.0):
        self.batches, self.slope = batches, slope

    def batch(self, size):
        self.batches -= 1
        if self.batches < 0:
            raise KeyboardInterrupt
        x = torch.randn(size, 2)
        return x, x[:, :1] + self.slope * x[:, 1:]

    def loss(self, network, x, y):
        return (network(x) - y).square().mean()

    def validate(self, network):
        return {"loss": self.loss(network, torch.eye(2), torch.tensor([[1.0], [-2.0]])).item()}


def fresh():
    torch.manual_seed(1)
    layers = torch.nn.Linear(2, 8), torch.nn.BatchNorm1d(8), torch.nn.Dropout(0.05)
    return torch.nn.Sequential(*layers, torch.nn.Linear(8, 1))


def same_weights(first, second):
    pairs = zip(first.state_dict().values(), second.state_dict().values(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


def test_it_learns():
    network = fresh()
    outcome = loop.fit(network, Line(), RECIPE, CPU)
    assert (outcome.steps, outcome.finished) == (60, True)
    assert Line().validate(network) == outcome.scores
    assert outcome.scores["loss"] < 0.05


def test_muon_learns_and_resumes_to_the_same_weights(tmp_path, monkeypatch):
    def wide():
        torch.manual_seed(1)
        return torch.nn.Sequential(*map(torch.nn.Linear, (2, 32, 24), (32, 24, 1)))

    recipe, unbroken, resumed = dataclasses.replace(RECIPE, muon=True), wide(), wide()
    assert loop.fit(unbroken, Line(), recipe, CPU).scores["loss"] < 0.05
    assert not torch.equal(unbroken[1].weight, wide()[1].weight)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
        loop.fit(wide(), Line(batches=25), recipe, CPU, tmp_path / "run")
    loop.fit(resumed, Line(), recipe, CPU, tmp_path / "run")
    assert same_weights(unbroken, resumed)


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    unbroken, resumed = fresh(), fresh()
    loop.fit(unbroken, Line(), RECIPE, CPU)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
        loop.fit(fresh(), Line(batches=25), RECIPE, CPU, tmp_path / "run")
    loop.fit(resumed, Line(batches=35), RECIPE, CPU, tmp_path / "run")
    assert same_weights(unbroken, resumed)


def test_slices_of_time_add_up_to_the_run(tmp_path):
    recipe = dataclasses.replace(RECIPE, steps=3, slice_minutes=1e-9)
    outcomes = [loop.fit(fresh(), Line(), recipe, CPU, tmp_path / "run") for _ in range(3)]
    assert [(each.steps, each.finished) for each in outcomes] == [(1, False), (2, False), (3, True)]


def test_a_run_by_the_clock_ends():
    outcome = loop.fit(fresh(), Line(), Recipe(minutes=0.002), CPU)
    assert outcome.finished and outcome.seconds >= 0.12


def test_the_starting_weights_are_kept_if_training_does_harm():
    network = torch.nn.Linear(2, 1, bias=False)
    network.weight.data = torch.tensor([[1.0, -2.0]])
    assert loop.fit(network, Line(slope=3.0), RECIPE, CPU).best_step == 0
    assert network.weight.tolist() == [[1.0, -2.0]]


def test_frozen_norms_keep_their_statistics():
    network = fresh()
    assert loop.fit(network, Line(), dataclasses.replace(RECIPE, frozen_norms=True), CPU).best_step
    assert not network[1].running_mean.any()


def test_another_runs_checkpoint_is_refused(tmp_path):
    loop.fit(fresh(), Line(), Recipe(steps=1), CPU, tmp_path / "run")
    with pytest.raises(InputError, match=r"other settings \(batch\)"):
        loop.fit(fresh(), Line(), Recipe(steps=1, batch=8), CPU, tmp_path / "run")
    (tmp_path / "run").write_bytes(b"half a file")
    with pytest.raises(InputError, match="damaged"):
        loop.fit(fresh(), Line(), Recipe(steps=1), CPU, tmp_path / "run")
