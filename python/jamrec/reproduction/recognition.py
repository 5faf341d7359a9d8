"""What Tables 2 and 3 say of one model."""

from __future__ import annotations

import torch

from ..evaluation import benchmark
from ..evaluation.metrics import Figures
from ..evaluation.trials import Setup
from ..model import cost
from ..model.classifier import Classifier, load_model
from ..model.mdfnet import MDFNet


def measure(setup: Setup, device: str) -> Figures:
    """Accuracy is always scored on the CPU; `device` is timed as well."""
    model = load_model(setup.model)
    network = MDFNet.from_file(model)
    devices = {"one core": "cpu"}
    if device != "cpu":
        devices[torch.cuda.get_device_name(device)] = device
    return benchmark.raj(setup) | {
        "parameters": cost.parameter_count(network),
        "multiply_adds": cost.multiply_adds(network),
        "milliseconds": {
            name: cost.milliseconds_per_cpi(Classifier(setup.model, each), batch=1)
            for name, each in devices.items()
        },
        "training": model.description["training"],
    }
