"""True or false for chips, by the screening model. Needs neither PyTorch nor GNU Radio."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..model.file import load
from ..model.runtime import onnx_runner
from .windows import WINDOW_VERSION, window

MODEL_KIND = "sar"
DEFAULT_MODEL = Path(__file__).parents[1] / "weights" / "sar.jamrec"
# Half of the training chips are false. In the field most targets are real, and dropping a real
# one is the worse mistake, so the verdict starts from odds of three to one on "true".
FALSE_LOG_ODDS = float(np.log(3))

# With more at once, the first layers' activations no longer fit the processor's cache.
_BATCH = 4


class Verdict(NamedTuple):
    label: str  # "true" or "false"
    confidence: float  # in `label`, 0.5..1


class Screener:
    """Safe to call from several threads at once."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        file = load(model or DEFAULT_MODEL, MODEL_KIND)
        self.description = file.description
        version = self.description.get("window_version")
        if version != WINDOW_VERSION:
            raise InputError(
                f"{model} reads windows of version {version} and this gr-jamrec cuts version "
                f"{WINDOW_VERSION}: upgrade gr-jamrec or train the model again"
            )
        self._run = onnx_runner(file)

    def false_chances(self, windows: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        """The probability that each window's target is false."""
        log_odds = np.empty(len(windows))
        for start in range(0, len(windows), _BATCH):
            logits = self._run(np.asarray(windows[start : start + _BATCH])[:, None])
            log_odds[start : start + _BATCH] = logits[:, 1] - logits[:, 0]
        return (1 + np.tanh((log_odds - FALSE_LOG_ODDS) / 2)) / 2

    def judge(self, windows: Sequence[np.ndarray] | np.ndarray) -> list[Verdict]:
        return [
            Verdict("false" if chance > 0.5 else "true", round(max(chance, 1 - chance), 4))
            for chance in self.false_chances(windows).tolist()
        ]

    def screen(self, chips: Sequence[np.ndarray]) -> list[Verdict]:
        """A verdict for each chip: a real or complex 2-D array of any size and scaling."""
        return self.judge([window(chip) for chip in chips])
