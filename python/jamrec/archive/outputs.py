"""What one recording's replay leaves besides its records: notes, annotations, a report section."""

from typing import TYPE_CHECKING

from ..inspection.misfit import describe_misfit
from ..recordings import Recording
from ..recordings.annotator import Annotator
from ..session import Batch

if TYPE_CHECKING:
    from ..report.page import Html


class FileOutputs:
    """Made before the replay reads a sample. `report_events` is None where no report is wanted."""

    def __init__(self, recording: Recording, annotate: bool, report_events: int | None) -> None:
        self._recording = recording
        self.annotator = Annotator(recording) if annotate else None
        self._report = None
        if report_events is not None:
            from ..report.replay import ReplayReport

            self._report = ReplayReport(recording, report_events)
        self.notes = list(recording.notes)
        if recording.length is not None:
            self._check_profile()

    def add(self, batch: Batch) -> None:
        """Takes every batch of the replay."""
        if self.annotator:
            for record in batch.records:
                self.annotator.add(record)
        if self._report:
            self._report.add(batch)

    def finish(self) -> "Html | None":
        """After a replay that succeeded: writes the annotations and returns the report section."""
        if self._recording.length is None:
            self._check_profile()
        if self.annotator:
            self.annotator.write()
        return self._report.section(self.notes) if self._report else None

    def _check_profile(self) -> None:
        if misfit := describe_misfit(self._recording):
            self.notes.append(misfit)
