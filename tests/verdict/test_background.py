import json

import numpy as np
import pytest
from gnuradio.jamrec import views
from gnuradio.jamrec.cli.main import main
from gnuradio.jamrec.errors import InputError
from gnuradio.jamrec.profile import save_profile
from gnuradio.jamrec.radar import Radar
from gnuradio.jamrec.recordings import open_recording
from gnuradio.jamrec.simulation.scenarios import scenario
from gnuradio.jamrec.simulation.stream import SceneStream, Target
from gnuradio.jamrec.verdict import Background, Judge, learn_background
from verdict.rig import RADAR, description, head, judged, only, output, says

STREAM = SceneStream(RADAR, 3, [Target(range_m=6000, closing_mps=120, snr_db=20)])


def scene(first, cpis):
    return np.concatenate([STREAM.cpi(index).iq for index in range(first, first + cpis)])


def noise(iq, power):
    white = np.random.default_rng(0).normal(0, np.sqrt(power / 2), 2 * len(iq))
    return white.astype(np.float32).view(np.complex64)


def against(background, iq, said, radar=RADAR):
    made = views.FrontEnd(radar, "cpi", background.spectrum).process(iq)
    judge = Judge(radar, description(radar), background)
    return judged([says(said)] * len(made), made, radar, judge)


@pytest.fixture(scope="module")
def background():
    # It starts part of the way through a PRI, unlike the recordings judged against it.
    return learn_background(RADAR, scene(0, 21)[137:])


@pytest.mark.parametrize("jnr_db", [0, 10, 40])
def test_white_noise_that_the_model_misses_is_named(background, jnr_db):
    iq = scene(30, 4)
    for record in only("cpi", against(background, iq + noise(iq, 10 ** (jnr_db / 10)), "none")):
        assert record["label"] == record["candidate"] in ("SN", "NC")
        assert record["scores"][record["label"]] == max(record["scores"].values())
        assert record["jnr_db"] == pytest.approx(jnr_db, abs=1)
        assert record["flags"] == ["above_background"]


@pytest.mark.parametrize(("said", "label"), [("NC", "none"), ("unknown", "none"), ("DFT", "DFT")])
def test_only_noise_and_unknown_verdicts_need_a_rise(background, said, label):
    found = only("cpi", against(background, scene(30, 8) * np.float32(1.03), said))
    assert {(each["label"], each["candidate"] != "none") for each in found} == {(label, True)}


@pytest.mark.parametrize("width", [0.1, 0.5])
def test_narrow_noise_has_its_power_for_a_strength(background, width):
    iq = scene(30, 1)
    spectrum = np.fft.fft(noise(iq, 10 / width)) * (np.abs(np.fft.fftfreq(len(iq))) < width / 2)
    record = against(background, iq + np.fft.ifft(spectrum), "SN")[0]
    assert record["jnr_db"] == pytest.approx(10, abs=0.5)


@pytest.fixture(scope="module")
def empty_sky():
    return learn_background(RADAR, noise(scene(0, 20), 1))


@pytest.mark.parametrize(("said", "label"), [("NC", "none"), ("NP", "NP")])
def test_a_new_aircraft_does_not_undo_an_excuse(empty_sky, said, label):
    assert against(empty_sky, scene(30, 1), said)[0]["label"] == label


def test_a_little_more_gain_does_not_undo_an_excuse_but_noise_in_the_band_does(empty_sky):
    iq = SceneStream(RADAR, 5).cpi(0).iq
    assert against(empty_sky, iq * np.float32(1.15), "NC")[0]["label"] == "none"
    in_band = np.fft.fft(noise(iq, 0.4)) * (np.abs(np.fft.fftfreq(len(iq))) < 0.25)
    assert against(empty_sky, iq + np.fft.ifft(in_band), "NC")[0]["label"] == "NC"


@pytest.mark.parametrize(
    ("hertz", "another", "label"), [(0, 0, "none"), (900, 0, "none"), (0, 3, "unknown")]
)
def test_a_known_spur_may_drift_but_excuses_no_other(hertz, another, label):
    def with_spur(iq, amplitude, hertz):
        turns = (713e3 + hertz) / RADAR.rate * np.arange(len(iq))
        return iq + (amplitude * np.exp(2j * np.pi * turns)).astype(np.complex64)

    background = learn_background(RADAR, with_spur(scene(0, 20), 10, 0))
    found = against(
        background, with_spur(with_spur(scene(30, 1), 10, hertz), another, -446e3), "unknown"
    )
    assert found[0]["label"] == label


