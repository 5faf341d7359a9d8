"""True or false for chips, by the screening models. Needs neither PyTorch nor GNU Radio."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..model.file import load
from ..model.runtime import onnx_runner
from .phase import phased_window, stands_out
from .windows import MIN_CHIP_SIDE, WINDOW_VERSION

MODEL_KIND = "sar"
_WEIGHTS = Path(__file__).parents[1] / "weights"
DEFAULT_MODELS = {"amplitude": _WEIGHTS / "sar.jamrec", "phase": _WEIGHTS / "sar-phase.jamrec"}
# Half of the training chips are false. In the field most targets are real, and dropping a real
# one is the worse mistake, so the verdict starts from odds of three to one on "true".
FALSE_LOG_ODDS = float(np.log(3))

# With more at once, the first layers' activations no longer fit the processor's cache.
_BATCH = 8


class Verdict(NamedTuple):
    label: str  # "true" or "false"
    confidence: float  # in `label`, 0.5..1


class _Model:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        file = load(path, MODEL_KIND)
        self.description = file.description
        version = self.description.get("window_version")
        if version != WINDOW_VERSION:
            raise InputError(
                f"{path} reads windows of version {version} and this gr-jamrec cuts version "
                f"{WINDOW_VERSION}: upgrade gr-jamrec or train the model again"
            )
        self._run = onnx_runner(file)

    def log_odds(self, inputs: Sequence[np.ndarray]) -> np.ndarray:
        """Above zero where the model's evidence for "false" passes its threshold."""
        evidence = np.empty(len(inputs))
        for start in range(0, len(inputs), _BATCH):
            logits = self._run(np.asarray(inputs[start : start + _BATCH])[:, None])
            evidence[start : start + _BATCH] = logits[:, 1] - logits[:, 0]
        return evidence - self.description.get("false_log_odds", FALSE_LOG_ODDS)


def _suits_phase_model(window: np.ndarray) -> bool:
    """It knows one target on a background, and takes the texture of a city for forgery."""
    return np.iscomplexobj(window) and bool(window.imag.any()) and stands_out(window)


class Screener:
    """Safe to call from several threads at once.

    One model reads amplitude and one reads phase. `model` replaces the shipped one of its sort.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        own = _Model(model or DEFAULT_MODELS["amplitude"])
        self.description = own.description
        replaced = self.description.get("reads", "amplitude")
        self._models = {
            reads: own if reads == replaced else _Model(path)
            for reads, path in DEFAULT_MODELS.items()
        }

    def _amplitude_log_odds(self, windows: Sequence[np.ndarray]) -> np.ndarray:
        """Smoothing costs evidence, so only a suspect with a moiré gets a second look."""
        model = self._models["amplitude"]
        log_odds = model.log_odds(windows)
        if suspects := np.flatnonzero(log_odds > 0).tolist():
            from .moire import has_moire, without_moire  # SciPy is slow to import

            again = [n for n in suspects if has_moire(windows[n])]
            log_odds[again] = model.log_odds([without_moire(windows[n]) for n in again])
        return log_odds

    def false_chances(self, windows: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        """The probability that each `phased_window`'s target is false."""
        log_odds = self._amplitude_log_odds([np.abs(each) for each in windows])
        # The two models know different forgeries, so either may convict.
        phased = [n for n, each in enumerate(windows) if _suits_phase_model(each)]
        parts = [np.ascontiguousarray(windows[n], np.complex64).view(np.float32) for n in phased]
        log_odds[phased] = np.maximum(log_odds[phased], self._models["phase"].log_odds(parts))
        log_odds[[n for n, each in enumerate(windows) if not each.any()]] = 0  # blank
        return (1 + np.tanh(log_odds / 2)) / 2

    def judge(self, windows: Sequence[np.ndarray] | np.ndarray) -> list[Verdict]:
        return [
            Verdict("false" if chance > 0.5 else "true", round(max(chance, 1 - chance), 4))
            for chance in self.false_chances(windows).tolist()
        ]

    def screen(self, chips: Iterable[np.ndarray]) -> list[Verdict]:
        """A verdict for each chip: a real or complex 2-D array of any size and scaling."""
        windows = []
        for chip in map(np.asarray, chips):
            if chip.ndim != 2 or min(chip.shape) < MIN_CHIP_SIDE:
                raise InputError(
                    f"a chip has the shape {chip.shape}: give a list of 2-D arrays, each at least "
                    f"{MIN_CHIP_SIDE} pixels a side"
                )
            windows.append(phased_window(chip))
        return self.judge(windows)
