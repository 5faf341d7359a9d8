"""Debounces per-CPI labels into the starts and ends of spells."""

from __future__ import annotations

import collections
import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

from .. import records
from ..labels import NONE
from ..records import Record
from .decision import Decision
from .frames import NO_TIME, Frame

START_VOTES = 3
START_WINDOW = 5
END_CPIS = 5
# A jammed CPI that gives the spell's label this much of its score does not count against it:
# continuous Gaussian noise is SN or NC by turns.
SUSTAINING_SCORE = 0.1


class _Cpi(NamedTuple):
    frame: Frame
    decision: Decision
    flags: Sequence[str]


@dataclasses.dataclass(slots=True)
class _Spell:
    label: str
    first: Frame
    last: Frame
    labelled: int = 0
    confidence_sum: float = 0.0
    jnr_sum_db: float = 0.0
    flags: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)

    def add(self, cpi: _Cpi) -> None:
        self.last = cpi.frame
        if cpi.decision.label == self.label:
            self.labelled += 1
            self.confidence_sum += cpi.decision.confidence
            self.jnr_sum_db += cpi.decision.jnr_db
            for flag in cpi.flags:
                self.flags[flag] += 1

    def event(self, state: str, edge: Frame) -> Record:
        return records.build(
            "event",
            state=state,
            label=self.label,
            seq=edge.seq,
            sample_start=edge.sample_start,
            time=edge.time,
            spell_start=self.first.sample_start,
            cpis=self.last.seq - self.first.seq + 1,
            confidence=round(self.confidence_sum / self.labelled, 4),
            jnr_db=records.decibels(self.jnr_sum_db / self.labelled),
            flags=[flag for flag, count in self.flags.items() if 2 * count > self.labelled],
        )


class Debouncer:
    """Events come late, but point back at the samples where the spell began or ended.

    A spell starts when `START_VOTES` of `START_WINDOW` CPIs firmly share a label, or all are
    firmly jammed under several. It ends after `END_CPIS` that do not sustain it. `none` has no
    spells.
    """

    def __init__(self, classes: Sequence[str], cpi_s: float) -> None:
        self._score_index = {name: index for index, name in enumerate(classes)}
        self._cpi_s = cpi_s
        self._spell: _Spell | None = None
        self._unclaimed: list[_Cpi] = []
        self._seen = 0

    def push(self, frame: Frame, decision: Decision, flags: Sequence[str]) -> list[Record]:
        """The events that one more CPI settles."""
        self._seen += 1
        return self._step(_Cpi(frame, decision, flags))

    def finish(self) -> list[Record]:
        """Ends the open spell, and any that was waiting behind it."""
        events = []
        firm_labels = self._firm_labels()
        # A recording too short for a quorum gets its spell if every CPI is jammed.
        if 0 < firm_labels.total() == self._seen:
            events += self._start(firm_labels.most_common(1)[0][0])
        while self._spell is not None:
            events += self._end(self._spell)
        self._unclaimed, self._seen = [], 0
        return events

    def _step(self, cpi: _Cpi) -> list[Record]:
        spell, unclaimed = self._spell, self._unclaimed
        if spell is not None and self._sustains(cpi.decision, spell.label):
            spell.add(cpi)
            unclaimed.clear()
            return []
        unclaimed.append(cpi)
        if spell is not None:
            return self._end(spell) if len(unclaimed) >= END_CPIS else []
        del unclaimed[:-START_WINDOW]
        if not cpi.decision.firm:
            return []
        firm_labels = self._firm_labels()
        [(label, votes)] = firm_labels.most_common(1)
        quorum = votes >= START_VOTES or firm_labels.total() == START_WINDOW
        return self._start(label) if quorum else []

    def _sustains(self, decision: Decision, label: str) -> bool:
        if decision.label in (label, NONE):
            return decision.label == label
        index = self._score_index.get(label)
        return index is not None and decision.scores[index] >= SUSTAINING_SCORE

    def _firm_labels(self) -> collections.Counter[str]:
        return collections.Counter(each.label for _, each, _ in self._unclaimed if each.firm)

    def _start(self, label: str) -> list[Record]:
        claimed = [cpi for cpi in self._unclaimed if cpi.decision.label == label]
        self._spell = spell = _Spell(label, claimed[0].frame, claimed[0].frame)
        for cpi in claimed:
            spell.add(cpi)
        self._unclaimed = [cpi for cpi in self._unclaimed if cpi.frame.seq > spell.last.seq]
        return [spell.event("start", spell.first)]

    def _end(self, spell: _Spell) -> list[Record]:
        edge = spell.last._replace(sample_start=spell.last.sample_start + spell.last.sample_count)
        if edge.time_s != NO_TIME:
            fraction, carry = math.modf(edge.time_frac + self._cpi_s)
            edge = edge._replace(time_s=edge.time_s + int(carry), time_frac=fraction)
        events = [spell.event("end", edge)]
        # The CPIs that ended this spell may be the start of the next.
        waiting, self._unclaimed, self._spell = self._unclaimed, [], None
        for cpi in waiting:
            events += self._step(cpi)
        return events
