"""The benchmark's radar, random ones for training, and ten fixed ones for testing."""

import math

import numpy as np
import scipy.fft

from .._sim import phasor
from ..radar import Radar
from .dice import Rng, chance, log_uniform, pick, weighted, whole

TIME_BANDWIDTH = (50.0, 4000.0)
FILL = (0.1, 0.95)  # bandwidth over sample rate
DUTY = (0.01, 0.5)
MOST_PULSES = 512
# Most CPIs are small, because the number of examples matters more to training than their size.
_BUDGETS = {70_000: 40, 130_000: 47, 300_000: 10, 600_000: 3}
_BARKER_13 = (0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0)

RAJ_RADAR = Radar(
    sample_rate=250e6, bandwidth=150e6, pulse_width=6e-6, pri=16e-6, pulses=64, carrier=3e9
)


def _radar(mhz: float, band_mhz: float, width_us: float, pri_us: float, pulses: int) -> Radar:
    return Radar(
        sample_rate=mhz * 1e6,
        bandwidth=band_mhz * 1e6,
        pulse_width=width_us * 1e-6,
        pri=pri_us * 1e-6,
        pulses=pulses,
        carrier=9.4e9,
    )


UNSEEN_RADARS = (
    _radar(25, 10, 20, 200, 64),
    _radar(10, 5, 12, 100, 16).replace(sweep="down"),
    _radar(61.44, 40, 10, 50.3, 32),
    _radar(20, 2.5, 40, 250, 37).replace(offset=4e6),
    _radar(100, 90, 40, 100, 24).replace(sweep="down"),
    _radar(5, 3, 25, 1250, 48),
    _radar(50, 20, 5, 12.5, 512),
    _radar(30.72, 18, 30, 800, 128).replace(window=3000, sweep="down"),
    _radar(200, 120, 12, 41.237, 20).replace(offset=-25e6),
    _radar(12.5, 9, 16, 80.56, 251),
)


def raj_radar(rng: Rng) -> Radar:
    return RAJ_RADAR.replace(
        bandwidth=rng.uniform(100e6, 200e6), pulse_width=rng.uniform(4e-6, 8e-6)
    )


def draw_pulses(rng: Rng) -> int:
    """Nine or more: a power of two, or any number."""
    if chance(rng, 0.6):
        return weighted(rng, {16: 6, 32: 6, 64: 5, 128: 2, 256: 0.8, 512: 0.5})
    return round(log_uniform(rng, 9, pick(rng, (64, 128, MOST_PULSES))))


def draw_few_pulses(rng: Rng) -> int:
    return 1 if chance(rng, 0.5) else pick(rng, (2, 2, 3, 4, 4, 5, 6, 7, 8, 8))


def draw_radar(rng: Rng, pulses: int, imaging: bool = False) -> Radar:
    """Any radar of the stated range; an `imaging` one is gated, with a long and wide chirp."""
    gated = imaging or chance(rng, 0.15)
    longest = weighted(rng, _BUDGETS) / max(pulses, 4)
    # The shortest row that there is still needs twice the least time-bandwidth product.
    most = min(TIME_BANDWIDTH[1], max(longest * (0.7 if imaging else 0.45), TIME_BANDWIDTH[0]))
    product = log_uniform(rng, min(200, most) if imaging else TIME_BANDWIDTH[0], most)
    least_fill = min(max(0.7 if imaging else FILL[0], 2 * product / longest), FILL[1])
    fill = rng.uniform(least_fill, FILL[1])
    width = round(product / fill) if chance(rng, 0.5) else product / fill
    period = width / log_uniform(rng, min(max(DUTY[0], width / longest), DUTY[1]), DUTY[1])
    window = None
    if gated:
        widest = min(period / width, 4 if imaging else 12)
        window = _row_length(rng, width * log_uniform(rng, 1.3, widest))
        period = max(window, width / log_uniform(rng, DUTY[0], 0.3)) + pick(rng, (0, rng.random()))
    else:
        period = _row_length(rng, period) + (rng.random() if chance(rng, 0.15) else 0)
    rate = pick(rng, (2e6, 10e6, 25e6, 61.44e6, 100e6, 250e6, log_uniform(rng, 1e6, 1e9)))
    reach = weighted(rng, {0.0: 70, (1 - fill) / 2: 26, 0.5: 4})
    offset = rng.uniform(-reach, reach)
    # High enough that no target walks through more than a few range cells in one CPI.
    carrier = fill * rate * max(pulses / 4, 10) * log_uniform(rng, 1, 30)
    return Radar(
        sample_rate=rate,
        bandwidth=fill * rate,
        pulse_width=width / rate,
        pri=period / rate,
        pulses=pulses,
        sweep=pick(rng, ("up", "down")),
        offset=offset * rate,
        carrier=carrier if chance(rng, 0.8) else None,
        window=window,
        reference=_reference(rng, int(width), fill, offset) if chance(rng, 0.02) else None,
    )


def barker(chip: int) -> np.ndarray:
    """Barker's code of 13 chips, each of that many samples."""
    return phasor(np.repeat(_BARKER_13, chip) / 2)


def nonlinear_fm(count: int, sweep: float, curvature: float = 1.2) -> np.ndarray:
    """A tangent sweep, which dwells in mid-band and so needs no taper."""
    frequency = np.tan(curvature * np.linspace(-1, 1, count)) / math.tan(curvature) * sweep / 2
    return phasor(np.cumsum(frequency))


def _reference(rng: Rng, count: int, fill: float, offset: float) -> np.ndarray:
    chip = math.ceil(1 / fill)
    if chance(rng, 0.6):
        pulse = nonlinear_fm(count, fill, rng.uniform(0.6, 1.35))
    else:
        pulse = phasor(np.repeat(rng.integers(0, 2, count // chip), chip) / 2)
    return pulse * phasor(offset * np.arange(len(pulse)))


def _row_length(rng: Rng, least: float) -> int:
    """Mostly a product of 2, 3 and 5, since each new length costs the front end an FFT plan."""
    if chance(rng, 0.1):
        return math.ceil(least) + whole(rng, 0, 3)
    multiple = 8 if chance(rng, 0.85) else 1
    return multiple * scipy.fft.next_fast_len(math.ceil(least / multiple), real=True)
