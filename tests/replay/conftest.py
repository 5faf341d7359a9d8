import json

import pytest
from blocks.harness import scene, small_radar
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.profile import save_profile


class Case:
    """A radar's profile and a raw recording of 30 CPIs, the middle ten jammed."""

    def __init__(self, folder, capture):
        self.radar = small_radar()
        self.iq = scene(self.radar, 30, extra=123)
        self.path, self.profile = folder / "scene.cf32", folder / "radar.toml"
        self.iq.tofile(self.path)
        save_profile(self.radar, self.profile)
        self._capture = capture

    def arguments(self, *options, path=None):
        return ["replay", str(path or self.path), "--radar", str(self.profile), *map(str, options)]

    def replay(self, *options, path=None):
        """The exit status, standard output and standard error."""
        return main(self.arguments(*options, path=path)), *self._capture.readouterr()

    def records(self, *options, path=None):
        status, out, _ = self.replay("--json", *options, path=path)
        assert status == 0
        return [json.loads(line) for line in out.splitlines()]


@pytest.fixture
def case(tmp_path, capfd):
    return Case(tmp_path, capfd)
