"""The other commands, each timed whole, from launch to exit."""

import subprocess
from collections.abc import Iterator
from importlib.util import find_spec

from gnuradio.jamrec.simulation.radars import RAJ_RADAR

from .bench import Bench, Figure, seconds


def measure(bench: Bench) -> Iterator[Figure]:
    bench.profile(RAJ_RADAR)
    cpis, steps = bench.scaled(160), bench.scaled(20)
    training = f"train --examples 256 --validation 64 --steps {steps} --batch 32 --device cpu"
    radar = "--radar radar.toml"
    commands = {
        f"`simulate`, {cpis} RAJ CPIs": f"simulate made --cpis {cpis} --overwrite",
        "`simulate --scenario clean`": f"simulate clean --scenario clean --cpis {cpis} --overwrite",
        "`inspect` on the first": "inspect made.sigmf-meta",
        "`calibrate` on the second": f"calibrate clean.sigmf-meta {radar} -o bg --overwrite",
        "`replay` on the first": f"replay made.sigmf-meta {radar}",
        "`replay --report`": f"replay made.sigmf-meta {radar} --report report.html",
        "`replay --annotate`": f"replay made.sigmf-meta {radar} --annotate",
    }
    if find_spec("torch") and not bench.quick:
        commands[f"`train`, 256 examples and {steps} steps of 32"] = training

    def run(arguments: list[str]) -> None:
        subprocess.run(arguments, cwd=bench.folder, check=True, capture_output=True)

    for name, command in commands.items():
        yield Figure(name, seconds(lambda: run(["jamrec", *command.split()])), "s")  # noqa: B023
