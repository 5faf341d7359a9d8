"""Where a model runs, and the ONNX Runtime session that runs it on a CPU."""

from __future__ import annotations

import ctypes
import importlib.util
import re
from collections.abc import Callable

import numpy as np

from ..errors import InputError
from .file import ModelFile

Runner = Callable[[np.ndarray], np.ndarray]
INPUT_NAME = "input"


def require_training_extra(purpose: str, **more: str) -> None:
    """Before hours of work, and not at the export that ends them."""
    require(purpose, torch="torch", onnx="onnx", **more)


def require(purpose: str, **packages: str) -> None:
    """`packages` maps a module's name to the name that pip knows."""
    missing = [name for module, name in packages.items() if not importlib.util.find_spec(module)]
    if missing:
        raise InputError(f"{purpose} needs more packages: pip install {' '.join(missing)}")


def pick_device(name: str) -> str:
    """Turns "auto" into "cpu" or "cuda", and refuses a device that is not there."""
    if name == "cpu":
        return name
    if name == "auto":
        return "cuda" if _has_cuda_driver() and _gpu_count() else "cpu"
    match = re.fullmatch(r"cuda(?::(\d+))?", name)
    if match is None:
        raise InputError(f"unknown device {name!r}: use auto, cpu, cuda or cuda:N")
    if int(match[1] or 0) >= _gpu_count():
        raise InputError(
            f"there is no device {name} ({_gpu_count()} usable GPUs): "
            "use cpu, or install a PyTorch that was built for CUDA"
        )
    return name


def _gpu_count() -> int:
    if importlib.util.find_spec("torch") is None:
        return 0
    import torch

    return torch.cuda.device_count() if torch.cuda.is_available() else 0


def _has_cuda_driver() -> bool:
    """Costs microseconds, where asking PyTorch costs the seconds of its import."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def onnx_runner(model: ModelFile) -> Runner:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    weights = {
        name: onnxruntime.OrtValue.ortvalue_from_numpy(model.weights[name].astype(np.float32))
        for name in model.description["graph_weights"]
    }
    options.add_external_initializers(list(weights), list(weights.values()))
    session = onnxruntime.InferenceSession(model.graph, options, ["CPUExecutionProvider"])

    def run(batch: np.ndarray) -> np.ndarray:
        return session.run(None, {INPUT_NAME: np.ascontiguousarray(batch, np.float32)})[0]

    return run
