import os
import shutil
import subprocess
import sys
from pathlib import Path

from gnuradio.jamrec import records
from gnuradio.jamrec.live.subscriber import subscribe

ROOT = Path(__file__).parents[2]


def test_vancouvers_echoes_reach_a_subscriber_as_targets(shared_data, tmp_path):
    grcc = [sys.executable, shutil.which("grcc"), "--output", tmp_path]
    environment = {**os.environ, "GRC_BLOCKS_PATH": str(ROOT / "grc")}
    subprocess.run([*grcc, ROOT / "examples/sar_to_zmq.grc"], env=environment, check=True)
    address = f"ipc://{tmp_path}/zmq"
    options = ["--recording", shared_data / "iq/radarsat1/CDdata1.mat", "--address", address]
    found = []
    with (
        subscribe(address, 2**20) as results,
        subprocess.Popen([sys.executable, tmp_path / "sar_to_zmq.py", *options]) as sender,
    ):
        while not (found and found[-1]["type"] == "end") and results.poll(60_000):
            found.append(records.decode(results.recv_multipart()[1]))
    assert sender.returncode == 0
    # The longest ship in English Bay.
    assert [each["label"] for each in found if each.get("box") == [788, 860, 828, 876]] == ["true"]
