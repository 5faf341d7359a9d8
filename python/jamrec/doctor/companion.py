"""Whether GNU Radio Companion will list our blocks, and be able to run them."""

import inspect
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from .finding import Finding, probe

BLOCK_FILE = "jamrec_recognition_chain.block.yml"


def companion_platform() -> Any:
    """Companion's core, configured as it is at start-up. GNU Radio 3.10 varies in what it takes."""
    from gnuradio import gr
    from gnuradio.grc.core.platform import Platform

    offered = {"version": gr.version(), "prefs": gr.prefs(), "install_prefix": gr.prefix()}
    taken = inspect.signature(Platform.Config).parameters
    return Platform(**{name: value for name, value in offered.items() if name in taken})


def check_block_path() -> Finding:
    result = probe(
        f"from {__name__} import companion_platform\n"
        "print(*companion_platform().config.block_paths, sep='\\n')"
    )
    if not result.passed:
        mend = "install GNU Radio Companion if you want it; the commands work without"
        return Finding("warn", "Block path", result.cause, mend)
    for folder in filter(None, result.output.splitlines()):
        if found := next(Path(folder).rglob(BLOCK_FILE), None):
            return Finding("ok", "Block path", str(found.parent))
    installed = _installed_blocks()
    if installed is None:
        return Finding("warn", "Block path", f"{BLOCK_FILE} is missing", "install gr-jamrec again")
    detail = "Companion does not search the folder that holds gr-jamrec's blocks"
    mend = f"export GRC_BLOCKS_PATH={shlex.quote(str(installed))}"
    return Finding("warn", "Block path", detail, mend)


def check_companion_python() -> Finding:
    """Companion evaluates and runs flowgraphs in its own interpreter, whatever venv is active."""
    launcher = shutil.which("gnuradio-companion")
    if launcher is None:
        return Finding("ok", "Companion", "not installed")
    if (blocks := _installed_blocks()) and (blocks.parent / "run").exists():
        return Finding("ok", "Companion", "in a checkout, start it with ./run gnuradio-companion")
    with Path(launcher).open(errors="replace") as script:
        python = shutil.which(script.readline().removeprefix("#!").split()[-1]) or sys.executable
    if probe("import onnxruntime, gnuradio.jamrec", python).passed:
        return Finding("ok", "Companion", f"{launcher} can import gr-jamrec")
    detail = f"{launcher} runs {python}, which lacks gr-jamrec or its packages"
    mend = f"start it as: {shlex.join([sys.executable, launcher])}"
    return Finding("warn", "Companion", detail, mend)


def _installed_blocks() -> Path | None:
    """The blocks of this copy: under the prefix that holds the package, or in its checkout."""
    for parent in Path(__file__).resolve().parents:
        for folder in (parent / "share/gnuradio/grc/blocks", parent / "grc"):
            if (folder / BLOCK_FILE).exists():
                return folder
    return None
