"""Writes a replay's spells of jamming into a recording's SigMF metadata, or into a sidecar."""

from pathlib import Path

from ..errors import InputError
from ..files import atomic_write, check_writable
from ..records import Record
from . import sigmf_metadata as meta
from .annotations import GENERATOR, STREAM, SWAPPED
from .folders import has_namesake
from .recording import Recording
from .sigmf_writer import capture_fields, encode_metadata
from .stored import StoredSamples

# Those that `_describe` writes for some files and not for others.
_LAYOUT_KEYS = {
    "core:num_channels",
    "core:dataset",
    "core:trailing_bytes",
    "core:metadata_only",
    "jamrec:recording",
}


class Annotator:
    """Changes nothing until `write`, and then only annotations of its own."""

    def __init__(self, recording: Recording) -> None:
        if recording.length is None:
            raise InputError("--annotate needs a file to describe, not a pipe")
        self._recording, self._stop = recording, recording.start + recording.length
        self._data_path = recording.contents.data_path or recording.path
        self._spells: list[Record] = []
        self._judged: tuple[int, int] | None = None  # from the first CPI to the end of the last
        self.path = recording.contents.meta_path or _sidecar_path(self._data_path)
        check_writable(self.path)
        self._merged()  # so that faulty annotations are refused before the replay, not after

    def add(self, record: Record) -> None:
        """Takes every record of the replay."""
        if record["type"] == "event" and record["state"] == "end":
            self._spells.append(record)
        elif record["type"] == "cpi":
            start = record["sample_start"]
            first = self._judged[0] if self._judged else start
            self._judged = first, start + record["sample_count"]

    def write(self) -> None:
        text = encode_metadata(self._merged())
        if len(text) > meta.MAX_BYTES:
            raise InputError(f"{self.path} would be over 64 MiB: keep the results with --json")
        with atomic_write(self.path) as file:
            file.write(text)

    def _merged(self) -> meta.Metadata:
        """From the file as it is now: somebody may have edited it during a long replay."""
        try:
            if self.path.exists():
                metadata = meta.read_metadata(self.path)
                meta.check_supported(metadata)
                if meta.HEAD_CHECKSUM in metadata["global"]:
                    self._correct(metadata)
            else:
                metadata = _describe(self._recording, self._data_path)
            origin = meta.index_origin(metadata)
            kept = [part for old in metadata["annotations"] for part in self._kept(old, origin)]
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None
        metadata["annotations"] = kept + [self._annotation(end, origin) for end in self._spells]
        others = [entry for entry in meta.extensions(metadata) if entry.get("name") != "jamrec"]
        metadata["global"]["core:extensions"] = [*others, meta.EXTENSION]
        metadata["global"].setdefault("core:version", meta.SPECIFICATION)
        return metadata

    def _correct(self, metadata: meta.Metadata) -> None:
        """What we once wrote of a file came from the options then given."""
        metadata["global"]["core:sample_rate"] = self._recording.sample_rate
        if meta.is_stale(metadata, self._data_path):
            if any(old.get("core:generator") != GENERATOR for old in metadata["annotations"]):
                raise InputError("has your annotations of an earlier recording: move it away")
            fresh = _describe(self._recording, self._data_path)
            others = {k: v for k, v in metadata["global"].items() if k not in _LAYOUT_KEYS}
            metadata |= fresh | {"global": others | fresh["global"]}

    def _kept(self, old: meta.Metadata, origin: int) -> list[meta.Metadata]:
        """All of other people's annotations, and of ours what this replay has not classified."""
        start = meta.count(old, "core:sample_start")
        ours = old.get("core:generator") == GENERATOR
        if not ours or old.get(STREAM) != self._recording.stream_name:
            return [old]
        stop = start + meta.count(old, "core:sample_count")
        begin, end = self._judged or (self._recording.start, self._stop)
        # What is left over at either end of the file itself, no replay will ever classify.
        at_end = self._stop == self._recording.contents.samples.length
        before = start, min(stop, origin + (begin if self._recording.start else 0))
        after = max(start, origin + (self._stop if at_end else end)), stop
        return [
            old | {"core:sample_start": first, "core:sample_count": last - first}
            for first, last in (before, after)
            if last > first
        ]

    def _annotation(self, end: Record, origin: int) -> meta.Metadata:
        return {
            "core:sample_start": origin + end["spell_start"],
            "core:sample_count": min(end["sample_start"], self._stop) - end["spell_start"],
            "core:label": end["label"],
            "core:generator": GENERATOR,
            "core:comment": f"{end['label']}, confidence {end['confidence']:.0%} (model-labelled)",
            "jamrec:confidence": end["confidence"],
            "jamrec:jnr_db": end["jnr_db"],
            STREAM: self._recording.stream_name,
            **({SWAPPED: True} if self._recording.swap_iq else {}),
        }


def _sidecar_path(data_path: Path) -> Path:
    if existing := meta.find_metadata(data_path):
        return existing
    short, long = meta.sidecar_paths(data_path)
    chosen = long if has_namesake(data_path) or short.exists() else short
    if chosen.exists():
        raise InputError(f"{chosen} exists and is not about {data_path.name}: rename one of them")
    return chosen


def _describe(recording: Recording, data_path: Path) -> meta.Metadata:
    """Metadata that points SigMF readers at the samples, wherever SigMF can say how they lie."""
    contents, samples = recording.contents, recording.contents.samples
    fields: meta.Metadata = {"core:datatype": "cf32_le", "core:sample_rate": recording.sample_rate}
    captures = [
        capture_fields(segment.offset, segment.frequency, segment.time)
        for segment in recording.file_segments
    ]
    stored = isinstance(samples, StoredSamples) and samples.sample_type.bits != 24
    if isinstance(samples, StoredSamples) and stored:
        fields |= {"core:datatype": samples.sample_type.name, "core:num_channels": samples.channels}
        if len(samples.extents or []) == 1 and samples.block == 1 and contents.metadata is None:
            offset, size = (samples.extents or [])[0]
            trailing = data_path.stat().st_size - offset - size + samples.spare_bytes
            fields |= {"core:dataset": data_path.name}
            fields |= {"core:trailing_bytes": trailing} if trailing else {}
            captures[0] |= {"core:header_bytes": offset} if offset else {}
    fields[meta.HEAD_CHECKSUM] = meta.head_checksum(data_path)
    if "core:dataset" not in fields:
        fields |= {"core:metadata_only": True, "jamrec:recording": data_path.name}
    return {"global": fields, "captures": captures, "annotations": []}
