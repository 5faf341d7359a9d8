"""One recording's replay as a unit of work that any process on any machine can do."""

import gzip
import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import __version__
from ..errors import InputError, RunError
from ..radar import Radar
from ..recordings import open_recording
from ..session import Batch
from .outputs import FileOutputs


@dataclass(frozen=True)
class Settings:
    """What every recording of a run shares. `reading` and `chain` are keyword arguments."""

    radar: Radar
    reading: dict[str, Any]
    chain: dict[str, Any]
    annotate: bool = False
    report_events: int | None = None
    version: str = __version__


@dataclass
class Outcome:
    """A failure is a value, so that it travels like a result and stops nothing else."""

    packed_records: bytes = b""
    notes: list[str] = field(default_factory=list)
    report: str | None = None
    error: str | None = None
    status: int = 0  # as a command's

    def lines(self) -> Iterator[bytes]:
        """The records as JSON Lines."""
        return iter(gzip.GzipFile(fileobj=io.BytesIO(self.packed_records)))


def failed(path: Path, cause: object) -> Outcome:
    """For a failure that was not the file's fault, as far as we know."""
    return Outcome(error=f"{path}: {cause}", status=1)


def replay_file(path: Path, settings: Settings) -> Outcome:
    """Never raises, whatever is wrong with the file."""
    if settings.version != __version__:
        return failed(path, f"a worker has gr-jamrec {__version__}: install {settings.version}")
    try:
        return _replay(path, settings)
    except InputError as error:
        named = str(error).startswith(str(path))
        return Outcome(error=str(error) if named else f"{path}: {error}", status=2)
    except (RunError, OSError) as error:
        return failed(path, error)
    except Exception as error:
        return failed(path, f"{type(error).__name__}: {error}")


def _replay(path: Path, settings: Settings) -> Outcome:
    from ..replay.pipeline import replay_recording

    packed = io.BytesIO()
    with (
        open_recording(path, settings.radar, **settings.reading) as recording,
        gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1) as log,
    ):
        outputs = FileOutputs(recording, settings.annotate, settings.report_events)

        def keep(batch: Batch) -> None:
            log.write(b"".join(batch.lines))
            outputs.add(batch)

        replay_recording(recording, keep, **settings.chain)
        report = outputs.finish()
    return Outcome(packed.getvalue(), outputs.notes, report)
