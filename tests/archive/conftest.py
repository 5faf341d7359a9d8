import json

import pytest
from blocks.harness import scene, small_radar
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.profile import save_profile


class Bench:
    """A profile, and a folder for recordings."""

    def __init__(self, folder, capture):
        self.radar, self.profile, self.folder = small_radar(), folder / "radar.toml", folder / "iq"
        self.folder.mkdir()
        save_profile(self.radar, self.profile)
        self._capture = capture

    def record(self, name, cpis=6, seed=0):
        scene(self.radar, cpis, seed=seed).tofile(self.folder / name)
        return self.folder / name

    def replay(self, *arguments):
        """The exit status, the records and standard error."""
        status = main(["replay", *map(str, arguments), "--radar", str(self.profile), "--json"])
        out, err = self._capture.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err


@pytest.fixture
def bench(tmp_path, capfd):
    return Bench(tmp_path, capfd)
