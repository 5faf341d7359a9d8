"""The processes that `torchrun` starts. Without it, a team of one."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

import torch
from torch import distributed

from ..model.runtime import pick_device


def rank() -> int:
    return int(os.environ.get("RANK", 0)) if size() > 1 else 0


def size() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def cores() -> int:
    """This process's share of the machine's cores."""
    return max(len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1)


@contextlib.contextmanager
def joined(device_name: str) -> Iterator[torch.device]:
    """Joins the other processes, if there are any, and gives this one's device."""
    device = torch.device(pick_device(device_name))
    if device.type == "cuda":
        index = int(os.environ["LOCAL_RANK"]) if size() > 1 else device.index or 0
        device = torch.device("cuda", index)
        torch.cuda.set_device(device)
    if size() == 1:
        yield device
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield device
    finally:
        distributed.destroy_process_group()


def agreed(value: float, device: torch.device) -> float:
    """The first process's value: clocks differ, and all must stop at the same step."""
    if size() == 1:
        return value
    shared = torch.tensor(value, dtype=torch.float64, device=device)
    distributed.broadcast(shared, 0)
    return shared.item()
