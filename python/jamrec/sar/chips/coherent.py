"""Complex chips from made-up sensors: a ship, and a jammer's replay of a picture of it.

Spectra are [Doppler, range frequency]. The true ship has every flaw that could be taken for a
forgery: glints, a rough body, multipath, roll, a speed of its own, and the radar's phase noise.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from ..windows import crop
from .aperture import Aperture
from .draws import complex_noise, log_uniform, phasor, pick, random_phase
from .synthetic import draw_silhouette, draw_texture

_SIDE = 80
_SHAPE = _SIDE, _SIDE
_FREQUENCY = fft.fftfreq(_SIDE).astype(np.float32)
_PLACES = np.arange(_SIDE, dtype=np.float32)


def _delays(places: np.ndarray) -> np.ndarray:
    """[frequency, place]: the spectra of points, which may lie between pixels."""
    return phasor(-2 * np.pi * np.outer(_FREQUENCY, places))


@dataclass(frozen=True)
class _Sensor:
    doppler_gain: np.ndarray  # the processor's, at each frequency
    range_gain: np.ndarray
    beam: float  # the antenna's half-power width, in cycles a row
    shear: np.ndarray  # [row, range frequency]: squint slants the sidelobes

    def antenna(self, offset: float = 0.0) -> np.ndarray:
        return np.sinc(0.886 * (_FREQUENCY - offset) / self.beam)[:, None] ** 2

    def image(self, spectrum: np.ndarray) -> np.ndarray:
        lines = fft.ifft(spectrum * self.doppler_gain[:, None], axis=0)
        return fft.ifft(lines * self.range_gain * self.shear)


def _draw_gain(rng: np.random.Generator, band: float) -> np.ndarray:
    """A taper with errors of focus, ripple and noise; near an image's edge, only part of it."""
    pedestal = pick(rng, {1.0: 0.15, 0.08: 0.15, rng.uniform(0.1, 0.7): 0.7})
    gain = Aperture(band, pedestal, rng.normal(0, 0.6)).response(_SIDE)
    ripple = ndimage.gaussian_filter1d(complex_noise(rng, (_SIDE,)), rng.uniform(1, 5), mode="wrap")
    noise = complex_noise(rng, (_SIDE,))
    gain *= 1 + log_uniform(rng, 0.02, 0.6) * ripple + log_uniform(rng, 0.005, 0.15) * noise
    if rng.random() < 0.2:
        gain *= band * rng.uniform(0, 0.5) > _FREQUENCY
    return gain


def _draw_sensor(rng: np.random.Generator) -> _Sensor:
    sampling = log_uniform(rng, 0.4, 1) if rng.random() < 0.3 else 1.0
    doppler_band = sampling * min(rng.uniform(0.65, 1.15), 1)
    return _Sensor(
        _draw_gain(rng, doppler_band),
        _draw_gain(rng, sampling * rng.uniform(0.7, 0.97)),
        # A spotlight's beam follows the scene, and does not shape the band.
        beam=doppler_band * (rng.uniform(0.55, 1.2) if rng.random() < 0.8 else 10),
        shear=_delays(rng.normal(0, 0.05) * (_PLACES - _SIDE / 2)).T,
    )


def _points(rng: np.random.Generator, silhouette: np.ndarray) -> np.ndarray:
    """The spectrum of a ship's strong scatterers."""
    cells = np.argwhere(silhouette)
    count = 1 + int(min(len(cells) / 2, log_uniform(rng, 1, 120)))
    places = rng.choice(cells, count) + rng.uniform(-0.5, 0.5, (count, 2))
    sizes = rng.lognormal(0, rng.uniform(0.4, 1.5), count)
    if rng.random() < 0.4:
        # A crane or a turret is several scatterers, barely resolved.
        parts = np.arange(count).repeat(rng.integers(1, 5, count))[:150]
        places = rng.normal(places[parts], log_uniform(rng, 0.3, 2))
        sizes, count = sizes[parts] * rng.lognormal(0, 0.6, len(parts)), len(parts)
    rows, columns = places.T
    strengths = sizes * random_phase(rng, (count,))
    # A plate or a long dihedral glints over only part of the aperture.
    narrowness = rng.uniform(0, 4, count) * (rng.random(count) < rng.uniform(0, 0.6))
    glints = np.exp(-(((_FREQUENCY[:, None] - rng.normal(0, 0.3, count)) * narrowness) ** 2))
    # Roll and pitch defocus each scatterer by its own height and place.
    roll_rad = rng.normal(0, log_uniform(rng, 0.2, 5) * (rng.random() < 0.5), count)
    doppler = _delays(rows) * phasor(4 * np.outer(_FREQUENCY**2, roll_rad))
    return (doppler * (glints * strengths).astype(np.complex64)) @ _delays(columns).T


