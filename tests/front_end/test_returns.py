import numpy as np
import pytest
from front_end.echoes import echo, fields, make_radar, noise

RADARS = {
    "plain": {},
    "down": {"sweep": "down"},
    "prime PRI, 37 pulses": {"pri": 2003e-6, "pulses": 37},
    "fractional PRI": {"pri": 2000.37e-6, "bandwidth": 9e5},
    "across Nyquist": {"pri": 2000.37e-6, "offset": 4e5},
    "oversampled": {"bandwidth": 1e5, "pulse_width": 8e-4},
    "gated": {"pri": 5e-3, "window": 2048},
}


@pytest.mark.parametrize("changes", RADARS.values(), ids=RADARS)
@pytest.mark.parametrize("amplitude", [0.15, 30])
def test_a_target_is_placed_within_a_fraction_of_a_cell(changes, amplitude):
    radar = make_radar(**changes)
    found = fields(radar, amplitude * echo(radar, 700.3, -0.2137) + noise(radar))
    ((delay, doppler, _, snr_db),) = found["returns"]
    assert delay == pytest.approx(700.3, abs=0.15 * radar.sample_rate / radar.bandwidth)
    assert doppler == pytest.approx(-0.2137, abs=0.08 / radar.pulses)
    ideal_db = 10 * np.log10(amplitude**2 * radar.pulses * radar.pulse_width * radar.sample_rate)
    assert ideal_db - 4.5 < snr_db < ideal_db + 0.5


@pytest.mark.parametrize("name", ["plain", "prime PRI, 37 pulses"])
@pytest.mark.parametrize("doppler", [0.31, 0.497])
def test_an_echo_that_overruns_the_pri_loses_nothing(name, doppler):
    radar = make_radar(**RADARS[name])
    inside, across = (
        fields(radar, echo(radar, delay, doppler) + noise(radar))["returns"]
        for delay in (500, 1800)
    )
    assert len(across) == 1
    assert across[0, :2] == pytest.approx([1800, doppler], rel=2e-3)
    assert across[0, 3] == pytest.approx(inside[0, 3], abs=0.5)


@pytest.mark.parametrize(("cells", "bins"), [(2, 0), (0, 2)])
def test_a_weak_return_is_seen_two_cells_from_a_strong_one(cells, bins):
    radar = make_radar()
    weak = (600 + 2 * cells, 0.1 + bins / radar.pulses)
    iq = 3 * echo(radar, 600, 0.1) + 0.6 * echo(radar, *weak) + noise(radar)
    returns = fields(radar, iq)["returns"]
    assert len(returns) == 2
    assert returns[1, 0] == pytest.approx(weak[0], abs=0.6)
    assert returns[1, 1] == pytest.approx(weak[1], abs=0.3 / radar.pulses)


def test_clutter_beside_a_strong_return_neither_passes_for_a_return_nor_hides_one():
    radar = make_radar()
    ground = np.tile(20 * noise(radar, 1)[: int(radar.stride)], radar.pulses)
    iq = 3 * echo(radar, 600, 4 / 32) + 0.6 * echo(radar, 604, 4 / 32) + ground + noise(radar)
    assert fields(radar, iq)["returns"][:, :2] * [1, 32] == pytest.approx(
        np.array([[600, 4], [604, 4]]), abs=0.6
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_return_midway_between_two_bins_is_subtracted_cleanly(seed):
    radar = make_radar()
    iq = 0.5 * echo(radar, 600, 2.5 / 32) + 0.2 * 1j**seed * echo(radar, 600, 4.5 / 32)
    returns = fields(radar, iq + noise(radar, seed))["returns"]
    assert returns[:, 1] * 32 == pytest.approx([2.5, 4.5], abs=0.3)


def test_noise_alone_gives_no_return():
    radar = make_radar()
    assert sum(len(fields(radar, noise(radar, seed))["returns"]) for seed in range(40)) == 0


def test_clutter_raises_the_threshold_only_in_its_own_rows():
    radar = make_radar()
    ground = 30 * np.tile(noise(radar, 1)[:2000], radar.pulses)
    returns = fields(radar, ground + 0.2 * echo(radar, 900, 0.3) + noise(radar))["returns"]
    assert returns[:, :2].tolist() == [pytest.approx([900, 0.3], rel=0.01)]
