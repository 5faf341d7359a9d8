"""The numbers that turn a model's outputs into verdicts, as its description stores them."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError

VERSION = 2
#: CPIs of at most this many pulses have thresholds of their own.
FEW_PULSES = 8
HEADS = ("pc_tf", "rd", "fused")
VOTES = ("weighted", "majority")
VERDICT_KINDS = ("none", "typed", "unknown")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Calibration:
    """The defaults serve a model that was never calibrated. Thresholds are natural log-odds."""

    vote: str = "weighted"
    type_weights: Sequence[float] = (0.25, 0.25, 0.5)
    type_temperature: float = 1.0
    presence_weights: Sequence[float] = (0.15, 0.15, 0.7)
    presence_temperature: float = 1.0
    head_temperatures: Sequence[float] = (1.0, 1.0, 1.0)
    label_threshold: float = 3.0
    event_threshold: float = 4.0
    few_pulses_margin: float = 0.0  # added to both
    # Slope and intercept, on log-odds, for each of VERDICT_KINDS.
    confidence: Sequence[Sequence[float]] = ((1.0, 0.0), (1.0, 0.0), (1.0, 0.0))
    validation: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.vote not in VOTES:
            raise InputError(f"vote must be {' or '.join(VOTES)}, not {self.vote!r}")

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any] | None) -> Calibration:
        values = dict(stored or {})
        version = values.pop("version", VERSION)
        if version > VERSION:
            raise InputError(
                f"the model's calibration has version {version}, newer than this gr-jamrec "
                f"reads ({VERSION}): upgrade it"
            )
        return cls(**values)

    def for_pulses(self, pulses: int) -> Calibration:
        margin = self.few_pulses_margin if pulses <= FEW_PULSES else 0.0
        return self.replace(
            label_threshold=self.label_threshold + margin,
            event_threshold=self.event_threshold + margin,
        )

    def to_dict(self) -> dict[str, Any]:
        return {"version": VERSION, **dataclasses.asdict(self)}

    def replace(self, **changes: Any) -> Calibration:
        return dataclasses.replace(self, **changes)
