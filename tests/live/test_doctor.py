import os
import re
import tomllib
from pathlib import Path

import pytest
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.doctor import companion, runtime
from gnuradio.jamrec.doctor.finding import Probe

GRC = Path(__file__).parents[2] / "grc"


@pytest.fixture
def break_import(tmp_path, monkeypatch):
    """Makes a module fail, in the interpreters that the doctor starts, as a broken one does."""

    def install(module, action):
        (tmp_path / "sitecustomize.py").write_text(
            "import os, sys\n"
            "def hook(event, args):\n"
            f"    if event == 'import' and args[0].endswith({module!r}): {action}\n"
            "sys.addaudithook(hook)\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return install


def test_a_sound_installation_ends_in_a_known_answer(capsys, monkeypatch):
    monkeypatch.setenv("GRC_BLOCKS_PATH", str(GRC))
    assert main(["doctor"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[-1].split()[:3] == ["ok", "Known", "answer"]
    assert any(line.startswith("ok    Block path") for line in lines)


def test_it_looks_for_every_required_package():
    required = tomllib.loads((GRC.parent / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {re.split("[<>=]", each)[0] for each in required} == {
        "numpy",
        *runtime.PACKAGES.values(),
    }


def test_numpy_2_over_an_older_gnuradio(break_import, capsys):
    break_import("gr_python", "raise ImportError('numpy.core.multiarray failed to import')")
    assert main(["doctor"]) == 1
    assert "install 'numpy<2'" in capsys.readouterr().out.splitlines()[-1]


def test_another_pybind11(break_import):
    break_import("jamrec._blocks", """raise ImportError('unknown base type "gr::block"')""")
    finding = runtime.check_blocks()
    assert (finding.status, finding.subject) == ("fail", "pybind11")
    assert "gnuradio-config-info --pybind" in finding.mend


def test_a_crash_on_import_is_survived(break_import):
    break_import("jamrec._blocks", "os._exit(139)")
    assert "crashed" in runtime.check_blocks().detail


def test_blocks_that_companion_cannot_see(monkeypatch, tmp_path):
    monkeypatch.setattr(companion, "probe", lambda _: Probe(True, str(tmp_path), ""))
    finding = companion.check_block_path()
    assert (finding.status, finding.mend) == ("warn", f"export GRC_BLOCKS_PATH={GRC.resolve()}")
