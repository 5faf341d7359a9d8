import json
import threading
import time
import weakref

import numpy as np
import pytest
from blocks.harness import (
    RaggedSource,
    Tampered,
    noise,
    of_type,
    run_chain,
    run_through,
    scene,
    small_radar,
    tag,
)
from gnuradio import blocks, gr, jamrec
from gnuradio.jamrec.verdict.learning import learn_background

RADAR = small_radar()
CPI = RADAR.cpi_samples


def collecting(chain):
    records = []
    chain.subscribe(lambda batch: records.extend(batch.records))
    return records


@pytest.mark.parametrize("longest", [700, 10**6])
def test_the_chain_gives_the_records_of_the_recognizer(longest):
    iq = scene(RADAR, 40, extra=55)
    start, *middle, end = run_chain(RADAR, iq, longest=longest)
    assert middle == jamrec.Recognizer(RADAR).process(iq, events=True)
    assert start["type"] == "start" and start["radar"]["pulses"] == RADAR.pulses
    assert (end["reason"], end["classified"], end["leftover_samples"]) == ("finished", 40, 55)


def test_blocks_wired_by_hand_give_the_same_records(tmp_path):
    iq = scene(RADAR, 6)
    source, views = RaggedSource(iq), jamrec.cpi_views(RADAR)
    classifier, verdict = jamrec.classifier(), jamrec.adf_verdict(RADAR, heartbeat_s=0)
    sink = blocks.file_sink(1, str(tmp_path / "records.jsonl"))
    flowgraph = gr.top_block()
    flowgraph.connect(source, views, classifier, (verdict, 2))
    flowgraph.connect((views, 0), (verdict, 0))
    flowgraph.connect((views, 1), (verdict, 1))
    flowgraph.connect(verdict, sink)
    flowgraph.run()
    sink.close()
    lines = (tmp_path / "records.jsonl").read_bytes().splitlines()
    assert [json.loads(line) for line in lines] == run_chain(RADAR, iq)


def test_a_gap_is_published_between_its_cpis():
    tags = [tag(0, "rx_time", (7, 0.0)), tag(CPI + 10, "lost_samples", 100)]
    records = [each for each in run_chain(RADAR, noise(4 * CPI), tags) if each["type"] != "event"]
    assert [record["type"] for record in records] == ["start", "cpi", "gap", "cpi", "cpi", "end"]
    assert (records[2]["sample_start"], records[2]["lost_samples"]) == (CPI + 10, 100)
    assert records[3]["time"] == [7, pytest.approx(2 * CPI / RADAR.rate)]
    assert (records[-1]["lost"], records[-1]["gaps"]) == (1, 1)


def test_a_failing_classifier_ends_the_run_with_an_error_record():
    def fail(calls):
        if calls == 1:
            raise MemoryError("no room")

    chain = jamrec.recognition_chain(RADAR, Tampered(fail), outputs=["records"])
    *_, error, end = run_chain(RADAR, noise(100 * CPI), chain=chain)
    assert error["message"] == chain.failure == "MemoryError: no room"
    assert end["reason"] == "failed"


def test_a_flowgraph_that_failed_can_run_again():
    source = blocks.vector_source_c(noise(3 * CPI), tags=[tag(0, "rx_rate", 11e6)])
    chain = jamrec.recognition_chain(RADAR)
    records = collecting(chain)
    flowgraph = gr.top_block()
    flowgraph.connect(source, chain)
    flowgraph.run()
    source.set_data(noise(3 * CPI), [])
    flowgraph.run()
    assert [record["reason"] for record in of_type(records, "end")] == ["failed", "finished"]
    assert chain.failure is None


def test_a_failing_subscriber_ends_the_run_and_the_others_hear_why():
    chain = jamrec.recognition_chain(RADAR, outputs=["records"])
    chain.subscribe(lambda batch: 1 / 0)
    records = collecting(chain)
    run_chain(RADAR, noise(3 * CPI), chain=chain)
    assert "ZeroDivisionError" in records[-2]["message"]


def test_a_verdict_that_cannot_even_finish_still_ends_the_run(monkeypatch):
    monkeypatch.setattr("gnuradio.jamrec.verdict.Judge.judge", lambda *_: 1 / 0)
    monkeypatch.setattr("gnuradio.jamrec.verdict.Judge.finish", lambda *_: 1 / 0)
    records = run_chain(RADAR, noise(3 * CPI))
    assert [record["type"] for record in records] == ["start", "error", "end"]


def test_a_wrong_sample_rate_is_an_error_record():
    records = run_chain(RADAR, noise(3 * CPI), [tag(0, "rx_rate", 11e6)])
    assert [record["type"] for record in records] == ["start", "error", "end"]
    assert "11000000 S/s" in records[1]["message"]


def test_a_slow_classifier_loses_nothing_unless_live():
    slow = Tampered(lambda calls: time.sleep(0.02))
    chain = jamrec.recognition_chain(RADAR, slow, outputs=["records"])
    records = run_chain(RADAR, noise(300 * CPI), chain=chain, longest=10**6)
    assert [record["seq"] for record in of_type(records, "cpi")] == list(range(300))


