"""Everything needed to go on training after a kill, in one safetensors file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple

import safetensors
import safetensors.torch
from torch import Tensor

from ..errors import InputError
from ..files import atomic_write

VERSION = 1
_METADATA_KEY = "jamrec-checkpoint"


class Checkpoint(NamedTuple):
    """`identity` says which run it belongs to, and `position` how far that run has come."""

    identity: dict[str, Any]
    position: dict[str, Any]
    parts: dict[str, dict[str, Tensor]]


def save(path: Path, checkpoint: Checkpoint) -> None:
    tensors = {
        f"{part}/{name}": tensor.detach().cpu().contiguous()
        for part, state in checkpoint.parts.items()
        for name, tensor in state.items()
    }
    header = {"version": VERSION, "identity": checkpoint.identity, "position": checkpoint.position}
    with atomic_write(path) as file:
        file.write(safetensors.torch.save(tensors, {_METADATA_KEY: json.dumps(header)}))


def load(path: Path, identity: dict[str, Any]) -> Checkpoint:
    """Refuses a checkpoint of any other run than `identity`."""
    parts: dict[str, dict[str, Tensor]] = {}
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})[_METADATA_KEY])
            for key in file.offset_keys():
                part, name = key.split("/", 1)
                parts.setdefault(part, {})[name] = file.get_tensor(key)
    except (safetensors.SafetensorError, OSError, KeyError, ValueError) as error:
        raise InputError(
            f"{path} is damaged or is no checkpoint: delete it to start anew"
        ) from error
    if header["version"] > VERSION:
        raise InputError(f"{path} has checkpoint format {header['version']}: upgrade gr-jamrec")
    stored, wanted = header["identity"], json.loads(json.dumps(identity))
    changed = sorted(key for key in {*stored, *wanted} if stored.get(key) != wanted.get(key))
    if changed:
        raise InputError(
            f"{path} is from a run with other settings ({', '.join(changed)}): "
            "repeat that run's command, or delete the checkpoint to start anew"
        )
    return Checkpoint(identity, header["position"], parts)