@pytest.mark.parametrize(
    ("count", "mps", "snr_db", "label"),
    [(0, 0, 0, "none"), (1, 90, 20, "none"), (4, 0, 17, "DFT"), (4, 90, -5, "DFT")],
)
def test_known_masts_are_not_false_targets(count, mps, snr_db, label):
    masts = [Target(2000 + 900 * n, 0, 20) for n in range(6)]
    copies = [Target(9000 + 700 * n, mps, snr_db) for n in range(count)]
    site = SceneStream(RADAR, 3, masts)
    background = learn_background(RADAR, np.concatenate([site.cpi(n).iq for n in range(8)]))
    iq = SceneStream(RADAR, 3, masts + copies).cpi(9).iq
    assert against(background, iq, "DFT")[0]["label"] == label


def test_a_weak_tone_is_a_rise(background):
    iq = scene(30, 2)
    iq += np.exp(0.3j * np.arange(len(iq))).astype(np.complex64) * 0.5
    assert against(background, iq, "unknown")[0]["label"] == "unknown"


@pytest.mark.parametrize(("gain", "flags"), [(3, []), (0.3, ["below_background"])])
def test_a_change_of_gain_is_not_jamming(background, gain, flags):
    found = against(background, scene(30, 1) * np.float32(gain), "none")
    assert [(each["label"], each["flags"]) for each in found] == [("none", flags)]


def test_repeated_noise_at_the_clutters_doppler_is_told_from_a_new_target():
    def reflectors(seed, count, power):
        rng = np.random.default_rng(seed)
        ranges_m = rng.uniform(0, 15000, count)
        targets = [Target(range_m, 0, 10 * np.log10(power / count)) for range_m in ranges_m]
        return SceneStream(RADAR, seed, targets).cpi(0).iq

    clutter = reflectors(0, 300, 100)
    background = learn_background(RADAR, clutter)
    repeated = np.tile(noise(clutter[: int(RADAR.stride)], 300), RADAR.pulses)
    echo = SceneStream(RADAR, 0, [Target(6000, 0, 40)]).cpi(0).iq - SceneStream(RADAR, 0).cpi(0).iq
    labels = [against(background, clutter + more, "none")[0]["label"] for more in (repeated, echo)]
    assert labels == ["NC", "none"]


def test_repeated_noise_at_zero_doppler_is_named_where_there_was_no_clutter(background):
    iq = scene(30, 1)
    repeated = np.tile(noise(iq[: int(RADAR.stride)], 3), RADAR.pulses)
    (record,) = only("cpi", against(background, iq + repeated, "none"))
    assert record["label"] == "NC"
    echo = SceneStream(RADAR, 0, [Target(9000, 0, 40)]).cpi(0).iq - SceneStream(RADAR, 0).cpi(0).iq
    assert against(background, iq + echo, "none")[0]["label"] == "none"


def test_a_rise_at_zero_doppler_confirms_a_repeater_that_was_only_suspected(background):
    iq = scene(30, 1)
    made = views.FrontEnd(RADAR).process(iq + np.tile(noise(iq[: int(RADAR.stride)], 3), 32))
    suspicion = [output(head({"DFT": 12}, (0, 1, -9)))]
    assert judged(suspicion, made)[0]["label"] == "none"
    judge = Judge(RADAR, description(), background)
    assert judged(suspicion, made, judge=judge)[0]["label"] == "DFT"


@pytest.mark.parametrize("bins", [0, -0.5, 0.5])
def test_repeated_noise_has_its_strength_wherever_it_falls_between_bands(background, bins):
    iq = scene(30, 1)
    turns = np.exp(2j * np.pi * bins * np.arange(RADAR.pulses) / RADAR.pulses)
    repeated = np.outer(turns, noise(iq[: int(RADAR.stride)], 10)).ravel()
    (record,) = only("cpi", against(background, iq + repeated, "none"))
    assert (record["label"], record["jnr_db"]) == ("NC", pytest.approx(10, abs=1))


@pytest.mark.parametrize(("amplitude", "doppler"), [(1, 0), (0.6, 0.03), (5, -0.02)])
def test_a_spur_that_drifts_to_zero_doppler_is_not_noise(background, amplitude, doppler):
    iq = scene(30, 1)
    spur = amplitude * np.exp(2j * np.pi * (37 + doppler) * np.arange(len(iq)) / RADAR.stride)
    assert against(background, iq + spur.astype(np.complex64), "none")[0]["label"] == "none"


def test_jammed_and_broken_cpis_are_not_learnt(background):
    iq = scene(0, 20)
    iq[: 5 * RADAR.cpi_samples] += noise(iq, 100)[: 5 * RADAR.cpi_samples]
    iq[-1] = np.nan
    learnt = learn_background(RADAR, iq)
    assert (learnt.cpis, learnt.clutter_limited) == (14, False)
    assert learnt.mean_db[:3] == pytest.approx(background.mean_db[:3], abs=0.2)


