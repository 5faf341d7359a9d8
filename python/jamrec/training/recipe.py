"""How long and how fast to train."""

from __future__ import annotations

import dataclasses
import math

_WARM_UP = 0.03
_MIN_WARM_UP_STEPS = 100
_FINAL_RATE = 0.01


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe:
    """Training ends at `steps` or `minutes`, whichever is first. Steps alone are reproducible."""

    batch: int = 64  # for each process
    learning_rate: float = 1e-3
    weight_decay: float = 0.05
    muon: bool = False  # for the wide matrices; the rest, or else all, get AdamW
    steps: int | None = None
    minutes: float | None = None
    seed: int = 0
    validations: int = 10
    frozen_norms: bool = False  # keeps the batch norms' statistics, for fine-tuning
    may_keep_start: bool = True  # if the starting weights validate best
    half_on_cpu: bool = dataclasses.field(default=False, compare=False)  # a GPU always does
    graphs: bool = dataclasses.field(default=True, compare=False)
    slice_minutes: float = dataclasses.field(default=math.inf, compare=False)

    def __post_init__(self) -> None:
        if not (self.steps or self.minutes):
            raise ValueError("a recipe needs steps or minutes")

    def settings(self) -> dict[str, object]:
        """The fields that decide the result, as opposed to how it is computed."""
        return {f.name: getattr(self, f.name) for f in dataclasses.fields(self) if f.compare}

    def progress(self, steps: int, seconds: float) -> float:
        by_steps = steps / self.steps if self.steps else 0.0
        by_time = seconds / (60 * self.minutes) if self.minutes else 0.0
        return min(max(by_steps, by_time), 1.0)

    def rate_at(self, progress: float, steps: int) -> float:
        """Linear warm-up, then half a cosine."""
        shape = min(progress / _WARM_UP, (1 + math.cos(math.pi * progress)) / 2)
        if self.minutes:  # a GPU's first steps can take longer than the whole warm-up
            shape = min(shape, steps / _MIN_WARM_UP_STEPS)
        return self.learning_rate * max(shape, _FINAL_RATE)
