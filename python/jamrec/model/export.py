"""Between a PyTorch module and a model file."""

from __future__ import annotations

import copy
import io
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .file import ModelFile
from .runtime import INPUT_NAME, Runner

_OPSET = 20  # the first with GELU as one operator


def pack(network: nn.Module, example: Tensor, description: dict[str, Any]) -> ModelFile:
    """`network` takes one tensor like `example` and returns one, both with the batch first."""
    network = copy.deepcopy(network).cpu().eval()
    # Vectors stay in single precision: they are small, and variances outrun fp16's range.
    weights = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).contiguous().numpy()
        for name, tensor in network.state_dict().items()
    }
    graph, names = _weightless_graph(network, example.cpu())
    return ModelFile({**description, "graph_weights": names}, weights, graph)


def restore(network: nn.Module, model: ModelFile) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in model.weights.items()})


def torch_runner(network: nn.Module, device: str) -> Runner:
    network = network.to(device).eval()

    def run(batch: np.ndarray) -> np.ndarray:
        # TF32 keeps ten bits, and a GPU must give the answers that a CPU gives.
        with torch.inference_mode(), torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            inputs = torch.from_numpy(np.array(batch, np.float32)).to(device)
            return network(inputs).cpu().numpy()

    return run


def _weightless_graph(network: nn.Module, example: Tensor) -> tuple[bytes, list[str]]:
    import onnx

    buffer = io.BytesIO()
    # Rows may run on past what the network reads, so that nobody has to copy that part out.
    free_axes = {0: "batch", 1: "row"} if example.ndim == 2 else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter is ten times quicker and, without folding, keeps the weights'
        # names. ONNX Runtime folds the batch norms when it loads the graph.
        torch.onnx.export(
            network,
            (example,),
            buffer,
            dynamo=False,
            do_constant_folding=False,
            opset_version=_OPSET,
            input_names=[INPUT_NAME],
            output_names=["output"],
            dynamic_axes={INPUT_NAME: free_axes, "output": {0: "batch"}},
        )
    model = onnx.load_from_string(buffer.getvalue())
    state = network.state_dict()
    names = []
    for tensor in model.graph.initializer:
        if tensor.name in state and tensor.data_type == onnx.TensorProto.FLOAT:
            onnx.external_data_helper.set_external_data(tensor, location="weights")
            tensor.ClearField("raw_data")
            names.append(tensor.name)
    return model.SerializeToString(), names
