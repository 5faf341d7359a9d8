"""./run and the demo, as a newcomer meets them."""

import subprocess
from pathlib import Path

import pytest
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.labels import NONE, TYPES

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not (ROOT / "build" / "built").exists(), reason="./run has not set this up")
def test_run_leaves_the_commands_folder_streams_and_status_alone(tmp_path):
    command = [ROOT / "run", "sh", "-c", "pwd -P; cat; command -v jamrec; exit 7"]
    done = subprocess.run(command, input="fed\n", capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.splitlines() == [str(tmp_path), "fed", str(ROOT / ".venv/bin/jamrec")]
    assert done.returncode == 7


def test_the_demo_finds_what_it_simulated(capsys):
    assert main(["demo"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if " of " in line]
    found = {row[0]: row[1] for row in rows if row[0] in (*TYPES, NONE)}
    assert found == {label: label for label in (*TYPES, NONE)}


@pytest.mark.parametrize("arguments", [[], ["rewind"], ["replay"]])
def test_a_wrong_command_line_gets_one_line_and_status_2(arguments, capsys):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1) and "--help" in err