@pytest.mark.parametrize(("cpis", "lost"), [(20, 0.9), (20, 0.5), (4, 0.9)])
def test_a_radios_start_up_is_not_learnt(background, cpis, lost):
    iq = scene(0, cpis)
    iq[: int(lost * RADAR.cpi_samples)] *= 0.01
    learnt = learn_background(RADAR, iq)
    assert (learnt.cpis, learnt.clutter_limited) == (cpis - 1, False)
    assert learnt.mean_db[0] == pytest.approx(background.mean_db[0], abs=0.2)


def test_targets_in_most_doppler_bands_are_not_a_floor_of_clutter():
    speeds = np.linspace(-0.45, 0.45, 10) * 3e8 / (2 * RADAR.carrier * RADAR.pri)
    targets = [Target(4000 + 700 * n, closing_mps=v, snr_db=10) for n, v in enumerate(speeds)]
    stream = SceneStream(RADAR, 3, targets)
    background = learn_background(RADAR, np.concatenate([stream.cpi(n).iq for n in range(4)]))
    assert not background.clutter_limited
    iq = stream.cpi(5).iq
    assert against(background, iq + noise(iq, 1), "none")[0]["label"] in ("SN", "NC")


def test_calibrating_never_replaces_its_recording(tmp_path, capsys):
    path, profile = tmp_path / "quiet.cf32", tmp_path / "radar.toml"
    scene(0, 2).tofile(path)
    save_profile(RADAR, profile)
    assert main(["calibrate", str(path), f"--radar={profile}", f"-o{path}", "--overwrite"]) == 2
    assert "is the input" in capsys.readouterr().err


def test_another_radar_is_refused_by_name(background):
    Judge(RADAR.replace(first_pulse=17, carrier=None), description(), background)
    with pytest.raises(InputError, match=r"another radar \(pulses = 32, and here 16\)"):
        Judge(RADAR.replace(pulses=16), description(), background)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"kind": "shopping list"}, "not a background"),
        ({"spectrum": [1, 2]}, "damaged"),
        ({"mean_db": None}, "damaged"),
        ({"radar": {}}, "damaged"),
        ({"cpis": 0}, "damaged"),
        ({"tones": -1}, "damaged"),
    ],
)
def test_a_bad_file_is_refused(background, tmp_path, change, message):
    path = tmp_path / "site.json"
    background.save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        Background.load(path)


def test_a_file_without_spurs_and_reflectors_opens(background, tmp_path):
    background.save(tmp_path / "site.json")
    stored = json.loads((tmp_path / "site.json").read_text())
    del stored["tones"], stored["reflectors"]
    (tmp_path / "site.json").write_text(json.dumps(stored))
    loaded = Background.load(tmp_path / "site.json")
    assert (loaded.tones, loaded.reflectors) == (0, 0)
    np.testing.assert_array_equal(loaded.mean_db, background.mean_db)


@pytest.mark.parametrize(("name", "told"), [("SMSP", True), ("clean", False)])
def test_calibrating_notices_a_repeater(tmp_path, capsys, name, told):
    stream, path, profile = scenario(name, RADAR, 0), tmp_path / "a.cf32", tmp_path / "r.toml"
    np.concatenate([stream.cpi(n).iq for n in range(4)]).tofile(path)
    save_profile(RADAR, profile)
    assert main(["calibrate", str(path), f"--radar={profile}", f"-o{tmp_path / 'b.json'}"]) == 0
    assert ("start is SMSP" in capsys.readouterr().err) == told


def test_the_command(tmp_path, capsys):
    recording, profile, saved = (str(tmp_path / name) for name in ("a.cf32", "r.toml", "site.json"))
    save_profile(RADAR, profile)
    command = ["calibrate", recording, "--radar", profile, "-o", saved]
    np.zeros(RADAR.cpi_samples, np.complex64).tofile(recording)
    assert main(command) == 2
    assert "all zeros" in capsys.readouterr().err
    scene(0, 100).tofile(recording)
    assert main(command) == 0
    assert "receiver noise" in capsys.readouterr().out
    loaded, learnt = Background.load(saved), learn_background(RADAR, scene(0, 100))
    assert loaded.cpis == 100
    np.testing.assert_allclose(loaded.spectrum, learnt.spectrum, rtol=1e-5)
    assert main(command) == 2
    assert "exists already" in capsys.readouterr().err
    assert main([*command, "--overwrite"]) == 0


def test_real_clutter_is_excused_and_jamming_over_it_is_not(shared_data):
    folder = shared_data / "iq" / "radarsat1"
    radar = Radar.load(folder / "radar.toml")
    with open_recording(folder / "CDdata1.mat", radar) as recording:
        iq = recording.read(recording.length)
    background = learn_background(radar, iq[: len(iq) // 4])
    assert background.clutter_limited
    assert {each["label"] for each in against(background, iq, "NC", radar)} == {"none"}
    jammed = iq + noise(iq, 10 * np.mean(np.abs(iq) ** 2))
    labels = {each["label"] for each in against(background, jammed, "none", radar)}
    assert labels <= {"SN", "NC"}
