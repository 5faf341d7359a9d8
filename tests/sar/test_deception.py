import numpy as np
import pytest
from gnuradio.jamrec.sar.doppler import doppler_offset
from gnuradio.jamrec.sar.echoes.deception import Jammer, Mismatch, plant
from gnuradio.jamrec.sar.echoes.focus import Focuser
from gnuradio.jamrec.sar.quality import half_power_width, impulse_widths, psnr_db, ssim
from sar.stripmap import GEOMETRY, PULSES, RADAR, echoes_of, peak_of

FOCUSER = Focuser(RADAR, GEOMETRY, PULSES)
POINT = np.ones((1, 1))


def planted(scatterers=POINT, synthesises=False, **errors):
    """Aimed 40 rows and 6 columns from the jammer."""
    echoes = np.zeros(FOCUSER.shape, np.complex64)
    jammer = Jammer(230, 122, Mismatch(**errors), synthesises)
    plant(echoes, FOCUSER.grid, jammer, scatterers, 270, 128)
    return FOCUSER.focus(echoes)


def test_every_scatterer_lands_on_its_pixel_about_as_bright():
    scatterers = np.zeros((9, 9))
    scatterers[1, 7], scatterers[8, 2] = 2, 1
    image = planted(scatterers)
    assert peak_of(image) == (267, 131)
    assert peak_of(image[271:]) == (3, 126)
    assert np.linalg.norm(image) == pytest.approx(np.linalg.norm(scatterers), rel=0.2)


@pytest.mark.parametrize(
    ("name", "stretch"),
    [
        ("velocity", 1.1),
        ("carrier", 1.1),
        ("prf", 1 / 1.1),
        ("height", 1 / 1.1),
        ("look_angle", 0.95),
    ],
)
def test_an_error_scales_the_distance_from_the_jammer(name, stretch):
    assert peak_of(planted(**{name: 0.1}))[0] == pytest.approx(230 + 40 * stretch, abs=0.7)


@pytest.mark.parametrize("name", ["bandwidth", "pulse_width"])
def test_a_shorter_pulse_blurs_in_range_only(name):
    ratios = np.divide(impulse_widths(planted(**{name: 0.25})), impulse_widths(planted()))
    assert ratios[0] == pytest.approx(1, abs=0.02)
    assert 1.15 < ratios[1] < 1.35


def test_only_a_synthesised_history_defocuses():
    sharp = impulse_widths(planted())[0]
    assert impulse_widths(planted(synthesises=True))[0] == sharp
    assert impulse_widths(planted(velocity=0.05))[0] < 1.1 * sharp
    assert impulse_widths(planted(synthesises=True, velocity=0.05))[0] > 4 * sharp


@pytest.mark.parametrize("carrier", [0, 0.45])
def test_the_width_of_a_sinc(carrier):
    steps = np.arange(-64, 64)
    cut = np.sinc((steps - 0.3) / 2) * np.exp(2j * np.pi * carrier * steps)
    assert half_power_width(cut) == pytest.approx(2 * 0.886, rel=0.01)


def test_ssim_and_psnr_of_known_pairs():
    grey = np.full((32, 32), 0.5)
    assert (ssim(grey, grey), psnr_db(grey, grey)) == (pytest.approx(1), np.inf)
    assert psnr_db(grey, grey + 0.1) == pytest.approx(20)
    assert ssim(grey, grey / 2) == pytest.approx(0.8, abs=1e-3)
    first, second = np.random.default_rng(0).random((2, 64, 64))
    assert abs(ssim(first, second)) < 0.1


def test_the_doppler_offset_follows_the_distance_from_the_jammer():
    sea = FOCUSER.focus(echoes_of([], noise=0.2))
    offset = doppler_offset((sea + planted(10 * POINT))[238:302, 96:160])
    # The processor's taper pulls the band back towards the middle.
    assert 0.5 < offset * FOCUSER.grid.aperture_pulses(128) / 40 < 1
    assert doppler_offset(np.ones((9, 9), complex)) is None
