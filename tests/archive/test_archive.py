import json
import multiprocessing
import os

import numpy as np
import pytest
from blocks.harness import scene
from gnuradio.jamrec.archive.job import Settings
from gnuradio.jamrec.archive.local import LocalWorkers
from recordings import forms


def verdicts(records):
    """Without what differs from run to run, such as clock times."""
    return [
        (r["type"], r.get("file"), r.get("sample_start"), r.get("label"), r.get("candidate"))
        for r in records
    ]


def test_a_folder_gives_each_files_own_records_and_survives_a_bad_one(bench):
    paths = [bench.record(f"{name}.cf32", seed=seed) for seed, name in enumerate("acd")]
    (bench.folder / "b.cf32").write_bytes(b"too short")
    alone = [bench.replay(path)[1] for path in paths]
    status, records, err = bench.replay(bench.folder, "--jobs", 2)
    error = records.pop(len(alone[0]))
    assert (status, error["type"], error["file"]) == (2, "error", str(bench.folder / "b.cf32"))
    assert [r["files_left"] for r in records if r["type"] == "start"] == [3, 1, 0]
    assert "b.cf32: is too short" in err and "3 of 4 recordings" in err
    assert verdicts(records) == verdicts(record for each in alone for record in each)


def test_one_scene_in_every_form_gives_the_same_records(bench):
    parts = scene(bench.radar, 6).view(np.float32)
    iq = (np.rint(parts * 127 / np.abs(parts).max()) / 128).astype(np.float32).view(np.complex64)
    paths = forms.every_form(bench.folder, iq, int(bench.radar.stride), bench.radar.rate)
    status, records, err = bench.replay(bench.folder, "--jobs", 1)
    cpis = [record for record in records if record["type"] == "cpi"]
    assert (status, len(cpis)) == (0, 6 * len(paths)), err
    for index, record in enumerate(cpis):
        assert record["label"] == cpis[index % 6]["label"]
        assert record["scores"] == pytest.approx(cpis[index % 6]["scores"], abs=1e-3)


def test_a_rerun_skips_only_what_is_unchanged(bench, tmp_path):
    _, second = bench.record("a.cf32"), bench.record("b.cf32", seed=1)

    def rerun(*options):
        return bench.replay(bench.folder, "--results", tmp_path / "out", "--jobs", 1, *options)

    _, first_records, err = rerun("--annotate")
    assert "earlier run" not in err
    _, records, err = rerun("--annotate")
    assert records == first_records and "2 of them by an earlier run" in err
    logs = sorted((tmp_path / "out").glob("*.jsonl"))
    assert [r.pop("files_left") for r in records if r["type"] == "start"] == [1, 0]
    assert [json.loads(line) for log in logs for line in log.read_bytes().splitlines()] == records
    bench.record(second.name, cpis=7)
    _, records, err = rerun()
    assert "1 of them by an earlier run" in err and records[-1]["classified"] == 7
    assert "earlier run" not in rerun("--swap-iq")[2]
    next((tmp_path / "out").glob(f"{logs[0].stem}.done")).write_text('{"version": 2}')
    status, _, err = rerun()
    assert status == 2 and "newer gr-jamrec" in err


def test_a_worker_that_dies_fails_only_its_file(bench):
    os.mkfifo(bench.folder / "a.cf32")
    workers, settings = LocalWorkers(1), Settings(bench.radar, {}, {})
    before = set(multiprocessing.active_children())
    stuck = workers.submit(bench.folder / "a.cf32", settings)
    following = workers.submit(bench.record("b.cf32"), settings)
    with (bench.folder / "a.cf32").open("wb"):  # returns once the worker has opened it too
        (process,) = set(multiprocessing.active_children()) - before
        process.kill()
        assert (stuck().status, following().status) == (1, 0)
    workers.close()
    assert "died" in stuck().error


def test_a_misspelt_cluster_address_is_refused(bench):
    pytest.importorskip("distributed")
    status, _, err = bench.replay(bench.record("a.cf32"), "--cluster", "tcp://127.0.0.1:port")
    assert (status, err.count("\n")) == (2, 1) and "no Dask scheduler" in err


def test_two_dask_workers_give_the_same_records(bench):
    distributed = pytest.importorskip("dask.distributed")
    paths = [bench.record(f"{seed}.cf32", seed=seed) for seed in range(4)]
    alone = [record for path in paths for record in bench.replay(path)[1]]
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        address = cluster.scheduler_address
        status, records, _ = bench.replay(*paths, "missing.cf32", "--cluster", address)
    assert (status, records.pop()["type"]) == (2, "error")
    assert verdicts(records) == verdicts(alone)


def test_a_new_file_leaves_the_others_reports_as_they_are(bench, tmp_path):
    options = bench.folder, "--results", tmp_path / "out", "--report", tmp_path / "r.html"
    bench.record("a.cf32")
    assert bench.replay(*options)[0] == 0
    bench.record("b.cf32")
    (bench.folder / "b.reference.cf32").write_bytes(bytes(800))
    assert "2 of 2 recordings replayed, 1 of them by an earlier run" in bench.replay(*options)[2]
