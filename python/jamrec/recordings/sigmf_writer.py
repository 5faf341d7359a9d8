"""Writing cf32 SigMF recordings, in constant memory."""

import contextlib
import json
import os
import re
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np

from ..files import atomic_write
from .segments import Time, format_time
from .sigmf_metadata import EXTENSION, SPECIFICATION, Metadata


def encode_metadata(metadata: Metadata) -> bytes:
    """The text of a .sigmf-meta file, with its annotations in the order that SigMF requires."""
    annotations = sorted(metadata["annotations"], key=lambda item: item.get("core:sample_start", 0))
    text = json.dumps(metadata | {"annotations": annotations}, indent=2, default=_plain)
    return text.encode() + b"\n"


def capture_fields(
    start: int, frequency: float | None, time: Time | None, global_index: int | None = None
) -> Metadata:
    """One entry of "captures"."""
    fields = {
        "core:sample_start": start,
        "core:frequency": frequency,
        "core:datetime": time and format_time(time),
        "core:global_index": global_index,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _plain(value: np.generic | np.ndarray) -> Any:
    return value.tolist()


class SigmfWriter:
    """A context manager: both files appear on a clean exit, and neither otherwise.

    `path` may have either extension of the pair, or none. `fields` are further global keys.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        sample_rate: float,
        frequency: float | None = None,
        time: Time | None = None,
        description: str = "",
        overwrite: bool = False,
        fields: Metadata | None = None,
        global_index: int | None = None,
    ) -> None:
        base = re.sub(r"\.sigmf(-meta|-data)?$", "", os.fspath(path))
        self.meta_path, self.data_path = Path(f"{base}.sigmf-meta"), Path(f"{base}.sigmf-data")
        self.length = 0
        self._overwrite = overwrite
        self._metadata: Metadata = {"captures": [], "annotations": []}
        self._global = {
            "core:datatype": "cf32_le",
            "core:version": SPECIFICATION,
            "core:sample_rate": sample_rate,
            "core:recorder": "gr-jamrec",
            "core:description": description,
            "core:extensions": [EXTENSION],
        } | (fields or {})
        self.capture(frequency, time, global_index)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as files:
            # Entered first, so renamed last: metadata never appears without its samples.
            self._meta = files.enter_context(atomic_write(self.meta_path, self._overwrite))
            self._data = files.enter_context(atomic_write(self.data_path, self._overwrite))
            files.callback(self._write_metadata)
            self._files = files.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        at: TracebackType | None,
    ) -> None:
        self._files.__exit__(kind, error, at)

    def write(self, iq: np.ndarray) -> None:
        """Appends samples."""
        samples = np.ascontiguousarray(iq, "<c8").ravel()
        self._data.write(samples.view(np.uint8).data)
        self.length += len(samples)

    def capture(
        self, frequency: float | None, time: Time | None = None, global_index: int | None = None
    ) -> None:
        """Starts a new capture at the next sample, as after a gap or a retune."""
        self._metadata["captures"].append(
            capture_fields(self.length, frequency, time, global_index)
        )

    def annotate(self, start: int, count: int, label: str, fields: Metadata | None = None) -> None:
        """Labels `count` samples from `start`. Keys of our own in `fields` start with jamrec:."""
        core = {"core:sample_start": start, "core:sample_count": count, "core:label": label}
        self._metadata["annotations"].append(core | (fields or {}))

    def _write_metadata(self) -> None:
        self._meta.write(encode_metadata({"global": self._global} | self._metadata))
