"""SigMF that we write: new recordings, and annotations on existing ones."""

import json

import numpy as np
import pytest
import scipy.io
import sigmf
from gnuradio.jamrec import InputError, Radar
from gnuradio.jamrec.recordings import find_recordings, open_recording
from gnuradio.jamrec.recordings.annotations import labelled_spans
from gnuradio.jamrec.recordings.annotator import Annotator
from gnuradio.jamrec.recordings.sigmf_writer import SigmfWriter
from recordings import forms

pytestmark = pytest.mark.filterwarnings("error:Found undeclared")

IQ = forms.eight_bit_noise(3000)
RADAR = Radar(sample_rate=2e6, bandwidth=1e6, pulse_width=10e-6, pri=50e-6, pulses=4)


def annotate(path, *spells, **options):
    with open_recording(path, RADAR, **options) as recording:
        annotator = Annotator(recording)
        for start, stop, label in spells:
            edges = {"spell_start": start, "sample_start": stop, "confidence": 0.9, "jnr_db": 3.0}
            annotator.add({"type": "event", "state": "end", "label": label, **edges})
        annotator.write()
    sigmf.validate.validate(json.loads(annotator.path.read_text()))
    return annotator.path


def spans(meta_path):
    annotations = json.loads(meta_path.read_text())["annotations"]
    return [(a["core:sample_start"], a["core:sample_count"], a["core:label"]) for a in annotations]


def test_the_writer_makes_valid_sigmf(tmp_path):
    with SigmfWriter(tmp_path / "a.1", 2e6, 3e9, (10**9, 0.5)) as writer:
        writer.write(IQ[:1000])
        writer.capture(3e9, global_index=1020)
        writer.write(IQ[1000:])
        writer.annotate(np.int64(900), 200, "DFT", {"jamrec:jnr_db": np.float32(3)})
        writer.annotate(0, 100, "SN")
    theirs = sigmf.fromfile(writer.meta_path)
    theirs.validate()
    np.testing.assert_array_equal(theirs.read_samples(), IQ)
    with open_recording(tmp_path / "a.1.sigmf-data") as recording:
        assert [segment.lost_samples for segment in recording.segments] == [0, 20]
        assert [span[:3] for span in labelled_spans(recording)] == [
            (0, 100, "SN"),
            (900, 200, "DFT"),
        ]
    with pytest.raises(InputError, match="exists already"), SigmfWriter(tmp_path / "a.1", 2e6):
        pass


def test_a_writer_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), SigmfWriter(tmp_path / "a", 2e6) as writer:
        writer.write(IQ)
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_annotating_keeps_everything_else_and_replaces_only_its_own(tmp_path):
    theirs = {"sample_start": 600, "sample_count": 10, "label": "DFT", "comment": "µ"}
    captures = [{"sample_start": 100, "frequency": 1e9}]
    path = forms.sigmf_pair(
        tmp_path / "a", IQ.tobytes(), captures, [theirs], author="Zoë", offset=100
    )
    path.chmod(0o640)
    before = json.loads(path.read_text())
    annotate(path, (0, 400, "SN"))
    annotate(path, (800, 1600, "CI"))
    after = json.loads(path.read_text())
    assert spans(path) == [(600, 10, "DFT"), (900, 800, "CI")]
    assert before["global"].items() <= after["global"].items()
    assert (before["captures"], before["annotations"]) == (
        after["captures"],
        after["annotations"][:1],
    )
    assert path.stat().st_mode & 0o777 == 0o640
    with open_recording(path) as recording:
        assert [span[:3] for span in labelled_spans(recording)] == [(500, 10, "DFT")]


def test_a_partial_replay_keeps_other_times_and_channels(tmp_path):
    path = forms.sigmf_pair(tmp_path / "a", IQ.tobytes(), num_channels=2)
    annotate(path, (0, 1200, "SN"))
    annotate(path, (100, 500, "NP"), channel=1)
    annotate(path, (400, 800, "CI"), start=400 / 2e6, duration=400 / 2e6)
    assert spans(path) == [(0, 400, "SN"), (100, 400, "NP"), (400, 400, "CI"), (800, 400, "SN")]


def test_every_form_gets_its_own_sidecar_and_stays_as_it_was(tmp_path):
    paths = forms.every_form(tmp_path, IQ)
    contents = {path: path.read_bytes() for path in paths if path.suffix != ".sigmf-meta"}
    sidecars = [annotate(path, (400, 800, "SN")) for path in paths]
    assert len(set(sidecars)) == len(paths)
    assert [annotate(path, (0, 400, "CI")) for path in paths] == sidecars
    assert sorted(find_recordings([tmp_path])) == sorted(paths)
    for path, sidecar in zip(paths, sidecars, strict=True):
        assert spans(sidecar) == [(0, 400, "CI")]
        assert path == sidecar or path.read_bytes() == contents[path]
        with open_recording(path, RADAR) as recording:
            np.testing.assert_array_equal(recording.read(3000), IQ)
        if "core:dataset" in sidecar.read_text():
            np.testing.assert_array_equal(sigmf.fromfile(sidecar).read_samples(), IQ, str(path))


def test_a_sidecar_remembers_the_format_and_is_not_overruled_silently(tmp_path):
    path = forms.raw(tmp_path / "a.dat", IQ, "<i2")
    assert annotate(path, format="cs16") == tmp_path / "a.sigmf-meta"
    with open_recording(path) as recording:
        np.testing.assert_array_equal(recording.read(3000), IQ)
    with pytest.raises(InputError, match=r"a\.sigmf-meta says.*ci16_le"):
        open_recording(path, format="cf32")


def test_a_sidecar_does_not_outlive_the_raw_file_that_it_was_made_for(tmp_path):
    path = tmp_path / "a.dat"
    (1000 * IQ).view(np.float32).astype("<i2").tofile(path)
    annotate(path, (0, 400, "SN"), (2000, 2900, "NP"), format="cs16")
    with pytest.raises(InputError, match=r"a\.sigmf-meta says how to read it"):
        open_recording(path, RADAR, channels=2)
    IQ.tofile(path)
    with pytest.raises(InputError, match="give --format"):
        open_recording(path, RADAR)
    with pytest.raises(InputError, match=r"describes an earlier a\.dat"):
        open_recording(tmp_path / "a.sigmf-meta", RADAR)
    assert spans(annotate(path, (200, 600, "CI"), format="cf32")) == [(200, 400, "CI")]
    with open_recording(path, RADAR) as recording:
        assert recording.length == len(IQ)


def test_a_corrected_sample_rate_reaches_the_sidecar(tmp_path):
    IQ.tofile(tmp_path / "a\N{NO-BREAK SPACE}1.cf32")
    (path,) = tmp_path.iterdir()
    annotate(path, sample_rate=3e6)
    with open_recording(annotate(path, sample_rate=2e6)) as recording:
        assert recording.sample_rate == 2e6


def test_a_sidecar_that_cannot_describe_the_samples_leads_to_their_file(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"iq": IQ})
    with open_recording(annotate(tmp_path / "a.mat")) as recording:
        assert (recording.path.name, recording.length) == ("a.mat", len(IQ))
