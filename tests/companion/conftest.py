import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from gnuradio.jamrec.doctor.companion import companion_platform

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def companion():
    """Companion's core, with the stock blocks and ours."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRC_BLOCKS_PATH", str(ROOT / "grc"))
        platform = companion_platform()
        platform.build_library()
    return platform


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The folder of every example as compiled by grcc."""
    folder = tmp_path_factory.mktemp("programs")
    command = [sys.executable, shutil.which("grcc"), "--output", folder]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRC_BLOCKS_PATH", str(ROOT / "grc"))
        subprocess.run([*command, *sorted(ROOT.glob("examples/*.grc"))], check=True)
    return folder
