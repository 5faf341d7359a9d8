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


CLEAN = {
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
