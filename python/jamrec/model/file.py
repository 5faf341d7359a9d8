"""A model file: weights, their description and an ONNX graph in one safetensors file."""

from __future__ import annotations

import dataclasses
import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from ..errors import InputError
from ..files import atomic_write

FORMAT_VERSION = 2
MAX_FILE_BYTES = 2**30
_METADATA_KEY = "jamrec"
_GRAPH_KEY = "onnx.graph"
_STEPS = ":steps"  # ends the name of the size of one step in each row of an eight-bit matrix
_LEAST_EIGHT_BIT_SIZE = 2**13


@dataclasses.dataclass(frozen=True)
class ModelFile:
    """`graph` holds no weights of its own: it refers to `weights` by name."""

    description: dict[str, Any]
    weights: dict[str, np.ndarray]
    graph: bytes


def save(path: str | os.PathLike[str], model: ModelFile, eight_bit: bool = False) -> None:
    """`eight_bit` rounds the dense layers' matrices, which about halves a compact model."""
    tensors = {**model.weights, _GRAPH_KEY: np.frombuffer(model.graph, np.uint8)}
    for name, matrix in model.weights.items():
        if eight_bit and matrix.ndim == 2 and matrix.size >= _LEAST_EIGHT_BIT_SIZE:
            steps = np.abs(matrix).max(axis=1, keepdims=True).astype(np.float32) / 127 + 1e-30
            tensors |= {name: np.rint(matrix / steps).astype(np.int8), name + _STEPS: steps}
    header = {
        "version": FORMAT_VERSION,
        "checksum": _checksum(model.description, tensors, FORMAT_VERSION),
        "description": model.description,
    }
    with atomic_write(Path(path)) as file:
        file.write(safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(header)}))


def load(path: str | os.PathLike[str], kind: str) -> ModelFile:
    """Reads a model whose description has this "kind", or raises `InputError`."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"there is no model file {path}: check the path")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB for a model")
    damaged = f"{path} is damaged or is not a jamrec model ({{}}): copy or train it again"
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[_METADATA_KEY])
            if header["version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} has model format {header['version']} and this gr-jamrec reads "
                    f"format {FORMAT_VERSION}: upgrade gr-jamrec"
                )
            tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
        description = header["description"]
        intact = header["checksum"] == _checksum(description, tensors, header["version"])
    except InputError:
        raise
    except KeyError as error:
        raise InputError(damaged.format(f"it has no {error} entry")) from error
    except (safetensors.SafetensorError, OSError, TypeError, ValueError) as error:
        raise InputError(damaged.format(error)) from error
    if not intact:
        raise InputError(damaged.format("its checksum is wrong"))
    if description.get("kind") != kind:
        raise InputError(f"{path} is a {description.get('kind')} model: give a {kind} model here")
    graph = tensors.pop(_GRAPH_KEY).tobytes()
    for name in [name.removesuffix(_STEPS) for name in tensors if name.endswith(_STEPS)]:
        tensors[name] = (tensors[name] * tensors.pop(name + _STEPS)).astype(np.float16)
    return ModelFile(description, tensors, graph)


def _checksum(description: dict[str, Any], tensors: dict[str, np.ndarray], version: int) -> int:
    checksum = zlib.crc32(json.dumps(description).encode())
    for name, array in sorted(tensors.items()):
        form = f"{array.dtype.str}{array.shape}" if version > 1 else ""
        checksum = zlib.crc32((name + form).encode() + array.tobytes(), checksum)
    return checksum