def _ship(rng: np.random.Generator, sensor: _Sensor, silhouette: np.ndarray) -> np.ndarray:
    """Its complex image, with a peak of 1."""
    points = _points(rng, silhouette)
    rough = silhouette * draw_texture(rng, _SIDE, rng.uniform(0, 1.2))
    if rng.random() < 0.5:
        # Patchy, and fading out at the edges.
        patches = ndimage.gaussian_filter(
            rng.standard_normal(_SHAPE, np.float32), rng.uniform(1, 3)
        )
        rough = ndimage.gaussian_filter(rough, rng.uniform(0, 2))
        rough *= np.exp(rng.uniform(0.2, 1) * patches / patches.std())
    if rng.random() < 0.4:
        # Multipath trails behind in range, and loose gear smears along the track.
        tail = ndimage.gaussian_filter(rough**2, (rng.uniform(0, 4), rng.uniform(0, 6)))
        rough = rough + log_uniform(rng, 0.05, 0.5) * np.sqrt(tail)
    body = fft.fft2(rough * complex_noise(rng, _SHAPE))
    body *= log_uniform(rng, 0.07, 2) * np.linalg.norm(points) / np.linalg.norm(body)
    under_way = rng.random() < 0.25
    offset = rng.normal(0, 0.08 if under_way else 0.015)
    defocus_rad = rng.normal(0, 4 if under_way else 1)
    motion = phasor(4 * defocus_rad * _FREQUENCY**2)[:, None]
    image = sensor.image((points + body) * sensor.antenna(offset) * motion)
    return image / np.abs(image).max()


def _clutter(rng: np.random.Generator, sensor: _Sensor) -> np.ndarray:
    """Sea or land, and receiver noise, which the antenna does not shape. Its median is 1."""
    level = draw_texture(rng, _SIDE, pick(rng, {0.05: 0.5, 0.3: 0.35, 0.7: 0.15}))
    if rng.random() < 0.2:
        count = rng.integers(1, 30)
        level.flat[rng.integers(level.size, size=count)] *= rng.uniform(2, 9, count)
    noise = log_uniform(rng, 0.05, 3) * _SIDE * complex_noise(rng, _SHAPE)
    # Waves and currents give the sea a Doppler shift of its own.
    lit = sensor.antenna(rng.normal(0, 0.04) * (rng.random() < 0.7))
    image = sensor.image(fft.fft2(level * complex_noise(rng, _SHAPE)) * lit + noise)
    return image / np.median(np.abs(image[::2, ::2]))


def _shadow(rng: np.random.Generator, silhouette: np.ndarray) -> np.ndarray:
    """The share of the clutter's amplitude that is left, under the target and behind it."""
    hidden = np.any([np.roll(silhouette, step, 1) for step in range(0, rng.integers(4, 26), 2)], 0)
    return 1 - rng.uniform(0.5, 0.85) * ndimage.gaussian_filter(hidden.astype(np.float32), 1.2)


def _template(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """A jammer's scatterers, cut from a `picture` whose clutter has a median of 1."""
    peak = picture.max()
    kept = picture > min(log_uniform(rng, 2, 8), peak / 2)
    if rng.random() < 0.5:
        body = ndimage.uniform_filter(picture, 3)
        rows, columns = np.nonzero(body >= min(log_uniform(rng, 3, 10), body.max() / 2))
        top, left = np.maximum([rows.min(), columns.min()] - rng.integers(0, 6, 2), 0)
        bottom, right = np.add([rows.max(), columns.max()], rng.integers(1, 7, 2))
        inside = np.zeros_like(kept)
        inside[top:bottom, left:right] = True
        kept &= inside
    template = picture * kept
    if rng.random() < 0.2:
        template = np.minimum(template, max(peak * log_uniform(rng, 0.1, 1), 10))
    phases = pick(rng, {random_phase: 0.8, complex_noise: 0.1, None: 0.1})
    if phases is None:
        # Equation 7 alone gives each row and each column a phase.
        down, across = (phasor(rng.uniform(0, 2 * np.pi) * np.arange(n)) for n in picture.shape)
        return template * np.outer(down, across)
    return template * phases(rng, picture.shape)


def _replayed(rng: np.random.Generator, sensor: _Sensor, template: np.ndarray) -> np.ndarray:
    """Equation 7, focused: stretched by the jammer's errors, and lit when the jammer is."""
    rows = (_PLACES - _SIDE / 2) * (1 + rng.normal(0, 0.05)) + _SIDE / 2 + rng.random()
    spectrum = _delays(rows) @ template @ _delays(_PLACES + rng.random()).T
    offset = rng.choice([-1, 1]) * 0.7 * min(sensor.beam, 0.8) * rng.random() ** 2
    return sensor.image(spectrum * sensor.antenna(offset))


def coherent_pair(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A true and a false complex chip, on the same clutter and about as bright."""
    sensor = _draw_sensor(rng)
    clutter = _clutter(rng, sensor)
    silhouette = draw_silhouette(rng, _SIDE)
    ship = _ship(rng, sensor, silhouette) * np.float32(10 ** (rng.uniform(18, 56) / 20))
    # The jammer's picture was taken on another day, over other clutter.
    picture = np.abs(ship + np.roll(clutter, rng.integers(10, _SIDE - 10, 2), (0, 1)))
    false = _replayed(rng, sensor, _template(rng, picture))
    false *= log_uniform(rng, 0.6, 1.6) * np.linalg.norm(ship) / (np.linalg.norm(false) or 1)
    # A jammer can only add to the echoes, so its target casts no shadow.
    ground = clutter * _shadow(rng, silhouette) if rng.random() < 0.2 else clutter
    side = _SIDE if rng.random() < 0.9 else int(rng.integers(40, 64))
    middle = _SIDE // 2, _SIDE // 2
    return crop(ground + ship, middle, side), crop(clutter + false, middle, side)
