"""Muon: momentum whose update is made orthogonal, which learns more from each example than Adam.

PyTorch's own takes no convolutions, and no learning rate that a CUDA graph can follow.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_ADAM_RMS = 0.2  # of an update, so that one learning rate serves both optimisers
_LEAST_SIDE = 24  # narrower matrices, such as a head's last, are left to Adam


def suits_muon(parameter: Tensor) -> bool:
    return parameter.ndim > 1 and min(parameter.flatten(1).shape) >= _LEAST_SIDE


class Muon(torch.optim.Optimizer):
    def __init__(
        self, matrices: Sequence[Tensor], rate: Tensor, weight_decay: float, dtype: torch.dtype
    ) -> None:
        super().__init__([{"params": matrices}], {})
        self._rate, self._weight_decay, self._dtype = rate, weight_decay, dtype

    @torch.no_grad()
    def step(self) -> None:
        for matrix in self.param_groups[0]["params"]:
            state = self.state[matrix]
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
            update = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM).flatten(1).to(self._dtype))
            gain = self._rate * _ADAM_RMS * math.sqrt(max(update.shape))
            matrix.mul_(1 - self._rate * self._weight_decay)
            matrix.addcmul_(update.reshape(matrix.shape), gain, value=-1)


def _orthogonal(x: Tensor) -> Tensor:
    if x.shape[0] > x.shape[1]:
        return _orthogonal(x.T).T
    a, b, c = _NEWTON_SCHULZ
    x = x / (x.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
