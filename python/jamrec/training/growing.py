"""Starts a network from a model that knows fewer classes."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np

from ..model.file import ModelFile
from ..model.mdfnet import MDFNet


def started_from(model: ModelFile, classes: Sequence[str]) -> MDFNet:
    """`classes` begin with the model's own. Each new one starts as the average of those."""
    known = len(model.description["classes"])
    places = [known] * (len(classes) - known)
    weights = {
        name: np.insert(array, places, array[:known].mean(axis=0), axis=0)
        if places and name.startswith(("fused_head.out.", "heads.")) and ".out." in name
        else array
        for name, array in model.weights.items()
    }
    description = {**model.description, "classes": list(classes)}
    return MDFNet.from_file(dataclasses.replace(model, description=description, weights=weights))