@pytest.mark.parametrize("outputs", [[], ["iq", "views"]])
def test_a_live_chain_skips_whole_cpis_while_its_classifier_is_stuck(outputs):
    released = threading.Event()
    stuck = Tampered(lambda calls: released.wait())
    chain = jamrec.recognition_chain(RADAR, stuck, live=True, outputs=outputs)
    records, cpis = collecting(chain), 1200
    source = RaggedSource(noise(cpis * CPI), longest=10**5)
    flowgraph = gr.top_block()
    flowgraph.connect(source, chain)
    flowgraph.start()
    while source.sent < cpis * CPI:
        time.sleep(0.01)
    released.set()
    flowgraph.wait()

    classified, end = of_type(records, "cpi"), records[-1]
    assert end["skipped"] > 0
    assert (end["classified"], end["classified"] + end["skipped"]) == (len(classified), cpis)
    assert all(record["sample_start"] == record["seq"] * CPI for record in classified)


def test_a_silent_source_still_gives_heartbeats_and_stopping_gives_an_end():
    chain = jamrec.recognition_chain(RADAR, live=True, heartbeat_s=0.05)
    records = collecting(chain)
    source = RaggedSource(noise(CPI), longest=1, pause_s=0.4)
    flowgraph = gr.top_block()
    flowgraph.connect(source, chain)
    flowgraph.start()
    while not of_type(records, "heartbeat"):
        time.sleep(0.01)
    flowgraph.stop()
    flowgraph.wait()
    assert (records[-1]["type"], records[-1]["reason"]) == ("end", "stopped")
    assert chain.finished.is_set()


@pytest.mark.parametrize("live", [False, True])
def test_iq_passes_through_with_each_result_on_its_first_sample(live):
    iq = scene(RADAR, 6, extra=321)
    chain = jamrec.recognition_chain(RADAR, live=live, outputs=["iq"])
    records = collecting(chain)
    passed, tags = run_through(iq, chain, tags=[tag(CPI + 5, "lost_samples", 9)])
    np.testing.assert_array_equal(passed, iq)
    assert (CPI + 5, "lost_samples", 9) in tags
    results = [(offset, value) for offset, key, value in tags if key == "jamrec"]
    assert len(results) == 5
    for (offset, value), record in zip(results, of_type(records, "cpi"), strict=True):
        assert offset == record["sample_start"]
        assert (value["label"], value["scores"]) == (record["label"], record["scores"])


def test_a_block_keeps_its_threads_state_for_the_run_and_no_longer():
    class Count:
        batches = 0

    local, seen = threading.local(), []

    def count(batch):
        kept = vars(local).setdefault("count", Count())
        kept.batches += 1
        seen.append((kept.batches, weakref.ref(kept)))

    chain, flowgraph = jamrec.recognition_chain(RADAR), gr.top_block()
    chain.subscribe(count)
    source = RaggedSource(noise(3 * CPI))
    flowgraph.connect(source, chain)
    flowgraph.run()
    assert [batches for batches, _ in seen] == list(range(1, len(seen) + 1)) != [1]
    assert seen[0][1]() is None


def test_a_source_refuses_a_start_that_would_put_first_pulse_out_of_step(tmp_path):
    scene(RADAR, 4).tofile(tmp_path / "a.cf32")
    with pytest.raises(jamrec.InputError, match="first_pulse"):
        jamrec.recording_source(tmp_path / "a.cf32", radar=RADAR.replace(first_pulse=0), start=1e-4)


def test_a_recording_that_breaks_off_is_no_clean_finish(tmp_path):
    scene(RADAR, 4).tofile(tmp_path / "a.cf32")
    source = jamrec.recording_source(tmp_path / "a.cf32", radar=RADAR)
    (tmp_path / "a.cf32").write_bytes(b"")
    chain, flowgraph = jamrec.recognition_chain(RADAR), gr.top_block()
    records = collecting(chain)
    flowgraph.connect(source, chain)
    flowgraph.run()
    assert "shrank" in records[-2]["message"] and records[-1]["reason"] == "failed"


def test_a_flowgraph_prints_the_warnings_that_replay_does(tmp_path, capsys):
    scene(RADAR, 4).tofile(tmp_path / "a.cf32")
    jamrec.recording_source(tmp_path / "a.cf32", radar=RADAR.replace(sweep="down"))
    assert "sweep up, not down" in capsys.readouterr().err
    run_chain(RADAR.replace(bandwidth=RADAR.bandwidth / 20), noise(CPI))
    assert "results may be poor" in capsys.readouterr().err


def test_a_background_that_the_verdict_lacks_is_an_error():
    background = learn_background(RADAR, noise(20 * CPI))
    source, views = RaggedSource(noise(CPI)), jamrec.cpi_views(RADAR, background=background)
    verdict, flowgraph = jamrec.adf_verdict(RADAR, classify=True), gr.top_block()
    flowgraph.connect(source, views, verdict, blocks.null_sink(1))
    flowgraph.connect((views, 1), (verdict, 1))
    flowgraph.run()
    assert "give it to the verdict too" in str(verdict.failure)
