"""Noise jammers as others build them, well past the benchmark's ranges."""

from collections.abc import Callable

import numpy as np

from . import suppressors
from .canvas import Canvas
from .dice import Rng, chance, log_uniform, pick, weighted
from .jammer import Barrage, Jammer, PulsedNoise
from .noise import Band, on_and_off
from .raj import noise_convolution, spot_noise
from .targets import EXTENT

# Continuous Gaussian noise that is not shaped by the pulse.
GAUSSIAN = frozenset({"SN", "NC"})
_PRODUCT = frozenset({"NP"})


def wide_noise(rng: Rng, canvas: Canvas, label: str, room: float) -> Jammer:
    """A jammer that fits, where it is tied to the pulses, in `room` samples."""
    repeated = canvas.pulses > 1 and chance(rng, 0.2)
    jammer: Jammer
    if label == "NP":
        jammer = product_noise(rng, canvas, repeated)
    elif label == "NC" and (repeated or chance(rng, 0.3)):
        jammer = _convolved_bursts(rng, canvas, room, repeated)
    else:
        jammer = noise_convolution(canvas) if label == "NC" else _spot(rng, canvas)
        if label == "SN" and (repeated or chance(rng, 0.15)):
            jammer = _tied_to_pulses(rng, canvas, jammer, room, repeated)
        elif chance(rng, 0.25):
            _interrupt(rng, canvas, jammer)
    jammer.tags["repeated"] = repeated
    return jammer


def _spot(rng: Rng, canvas: Canvas) -> Barrage:
    width = log_uniform(rng, 0.05, 8) * canvas.bandwidth
    centre = canvas.centre + pick(rng, (0, 0, 0.3, 0.8)) * rng.uniform(-1, 1) * canvas.bandwidth
    if chance(rng, 0.6):
        corner = weighted(
            rng,
            {
                log_uniform(rng, 0.005, 0.5) * width: 1,
                min(log_uniform(rng, 0.005, 0.1) * canvas.bandwidth, width): 1,
            },
        )
        slow = Band(min(2 * corner, 0.8), canvas.style.modulation_order)
        jammer = spot_noise(width, None if chance(rng, 0.12) else slow, centre)
        if width > 1 and slow.width < 0.1 and chance(rng, 0.25):
            jammer.noise = lambda rng, count: suppressors.sn_filtered(rng, count, width, slow)
    else:
        band = Band(width, canvas.style.noise_order, centre)
        jammer = Barrage(types=GAUSSIAN, noise=band.noise, band=band)
    jammer.tags |= {"noise_bandwidths": width / canvas.bandwidth, "fm": jammer.constant_envelope}
    return jammer


def _interrupt(rng: Rng, canvas: Canvas, jammer: Barrage) -> None:
    longest = min(len(canvas.iq) / 1.5, 24 * canvas.stride)
    period = log_uniform(rng, min(0.5 * canvas.width, longest), longest)
    duty = rng.uniform(0.15, 0.85)
    jammer.bursts = on_and_off(period, duty, jitter=pick(rng, (0, 0.5)))
    jammer.tags["bursts"] = "free"
    if canvas.pulses < 4 and 0.5 < period * duty / canvas.width < 2:
        jammer.types |= _PRODUCT


def _tied_to_pulses(
    rng: Rng, canvas: Canvas, source: Barrage, room: float, repeated: bool
) -> PulsedNoise:
    """Cover pulses: the same part of every PRI is jammed."""
    length = int(log_uniform(rng, 0.6 * canvas.width, max(0.85 * room, canvas.width)))
    if chance(rng, 0.25):
        length = int(canvas.width)
    if repeated and chance(rng, 0.75):
        length = int(canvas.stride)
    types, widths = source.types, length / canvas.width
    if 0.85 < widths < 1.15 and not source.constant_envelope:
        types = _PRODUCT
    elif widths < 1.6 and length < int(canvas.stride):
        types |= _PRODUCT
    like_clutter = repeated and 0.7 < min(source.band.width, 1) / canvas.bandwidth < 1.3
    return PulsedNoise(
        types=types,
        rows=lambda rng, rows: source.noise(rng, rows * length).reshape(rows, length),
        start=-rng.random() * max(length - canvas.width, 0),
        length=length,
        repeated=repeated,
        mimics="clutter" if like_clutter and not source.constant_envelope else None,
        tags=source.tags | {"bursts": "each pulse"},
    )


def product_noise(rng: Rng, canvas: Canvas, repeated: bool) -> PulsedNoise:
    pulse = canvas.pulse.samples()
    widest = pick(rng, (0.3, 2, 2, 8)) * canvas.bandwidth
    width = max(log_uniform(rng, 0.02 * canvas.bandwidth, widest), 4 / canvas.width)
    kind = weighted(rng, {"complex": 6, "real": 1.5, "fm": 2.5})
    shift = rng.uniform(-0.4, 0.4) * canvas.bandwidth if kind != "real" and chance(rng, 0.3) else 0
    band = Band(width, canvas.style.noise_order, shift)
    noise: Callable[[Rng, int], np.ndarray] = band.real_noise if kind == "real" else band.noise
    if kind == "fm":
        corner = max(log_uniform(rng, 0.05, 1) * width, 8 / canvas.width)
        modulation = Band(min(corner, 0.8), canvas.style.modulation_order)
        noise = spot_noise(width, None if chance(rng, 0.2) else modulation, shift).noise
    # Narrow noise spreads the compressed pulse no farther than an extended target does.
    compact = kind != "fm" and width / 2 + abs(shift) < 0.6 * EXTENT * canvas.bandwidth
    mimics = "target" if compact and (repeated or canvas.pulses == 1) else None
    gate = None
    if canvas.pulses >= 4 and not repeated and chance(rng, 0.15):
        period = log_uniform(rng, 0.2, canvas.pulses / 2) * canvas.width
        gate = on_and_off(period, rng.uniform(0.3, 0.85), jitter=pick(rng, (0, 0.5)))

    def rows(rng: Rng, count: int) -> np.ndarray:
        samples = noise(rng, count * len(pulse))
        return suppressors.np_(pulse, samples * gate(rng, len(samples)) if gate else samples)

    return PulsedNoise(
        types=_PRODUCT,
        rows=rows,
        start=pick(rng, (0, 0.1, 0.1, 0.3)) * rng.random() * canvas.width,
        length=len(pulse),
        repeated=repeated,
        mimics=mimics,
        tags={"noise_bandwidths": width / canvas.bandwidth, "noise": kind},
    )


def _convolved_bursts(rng: Rng, canvas: Canvas, room: float, repeated: bool) -> PulsedNoise:
    pulse = canvas.pulse.samples()
    length = int(log_uniform(rng, canvas.width, max(min(room, 8 * canvas.width), canvas.width)))
    length = weighted(rng, {length: 2, len(pulse): 1, int(canvas.stride): 1.5 * repeated})
    return PulsedNoise(
        types=frozenset({"NC"}),
        rows=lambda rng, rows: suppressors.nc_bursts(rng, pulse, rows, length),
        start=-pick(rng, (0, 0.5, rng.random())) * length,
        length=length + len(pulse),
        repeated=repeated,
        mimics="clutter" if repeated else None,
        tags={"bursts": "each pulse"},
    )
