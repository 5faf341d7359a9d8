"""One optimiser step: eager on a CPU, and replayed as one CUDA graph on a GPU."""

from __future__ import annotations

import functools
from pathlib import Path

import torch
from torch import Tensor, nn

from . import team
from .muon import Muon, suits_muon
from .recipe import Recipe
from .task import Task

_MAX_GRADIENT_NORM = 2.0
# cuDNN picks its kernels and the optimiser makes its state before anything is recorded.
_STEPS_BEFORE_CAPTURE = 3


@functools.cache
def _cpu_has_bfloat16() -> bool:
    return "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def _has_bfloat16(device: torch.device, on_cpu: bool) -> bool:
    return device.type == "cuda" or (on_cpu and _cpu_has_bfloat16())


def half_precision(device: torch.device, on_cpu: bool = True) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than single precision."""
    enabled = _has_bfloat16(device, on_cpu)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled, cache_enabled=False)


class Stepper:
    def __init__(
        self, network: nn.Module, task: Task, recipe: Recipe, device: torch.device
    ) -> None:
        self._task, self._on_gpu = task, device.type == "cuda"
        self._half_on_cpu, self._muon = recipe.half_on_cpu, recipe.muon
        self._parameters = [each for each in network.parameters() if each.requires_grad]
        self._network = network
        if team.size() > 1:
            self._network = nn.parallel.DistributedDataParallel(network)
        # A tensor, because a graph would keep the value that a number had when it was recorded.
        self._rate = torch.tensor(recipe.learning_rate, device=device)
        self._optimizers = self._make_optimizers(recipe)
        self._graphed = recipe.graphs and self._on_gpu and team.size() == 1
        self._side_stream = torch.cuda.Stream() if self._graphed else None
        self._eager_steps = 0
        self._recorded: tuple[torch.cuda.CUDAGraph, tuple[Tensor, ...], Tensor] | None = None

    def _make_optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        wide = [each for each in self._parameters if recipe.muon and suits_muon(each)]
        rest = [each for each in self._parameters if not (recipe.muon and suits_muon(each))]
        # Biases, norms and scales are not decayed.
        matrices = [each for each in rest if each.squeeze().ndim > 1]
        vectors = [each for each in rest if each.squeeze().ndim <= 1]
        adam = torch.optim.AdamW(
            [{"params": matrices}, {"params": vectors, "weight_decay": 0.0}],
            lr=self._rate,
            weight_decay=recipe.weight_decay,
            fused=True,
            capturable=self._on_gpu,
        )
        half = _has_bfloat16(self._rate.device, self._half_on_cpu)
        dtype = torch.bfloat16 if half else torch.float32
        return [adam, Muon(wide, self._rate, recipe.weight_decay, dtype)]

    def _state_of(self, parameter: Tensor) -> dict[str, Tensor]:
        adam, muon = self._optimizers
        return (muon if self._muon and suits_muon(parameter) else adam).state[parameter]

    def __call__(self, batch: tuple[Tensor, ...], learning_rate: float) -> Tensor:
        """The batch's loss, valid until the next step."""
        self._rate.fill_(learning_rate)
        if not self._graphed:
            return self._step(batch)
        if self._eager_steps < _STEPS_BEFORE_CAPTURE:
            return self._warm_up(batch)
        if self._recorded is None:
            self._recorded = self._record(batch)
        graph, inputs, loss = self._recorded
        for slot, tensor in zip(inputs, batch, strict=True):
            slot.copy_(tensor)
        graph.replay()
        return loss

    def state(self) -> dict[str, Tensor]:
        return {
            f"{index}.{name}": value
            for index, parameter in enumerate(self._parameters)
            for name, value in self._state_of(parameter).items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        for key, value in state.items():
            index, name = key.split(".")
            parameter = self._parameters[int(index)]
            self._state_of(parameter)[name] = value.to(parameter.device, copy=True)

    def _step(self, batch: tuple[Tensor, ...]) -> Tensor:
        self._network.zero_grad()
        with half_precision(self._rate.device, self._half_on_cpu):
            loss = self._task.loss(self._network, *batch)
        loss.backward()
        nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM)
        for optimizer in self._optimizers:
            optimizer.step()
        return loss.detach()

    def _warm_up(self, batch: tuple[Tensor, ...]) -> Tensor:
        self._eager_steps += 1
        torch.cuda.synchronize()
        with torch.cuda.stream(self._side_stream):
            loss = self._step(batch)
        torch.cuda.synchronize()
        return loss

    def _record(
        self, batch: tuple[Tensor, ...]
    ) -> tuple[torch.cuda.CUDAGraph, tuple[Tensor, ...], Tensor]:
        graph, inputs = torch.cuda.CUDAGraph(), tuple(tensor.clone() for tensor in batch)
        self._network.zero_grad()
        with torch.cuda.graph(graph, stream=self._side_stream):
            loss = self._step(inputs)
        return graph, inputs, loss
