"""Pull-off labels from the history of returns, which `lib/dsp/tracker.h` keeps."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _dsp
from ..labels import NONE
from ..radar import Radar
from .decision import Decision
from .returns import ReturnLister

# In the order of the tracker's enumerations.
_LABELS = (NONE, "RGPO", "VGPO", "RVGPO")
_EVIDENCE = (None, "split", "contradiction")
# The tracker gives no probability. This is the share of its labels that were right on validation
# scenes; the rest name one axis while the second is still parting.
CONFIDENCE = 0.9


class PullOffFinder:
    def __init__(self, radar: Radar, list_returns: ReturnLister) -> None:
        self._tracker = _dsp.Tracker(radar.native())
        self._list_returns = list_returns

    def reset(self) -> None:
        self._tracker.reset()

    def follow(self, returns: np.ndarray, sample_starts: np.ndarray) -> list[list[int]]:
        """One finding for each CPI of a batch, for `revise`."""
        return self._tracker.update(returns, sample_starts).tolist()

    def revise(
        self, decision: Decision, finding: list[int], returns: np.ndarray, origin: float
    ) -> dict[str, Any] | None:
        """Labels a pull-off unless other jamming is known, and gives the record's `pull_off`."""
        kind, evidence, false_row, target_row = finding
        # A comb's teeth and a repeater's copies defy their Doppler too.
        if not kind or decision.label != NONE:
            return None
        decision.label, decision.confidence, decision.firm = _LABELS[kind], CONFIDENCE, True
        rows = [row for row in (false_row, target_row) if row >= 0]
        [listed] = self._list_returns(returns[None, rows], [origin])
        found = dict(zip(rows, listed, strict=False))
        return {
            "evidence": _EVIDENCE[evidence],
            "false_return": found.get(false_row),
            "target": found.get(target_row),
        }
