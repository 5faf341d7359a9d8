"""The parts of `jamrec replay` beyond one stream of records: annotations, reports, archives."""

import argparse
import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..archive import outputs
from ..errors import InputError
from ..radar import Radar
from ..recordings import Recording, find_recordings
from ..report import page
from ..session import Batch
from ..terminal import notify
from . import chain_options, options

if TYPE_CHECKING:
    from ..archive.job import Settings
    from ..archive.runner import Workers

_TITLE = "Jamming report"
_PICTURED_EVENTS = 60  # on a page, shared out among its recordings
_MOST_SECTIONS = 500
_MOST_DEFAULT_JOBS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files = parser.add_argument_group("files written")
    files.add_argument("--annotate", action="store_true", help="add SigMF annotations")
    files.add_argument("--report", metavar="FILE.html", help="write a page of events and pictures")
    many = parser.add_argument_group("many recordings")
    where = many.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="processes on this machine")
    where.add_argument("--cluster", metavar="ADDRESS", help="use this Dask scheduler's workers")
    many.add_argument("--results", metavar="DIR", help="keep records here, and skip what is done")


class FileOutputs:
    """For a single recording, replayed in this process."""

    def __init__(self, args: argparse.Namespace, recording: Recording) -> None:
        self._report_path = args.report
        if args.report:
            page.check_report_path(args.report)
        events = _PICTURED_EVENTS if args.report else None
        self._outputs = outputs.FileOutputs(recording, args.annotate, events)
        self.add = self._outputs.add
        self._said = len(self._outputs.notes)
        _say(*self._outputs.notes)

    def finish(self) -> None:
        """After a replay that succeeded."""
        section = self._outputs.finish()
        _say(*self._outputs.notes[self._said :])
        if self._outputs.annotator:
            _say(f"annotated {self._outputs.annotator.path}")
        if section:
            page.write_page(self._report_path, _TITLE, section)


def is_archive(args: argparse.Namespace) -> bool:
    """Whether there is more to it than one recording."""
    if args.jobs is not None and not 1 <= args.jobs <= 1024:
        raise InputError(f"--jobs must be 1 to 1024, not {args.jobs}")
    if args.results or args.cluster or Path(args.files[0]).is_dir():
        return True
    return len(args.files) > 1 and len(find_recordings(args.files)) > 1


def replay_archive(args: argparse.Namespace, radar: Radar, send: Callable[[Batch], None]) -> int:
    """Sends every recording's records, file after file, and returns the exit status."""
    from ..archive.results import ResultFolder
    from ..archive.runner import replay_all

    if "-" in args.files:
        raise InputError("standard input cannot be one of many recordings: replay it alone")
    if args.report:
        page.check_report_path(args.report)
    paths = find_recordings(args.files)
    settings = _settings(args, radar, len(paths))
    results = ResultFolder(Path(args.results), settings) if args.results else None
    sections: list[page.Html] = []
    statuses, reused = [], 0
    with contextlib.closing(_workers(args, len(paths))) as workers:
        for done, replayed in enumerate(replay_all(paths, settings, workers, results), 1):
            outcome = replayed.outcome
            _say(*outcome.notes, *filter(None, [outcome.error]))
            for batch in replayed.batches(len(paths) - done):
                send(batch)
            reused += replayed.reused
            if outcome.error:
                statuses.append(outcome.status)
            if args.report and len(sections) < _MOST_SECTIONS:
                failure = page.element("p", outcome.error, class_="warning")
                sections.append(page.Html(outcome.report) if outcome.report else failure)
    summary = f"{len(paths) - len(statuses)} of {len(paths)} recordings replayed"
    summary += f", {reused} of them by an earlier run" * bool(reused)
    if args.report:
        shown = f"; the first {_MOST_SECTIONS} are shown" * (len(paths) > _MOST_SECTIONS)
        page.write_page(args.report, _TITLE, page.element("p", f"{summary}{shown}."), *sections)
    if len(paths) > 1 or reused:
        _say(summary)
    return min(statuses, default=0)


def _settings(args: argparse.Namespace, radar: Radar, recordings: int) -> "Settings":
    from ..archive.job import Settings

    chain = chain_options.chain_options(args)
    for key in ("model", "background"):
        if chain[key] and Path(chain[key]).exists():
            chain[key] = str(Path(chain[key]).absolute())  # a cluster has other working folders
    events = max(_PICTURED_EVENTS // recordings, 1) if args.report else None
    return Settings(radar, options.recording_options(args), chain, args.annotate, events)


def _workers(args: argparse.Namespace, recordings: int) -> "Workers":
    from ..archive.cluster import ClusterWorkers
    from ..archive.local import LocalWorkers

    if args.cluster:
        return ClusterWorkers(args.cluster)
    usual = min(len(os.sched_getaffinity(0)), _MOST_DEFAULT_JOBS)
    return LocalWorkers(min(args.jobs or usual, recordings))


def _say(*lines: str) -> None:
    for line in lines:
        notify(line)
