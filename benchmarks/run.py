"""Times every feature the way users call it, and prints Markdown tables (docs/performance.md)."""

import argparse
import json
import os
import platform
import re
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from gnuradio import gr, jamrec
from speed import commands, live, replay, sar, stages
from speed.bench import Bench, Figure

SECTIONS = {
    "replay": ("Replay at the RAJ size", replay.at_raj_size),
    "formats": ("Other formats and other ways in", replay.other_ways_in),
    "radars": ("Other radars", replay.other_radars),
    "stages": ("Each stage alone", stages.measure),
    "live": ("Live", live.measure),
    "commands": ("Other commands", commands.measure),
    "sar": ("SAR", sar.measure),
}


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"GNU Radio {gr.version()}, gr-jamrec {jamrec.__version__}"
    )


def table(title: str, figures: list[Figure]) -> str:
    rows = [f"### {title}", "", "| Measure | Result | Goal | Met |", "|---|---|---|---|"]
    for figure in figures:
        digits = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
        met = {None: "", True: "yes", False: "**no**"}[figure.met]
        rows.append(f"| {figure.name} | {digits} {figure.unit} | {figure.goal} | {met} |")
    return "\n".join(rows) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="short single runs: rough figures")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here too")
    args = parser.parse_args()
    if os.getloadavg()[0] > 0.5:
        print("The machine is busy, so the figures will be low.", file=sys.stderr)

    gr.logging().set_default_level(gr.log_levels.warn)
    print(machine(), end="\n\n")
    results = {}
    with tempfile.TemporaryDirectory(prefix="jamrec-benchmarks-") as folder:
        bench = Bench(Path(folder), args.quick)
        for key in args.only:
            title, measure = SECTIONS[key]
            figures = list(measure(bench))
            results[key] = [asdict(figure) | {"met": figure.met} for figure in figures]
            print(table(title, figures), flush=True)
    if args.json:
        report = {"version": 1, "machine": machine(), "quick": args.quick, "figures": results}
        args.json.write_text(json.dumps(report, indent=1) + "\n")


if __name__ == "__main__":
    main()
