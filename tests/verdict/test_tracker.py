import numpy as np
import pytest
from gnuradio.jamrec import _dsp
from gnuradio.jamrec.verdict import make_frames
from verdict.sketches import FINE_RADAR, LIGHT_MPS, RADAR, flight, pulled, sketch

CPIS = 160
START = 20
NONE, RGPO, VGPO, RVGPO = range(4)
SPLIT, CONTRADICTION = 1, 2
PULLS = {RGPO: (180, 0), VGPO: (0, -40), RVGPO: (330, 60)}
CELL_M = LIGHT_MPS / 2 / RADAR.bandwidth
BLIND_MPS = LIGHT_MPS / 2 / RADAR.carrier / RADAR.pri


def track(flights, radar=RADAR, every=1, seed=0, **scene):
    returns = sketch(radar, flights, np.random.default_rng(seed), **scene)[::every]
    starts = make_frames(radar, len(flights[0].range_m))["sample_start"][::every]
    return _dsp.Tracker(radar.native()).update(returns, starts), returns


def target(range_m=9000, closing_mps=60, radar=RADAR, cpis=CPIS, **more):
    return flight(radar, cpis, range_m, closing_mps, **more)


def bystanders():
    return [target(300, 0, level_db=35), target(15000, -170), target(21000, 280, level_db=16)]


