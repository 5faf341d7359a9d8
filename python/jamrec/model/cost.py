"""What a model costs: parameters, multiply-adds and time."""

from __future__ import annotations

import statistics
import time
from typing import TYPE_CHECKING

import numpy as np

from .classifier import Classifier

if TYPE_CHECKING:
    from .mdfnet import MDFNet

_MIN_CALLS = 5
_MIN_SECONDS = 0.5


def parameter_count(network: MDFNet) -> int:
    return sum(parameter.numel() for parameter in network.parameters())


def multiply_adds(network: MDFNet) -> int:
    """Of the convolutions and matrix products, for one CPI. Leaves the network in `eval` mode."""
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    item = next(network.parameters()).new_zeros(1, network.layout.network_size)
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        network.eval()(item)
    return counter.get_total_flops() // 2


def milliseconds_per_cpi(classifier: Classifier, batch: int) -> float:
    """The median, with every anchor used: one core's time on a CPU, the clock's on a GPU."""
    clock = time.thread_time if classifier.device == "cpu" else time.perf_counter
    items = np.ones((batch, classifier.layout.size), np.float32)
    classifier(items)
    times: list[float] = []
    while len(times) < _MIN_CALLS or sum(times) < _MIN_SECONDS:
        start = clock()
        classifier(items)
        times.append(clock() - start)
    return 1e3 * statistics.median(times) / batch
