"""A folder of finished replays, which lets a rerun skip them."""

import gzip
import hashlib
import io
import json
import shutil
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import atomic_write, make_folder
from ..model.classifier import model_path
from ..profile import format_profile
from ..recordings.folders import Stamps, data_file, stamps
from .job import Outcome, Settings

VERSION = 1


class ResultFolder:
    """For each recording, NAME.KEY.jsonl holds its records and NAME.KEY.done vouches for them.

    KEY covers the recording's path, the profile, the model and the options, so that runs with other
    settings lie side by side.
    """

    def __init__(self, folder: Path, settings: Settings) -> None:
        make_folder(folder)
        self._folder, self._settings = folder, settings
        self._key = _settings_key(settings)

    def load(self, path: Path) -> Outcome | None:
        """The stored outcome, unless the recording or the stored records have changed since."""
        log, receipt_path = self._paths(path)
        try:
            receipt = json.loads(receipt_path.read_bytes())
            if receipt["version"] > VERSION:
                raise InputError(f"{receipt_path} is from a newer gr-jamrec: upgrade gr-jamrec")
            current = receipt["files"] == stamps(path) and receipt["bytes"] == log.stat().st_size
            if not current or not self._has_extras(receipt):
                return None
            packed = io.BytesIO()
            with log.open("rb") as lines, gzip.open(packed, "wb", compresslevel=1) as packer:
                shutil.copyfileobj(lines, packer)
            return Outcome(packed.getvalue(), receipt["notes"], receipt["report"])
        except (OSError, json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            return None

    def store(self, path: Path, outcome: Outcome, before: Stamps) -> None:
        """`before` are the recording's stamps from before the replay, during which it may grow."""
        log, receipt_path = self._paths(path)
        receipt_path.unlink(missing_ok=True)
        with atomic_write(log) as file:
            file.writelines(outcome.lines())
        if self._settings.annotate:
            before = before | {k: v for k, v in stamps(path).items() if k.endswith(".sigmf-meta")}
        receipt = {
            "version": VERSION,
            "files": before,
            "bytes": log.stat().st_size,
            "annotated": self._settings.annotate,
            "report_events": self._settings.report_events,
            "notes": outcome.notes,
            "report": outcome.report,
        }
        with atomic_write(receipt_path) as file:
            file.write(json.dumps(receipt).encode())

    def _has_extras(self, receipt: dict[str, Any]) -> bool:
        settings = self._settings
        has_report = settings.report_events is None or receipt["report_events"] is not None
        return has_report and (receipt["annotated"] or not settings.annotate)

    def _paths(self, path: Path) -> tuple[Path, Path]:
        data = data_file(path)
        key = hashlib.sha256(bytes(data.resolve()) + self._key).hexdigest()[:16]
        name = f"{data.name[:50]}.{key}"
        return self._folder / f"{name}.jsonl", self._folder / f"{name}.done"


def _settings_key(settings: Settings) -> bytes:
    radar, chain = settings.radar, settings.chain
    # Files count by their contents. Which device computes does not count: they agree.
    parts = [
        repr((settings.reading, settings.version, chain["vote"], format_profile(radar))).encode(),
        b"" if radar.reference is None else radar.reference.tobytes(),
        model_path(chain["model"]).read_bytes(),
        Path(chain["background"]).read_bytes() if chain["background"] else b"",
    ]
    return b"".join(hashlib.sha256(part).digest() for part in parts)