@pytest.mark.parametrize("kind", PULLS)
@pytest.mark.parametrize(
    "scene",
    [{}, {"clutter": 25}, {"drift": 2e-6}, {"every": 2}, {"radar": RADAR.replace(carrier=None)}],
    ids=["plain", "clutter", "clock drift", "skipped CPIs", "no carrier"],
)
def test_a_pull_off_is_named_and_held(kind, scene):
    echo = target()
    false = pulled(RADAR, echo, START, *PULLS[kind], jsr_db=15)
    found, returns = track([echo, false, *bystanders()], **scene)
    every = scene.get("every", 1)
    assert not found[: START // every, 0].any()
    assert (found[85 // every :, 0] == kind).all()
    assert returns[-1, found[-1, 2:], 3] == pytest.approx([45, 30], abs=1)
    assert found[-1, 1] == SPLIT or scene.get("radar", RADAR).carrier


@pytest.mark.parametrize("kind", PULLS)
def test_a_pull_round_the_ends_of_range_and_doppler(kind):
    echo = target(RADAR.pri * LIGHT_MPS / 2 - 20, -BLIND_MPS * 0.49)
    found, _ = track([echo, pulled(RADAR, echo, START, *PULLS[kind])])
    assert (found[85:, 0] == kind).all()


@pytest.mark.parametrize(("kind", "pull"), [(RGPO, (80, 0)), (VGPO, (0, 100))])
def test_contradiction_needs_no_sight_of_the_echo(kind, pull):
    echo = target(900, radar=FINE_RADAR, cpis=1100)
    false = pulled(FINE_RADAR, echo, 60, *pull)
    echo.level_db[60:] = 0
    found, _ = track([echo, false], FINE_RADAR)
    assert found[-1, :2].tolist() == [kind, CONTRADICTION]


def test_a_slow_doppler_ramp_is_betrayed_by_a_straight_range():
    radar = RADAR.replace(pulses=16, carrier=9.4e9)
    ramp = target(radar=radar, cpis=400, level_db=45, acceleration_mps2=20)
    assert not track([ramp], radar)[0][:, 0].any()
    ramp.range_m = target(radar=radar, cpis=400).range_m
    assert track([ramp], radar)[0][-1, :2].tolist() == [VGPO, CONTRADICTION]


@pytest.mark.parametrize("seed", range(12))
def test_the_false_returns_phase_noise_does_not_hide_the_split(seed):
    rng, echo = np.random.default_rng(seed), target()
    false = pulled(RADAR, echo, START, 180, jsr_db=20)
    lines = [target(level_db=20) for _ in range(10)]
    for line in lines:
        line.range_m = false.range_m
        line.closing_mps = false.closing_mps + BLIND_MPS * rng.uniform(0.04, 0.96, CPIS)
    assert track([echo, false, *lines], RADAR.replace(carrier=None), seed=seed)[0][-1, 0] == RGPO


@pytest.mark.parametrize("carrier", [3e9, None])
@pytest.mark.parametrize("step_cells", [0.5, 1.0])
def test_a_pull_by_a_digital_delay_that_moves_in_steps(step_cells, carrier):
    echo, step_m = target(), step_cells * CELL_M
    false = pulled(RADAR, echo, START, 70)
    false.range_m = echo.range_m + step_m * np.floor((false.range_m - echo.range_m) / step_m)
    assert (track([echo, false], RADAR.replace(carrier=carrier))[0][140:, 0] == RGPO).all()


def test_a_pull_in_steps_contradicts_its_doppler_with_the_echo_hidden():
    echo = target(cpis=200)
    false = pulled(RADAR, echo, 60, 70)
    false.range_m = echo.range_m + CELL_M * np.floor((false.range_m - echo.range_m) / CELL_M)
    echo.level_db[60:] = 0
    assert track([echo, false])[0][-1, :2].tolist() == [RGPO, CONTRADICTION]


@pytest.mark.parametrize("carrier", [3e9, None])
def test_a_pull_in_doppler_from_a_target_that_stands_still(carrier):
    echo = target(closing_mps=0)
    found, _ = track([echo, pulled(RADAR, echo, START, 0, 40)], RADAR.replace(carrier=carrier))
    assert found[-1, 0] == VGPO


def test_a_jump_to_the_doppler_that_matches_the_walk():
    echo = target()
    false = pulled(RADAR, echo, START, 100)
    false.closing_mps -= 100
    assert (track([echo, false])[0][100:, :2] == [RVGPO, SPLIT]).all()


def test_the_label_returns_after_the_false_return_has_crossed_clutter():
    echo = target()
    false = pulled(RADAR, echo, START, 0, 40)
    false.level_db[80:130] = 0
    found, _ = track([echo, false])
    assert found[[79, 100, 140], 0].tolist() == [VGPO, NONE, VGPO]


def test_a_pull_that_began_before_the_recording():
    echo = target()
    found, returns = track([echo, pulled(RADAR, echo, -200, 150), *bystanders()])
    assert (found[60:, :2] == [RGPO, CONTRADICTION]).all()
    assert returns[-1, found[-1, 2:], 3] == pytest.approx([40, 30], abs=1)


def test_the_label_goes_with_the_false_return():
    echo = target()
    false = pulled(RADAR, echo, START, 300)
    false.level_db[100:] = 0
    found, _ = track([echo, false])
    assert found[99, 0] == RGPO
    assert not found[105:, 0].any()


@pytest.mark.parametrize("off", range(130, 230, 9))
def test_a_wingman_does_not_inherit_the_label(off):
    echo, wingman = target(cpis=600), target(9000 + 8 * CELL_M, cpis=600)
    false = pulled(RADAR, echo, START, 60)
    false.level_db[off:] = 0
    found, _ = track([echo, wingman, false])
    assert found[120, 0] == RGPO
    assert not found[400:, 0].any()


def test_a_pull_that_holds_its_offset_keeps_the_label():
    echo = target(cpis=600)
    false = pulled(RADAR, echo, START, 60)
    false.range_m = np.minimum(false.range_m, echo.range_m + 8 * CELL_M)
    assert (track([echo, false])[0][120:, 0] == RGPO).all()


def turning(radar, cpis, range_m, change_mps):
    """It flies straight for 300 CPIs, and then turns at 50 m/s²."""
    cpi_s = radar.pulses * radar.pri
    flown = target(range_m, -200, radar, cpis)
    gained_mps = np.clip(50 * cpi_s * (np.arange(cpis) - 300), 0, change_mps)
    flown.closing_mps += gained_mps
    flown.range_m -= cpi_s * (gained_mps.cumsum() - gained_mps / 2)
    return flown


def test_a_turn_is_no_pull_where_the_carrier_is_a_little_out():
    radar = FINE_RADAR.replace(bandwidth=25e6, pri=100e-6, carrier=1e9, offset=-100e6)
    flown = turning(radar, 2500, 6000, 300)
    flown.closing_mps *= 0.9
    assert not track([target(30, 0, radar, 2500), flown], radar)[0][:, 0].any()


def test_a_turn_is_no_pull_where_doppler_displaces_a_long_chirp():
    radar = RADAR.replace(
        sample_rate=5e6, bandwidth=2e6, pulse_width=100e-6, pri=500e-6, pulses=32, carrier=9.4e9
    )
    flown = turning(radar, 1400, 20000, 400)
    flown.range_m -= flown.closing_mps * radar.pulse_width * radar.carrier / radar.bandwidth
    assert not track([target(30, 0, radar, 1400), flown], radar)[0][:, 0].any()


def test_a_pull_that_keeps_pace_with_another_target():
    false = pulled(RADAR, target(), -200, 150)
    found, _ = track([false, target(15000, 60 - 150, level_db=40)])
    assert found[-1, :2].tolist() == [RGPO, CONTRADICTION]


def test_a_pull_at_a_blind_speed_that_leaves_the_track_behind():
    echo = target()
    false = pulled(RADAR, echo, START, 2 * BLIND_MPS, jsr_db=4)
    false.level_db[: START + 5] = 0
    assert (track([echo, false])[0][60:, :2] == [RGPO, SPLIT]).all()


def test_a_false_return_that_smear_makes_weaker_than_its_target():
    radar = RADAR.replace(pulses=512, carrier=9.4e9)
    echo = target(radar=radar, cpis=70)
    false = pulled(radar, echo, START, 0, 40, jsr_db=-4)
    assert (track([echo, false], radar)[0][50:, :2] == [VGPO, SPLIT]).all()


def test_an_echo_that_is_only_glimpsed_behind_a_slow_pull():
    radar = RADAR.replace(pulses=16, carrier=None)
    echo = target(radar=radar, cpis=330)
    false = pulled(radar, echo, START, 0, 55, jsr_db=8)
    number = np.arange(330)
    echo.level_db[(number >= START) & (number < 280)] = 0
    echo.level_db[(number > 282) & (number % 7 > 0)] = 0
    assert track([echo, false], radar)[0][-1, :2].tolist() == [VGPO, SPLIT]


def test_a_short_pull_from_an_echo_that_fades():
    radar = RADAR.replace(carrier=None)
    echo = target(cpis=48)
    false = pulled(radar, echo, START, 600, jsr_db=4)
    false.level_db[: START + 4] = false.level_db[START + 24 :] = 0
    echo.level_db[START + 5 :: 2] = 0
    assert track([echo, false], radar)[0][START + 23, 0] == RGPO


@pytest.mark.parametrize(
    ("changes", "closing_mps", "error_mps"),
    [({"pri": 100e-6, "pulses": 64, "offset": -100e6}, 600, -60), ({"bandwidth": 100e6}, 250, 37)],
    ids=["carrier given for the baseband's centre", "a fifth of a bin of bias"],
)
def test_a_doppler_that_is_a_little_out_is_no_contradiction(changes, closing_mps, error_mps):
    radar = FINE_RADAR.replace(bandwidth=25e6, pri=50e-6, pulses=16, carrier=1e9).replace(**changes)
    leakage, real = target(30, 0, radar, 300), target(6000, closing_mps, radar, 300)
    real.closing_mps += error_mps
    assert not track([leakage, real], radar)[0][:, 0].any()
    real.closing_mps += 3 * error_mps
    assert track([leakage, real], radar)[0][-1, 0] == RGPO


def test_peaks_of_rain_are_no_witnesses_against_a_real_target():
    radar = RADAR.replace(pulses=512)
    rain = [target(2000 * place, 60 + place, radar) for place in range(1, 5)]
    for peak in rain:
        peak.range_m[:] = peak.range_m[0]
    assert not track([target(20000, -30, radar), *rain], radar)[0][:, 0].any()


@pytest.mark.parametrize("carrier", [RADAR.carrier, None])
def test_a_peak_that_wanders_among_others_is_clutter(carrier):
    radar = RADAR.replace(carrier=carrier)
    peaks = [target(9000 + CELL_M * cells, 0, level_db=32) for cells in (0, -4, -8, -12, -16, -20)]
    wanderer = pulled(radar, peaks[0], 60, 100, jsr_db=3)
    assert track([peaks[0], wanderer], radar)[0][-1, 0] == RGPO
    assert not track([*peaks, wanderer], radar)[0][:, 0].any()


@pytest.mark.parametrize(("range_m", "kind"), [(3000, RGPO), (10500, NONE)])
def test_an_echo_that_a_gated_window_cuts_short_is_not_judged(range_m, kind):
    radar = RADAR.replace(window=2000)  # 12 km, of which a pulse fills 3
    echo = target(range_m)
    assert track([echo, pulled(radar, echo, START, 180)], radar)[0][-1, 0] == kind


def test_a_return_too_faint_to_have_captured_a_gate_is_not_false():
    walker = pulled(RADAR, target(), START, 180, jsr_db=0)
    returns = sketch(RADAR, [walker, *bystanders()], np.random.default_rng(0))
    starts = make_frames(RADAR, CPIS)["sample_start"]
    assert _dsp.Tracker(RADAR.native()).update(returns, starts)[-1, 0] == RGPO
    returns[..., 2] = returns[..., 2].clip(max=14)
    assert not _dsp.Tracker(RADAR.native()).update(returns, starts)[:, 0].any()


def test_a_strong_target_at_the_opposite_doppler_does_not_excuse_a_pull():
    echo = target()
    mirror = target(9900, -60, level_db=62)
    assert track([echo, pulled(RADAR, echo, START, 180), mirror])[0][-1, 0] == RGPO


def crossing(faster_mps, at_cpi=70):
    gained_m = faster_mps * at_cpi * RADAR.pulses * RADAR.pri
    return [target(), target(9000 + gained_m, 60 + faster_mps, level_db=40)]


def unmoving():
    flights = [target(), *bystanders()]
    for each in flights:
        each.range_m[:] = each.range_m[0]
    return flights


def unrelated():
    rng = np.random.default_rng(5)
    flights = [target(level_db=level) for level in (20, 30, 40)]
    for each in flights:
        each.range_m, each.closing_mps = rng.uniform(0, 3000, CPIS), rng.uniform(-20, 20, CPIS)
    return flights


def extended():
    rng = np.random.default_rng(6)
    flights = [target(9000 + CELL_M * rng.uniform(0, 10)) for _ in range(7)]
    for each in flights:
        each.level_db += 10 * np.log10(rng.exponential(size=CPIS))
    return flights


def with_image():
    image = target(9100, level_db=20)
    image.closing_mps *= -1
    return [target(level_db=60), image, *bystanders()]


def with_phase_noise():
    rng = np.random.default_rng(7)
    ridge = [target(level_db=level) for level in range(20, 34)]
    for each in ridge:
        each.closing_mps = rng.uniform(0, BLIND_MPS, CPIS)
    return [target(level_db=70), *ridge]


def in_whole_samples(flights):
    for each in flights:
        each.range_m = 0.8 * CELL_M * np.rint(each.range_m / (0.8 * CELL_M))
    return flights


CLEAN = {
    "delayed by whole samples": in_whole_samples([target(), *bystanders()]),
    "crossing": crossing(-200),
    "crossing slowly": crossing(6),
    "crossing in one Doppler bin": crossing(BLIND_MPS),
    "parting from the start": crossing(BLIND_MPS, 0),
    "formation": [target(9000 + 2.5 * CELL_M * place) for place in range(3)],
    "turning": [target(acceleration_mps2=70), *bystanders()],
    "aliased": [target(closing_mps=4.3 * BLIND_MPS), *bystanders()],
    "unmoving": unmoving(),
    "unrelated CPIs": unrelated(),
    "extended": extended(),
    "I/Q image": with_image(),
    "phase noise": with_phase_noise(),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("drift", [0, 1.3e-6])
def test_real_targets_are_left_alone(name, drift):
    for seed in range(3):
        assert not track(CLEAN[name], seed=seed, clutter=10 * seed, drift=drift)[0][:, 0].any()


def test_a_target_whose_centre_wanders_takes_no_steps():
    for seed in range(20):
        echo, kicks = target(cpis=400), np.random.default_rng(seed).normal(0, 0.25, 400)
        echo.range_m += CELL_M * np.convolve(kicks, 0.95 ** np.arange(100))[:400]
        assert not track([echo], seed=seed)[0][:, 0].any()


def test_reset_forgets():
    echo = target()
    _, returns = track([echo, pulled(RADAR, echo, START, 300)])
    starts, tracker = make_frames(RADAR, CPIS)["sample_start"], _dsp.Tracker(RADAR.native())
    assert tracker.update(returns[:-1], starts[:-1])[-1, 0] == RGPO
    tracker.reset()
    assert tracker.update(returns[-1:], starts[-1:])[0, 0] == NONE


def test_a_long_history_still_shows_a_late_pull():
    echo = target(cpis=4400)
    found, _ = track([echo, pulled(RADAR, echo, 4300, 100)])
    assert not found[:4300, 0].any()
    assert found[-1, 0] == RGPO


def test_bad_returns_are_ignored_or_refused():
    tracker = _dsp.Tracker(RADAR.native())
    junk = np.random.default_rng(0).choice([np.nan, np.inf, 1e30, 20, 0], (50, 32, 4))
    assert not tracker.update(junk, np.arange(50) * RADAR.cpi_samples)[:, 0].any()
    with pytest.raises(ValueError, match="one start for each"):
        tracker.update(junk, np.arange(3))


@pytest.mark.parametrize("swell_cpis", [None, 60], ids=["CPI to CPI", "slowly"])
def test_a_false_return_that_fluctuates_is_still_named(swell_cpis):
    echo = target()
    false = pulled(RADAR, echo, START, *PULLS[RGPO], jsr_db=15)
    turns = np.arange(CPIS) / swell_cpis if swell_cpis else np.random.default_rng(0).random(CPIS)
    false.level_db += 3 * np.sin(2 * np.pi * turns)
    found, _ = track([echo, false])
    four_cells_out = np.argmax(false.range_m - echo.range_m > 4 * CELL_M)
    assert (found[four_cells_out + 12 :, 0] == RGPO).all()
