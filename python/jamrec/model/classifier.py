"""A trained MDFNet, ready to classify the front end's items."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np

from .. import views
from ..errors import InputError
from . import file
from .outputs import output_size
from .runtime import Runner, onnx_runner, pick_device

KIND = "jamming"
WEIGHTS = Path(__file__).parents[1] / "weights"
# More than this at once only pushes the activations out of the cache, or off the GPU.
_CPU_BATCH = {"cpi": 32, "paper": 1}
_GPU_BATCH = 256


def model_path(model: str | os.PathLike[str] | None) -> Path:
    """A file, or else the name of a shipped model, such as "default"."""
    shipped = WEIGHTS / f"{model or 'default'}.jamrec"
    is_name = model is None or (str(model).isalpha() and not Path(model).is_file())
    return shipped if model is None or (is_name and shipped.exists()) else Path(model)


def load_model(model: str | os.PathLike[str] | None = None) -> file.ModelFile:
    """Refuses a model that was made for other views than this version computes."""
    path = model_path(model)
    loaded = file.load(path, KIND)
    name, version = loaded.description["views"], loaded.description["views_version"]
    layout = views.layout(name) if name in views.FORMATS else None
    if layout is None or (version, loaded.description["input_size"]) != (
        layout.version,
        layout.network_size,
    ):
        raise InputError(
            f"{path} was made for other views ({name!r}, version {version}) than this gr-jamrec "
            "computes: train it again, or use the gr-jamrec that it came with"
        )
    return loaded


class Classifier:
    """Runs in ONNX Runtime on a CPU and in PyTorch on a GPU. `model.outputs` names the columns."""

    def __init__(self, path: str | os.PathLike[str] | None = None, device: str = "auto") -> None:
        model = load_model(path)
        self.description = model.description
        self.device = pick_device(device)
        self.layout = views.layout(self.description["views"])
        self.output_size = output_size(len(self.description["classes"]))
        on_cpu = self.device == "cpu"
        self.batch = _CPU_BATCH[self.description["views"]] if on_cpu else _GPU_BATCH
        self._run = onnx_runner(model) if on_cpu else _gpu_runner(model, self.device)

    def warm(self) -> None:
        """Pays for the first call's allocations before samples flow."""
        self(np.ones((1, self.layout.size), np.float32))

    def __call__(self, items: np.ndarray) -> np.ndarray:
        """`items` are rows from `views.FrontEnd.process`."""
        outputs = np.empty((len(items), self.output_size), np.float32)
        for start in range(0, len(items), self.batch):
            part = slice(start, start + self.batch)
            outputs[part] = self._run(items[part])
        return outputs


def _gpu_runner(model: file.ModelFile, device: str) -> Runner:
    from .export import torch_runner
    from .mdfnet import MDFNet

    return torch_runner(MDFNet.from_file(model), device)
