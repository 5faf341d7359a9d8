import pytest
from gnuradio.jamrec import Radar
from gnuradio.jamrec.inspection.misfit import describe_misfit
from gnuradio.jamrec.labels import TYPES
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.simulation import draw
from inspection.trains import RADAR, echo, noise, saved

COUNT = 64000


def misfit(path, radar):
    with open_recording(path, radar) as recording:
        said = describe_misfit(recording)
        assert len(recording.read(recording.length)) == recording.length
        return said


@pytest.mark.parametrize(
    ("true", "said"),
    [
        ({"pri": 101e-6}, "PRI 101 µs, not 100 µs"),
        ({"pri": 50e-6}, "PRI 50 µs, not 100 µs"),
        ({"pri": 200e-6}, "PRI 200 µs, not 100 µs"),
        ({"sweep": "down"}, "sweep down, not up"),
        ({"bandwidth": 5e6}, "not 4 MHz in 20 µs"),
        ({"pulse_width": 10e-6}, "in 10 µs, not 4 MHz in 20 µs"),
        ({"pulse_width": 40e-6, "bandwidth": 8e6}, "in 40 µs, not 4 MHz in 20 µs"),
        ({"offset": 2e6}, "offset 2"),
    ],
)
def test_each_difference_is_named(tmp_path, true, said):
    samples = echo(RADAR.replace(**true), COUNT, 10, 333.3, 0.1) + noise(COUNT)
    assert said in misfit(saved(tmp_path, samples), RADAR)


def test_a_stagger_does_not_fit_one_of_its_intervals(tmp_path):
    frame = RADAR.replace(pri=225e-6)
    samples = echo(frame, COUNT, 10, 50) + echo(frame, COUNT, 10, 1050) + noise(COUNT)
    assert "PRI 225 µs, not 100 µs" in misfit(saved(tmp_path, samples), RADAR)


def test_a_spell_of_noise_jamming_hides_no_misfit(tmp_path):
    samples = echo(RADAR, 4 * COUNT, 0) + noise(4 * COUNT)
    samples[2 * COUNT :] += 30 * noise(2 * COUNT, 1)
    assert "PRI 100 µs, not 130 µs" in misfit(saved(tmp_path, samples), RADAR.replace(pri=130e-6))


def test_the_right_profile_with_clock_drift_and_a_stronger_jammer_fits(tmp_path):
    sub_chirp = RADAR.replace(pulse_width=5e-6)
    jammer = sum(echo(sub_chirp, COUNT, 20, delay, drift=5e-6) for delay in (350, 400, 450, 500))
    samples = echo(RADAR, COUNT, 10, 333.3, drift=5e-6) + jammer + noise(COUNT)
    assert misfit(saved(tmp_path, samples), RADAR) is None


def test_jamming_is_not_taken_for_a_wrong_profile(tmp_path):
    for index in range(2 * len(TYPES)):
        example = draw("raj", 7, index)
        assert misfit(saved(tmp_path, example.iq), example.radar) is None, example.label


def test_real_echoes_fit_their_profile(shared_data):
    folder = shared_data / "iq/radarsat1"
    assert misfit(folder / "CDdata1.mat", Radar.load(folder / "radar.toml")) is None
