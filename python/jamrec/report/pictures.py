"""The PC-TF and range-Doppler pictures in a front-end item, with physical axes."""

from typing import NamedTuple

import numpy as np

from .. import views
from ..radar import LIGHT_MPS, Radar
from ..records import Record
from ..units import prefixed
from .figures import Axis

_LEAST_SPAN_DB = 25.0
# Among an anchor's scalars: whether it is a patch of noise, and its Doppler, 1 at half the PRF.
_ANCHOR_DIFFUSE, _ANCHOR_SPEED = 2, 6


class Picture(NamedTuple):
    """Row 0 of `values` lies at the low end of `y`."""

    title: str
    values: np.ndarray
    x: Axis
    y: Axis
    darkest: float
    brightest: float


def clearest_pc_tf(item: np.ndarray, radar: Radar, format: str) -> Picture:
    tiles = pc_tf_pictures(item, radar, format)
    return max(tiles, key=lambda tile: round(float(tile.values.max()) - tile.darkest, 1))


def pc_tf_pictures(item: np.ndarray, radar: Radar, format: str) -> list[Picture]:
    """What is coherent from pulse to pulse around an anchor, and what is not."""
    if format == "paper":
        tiles = views.layout(format).field(item, "pc_tf")[0]
        titles = ["PC-TF of one pulse"]
        delay = _axis("Delay", "s", 0, radar.stride / radar.rate)
        frequency = _axis("Frequency", "Hz", -radar.rate / 2, radar.rate / 2)
    else:
        tiles = _telling_tiles(item, radar.pulses)
        titles = ["PC-TF, coherent", "PC-TF, diffuse"]
        if radar.sweep == "down":
            tiles = tiles[:, ::-1]  # the network sees every chirp as rising
        reach_s, reach_hz = 4 / 3 * radar.pulse_width, 0.75 * radar.bandwidth
        delay = _axis("Delay from the anchor", "s", -reach_s, reach_s)
        frequency = _axis("Frequency from centre", "Hz", -reach_hz, reach_hz)
    # The front end scales a tile so that 1 is its peak, or well above the noise if it has none.
    return [
        Picture(title, tile, delay, frequency, min(float(np.median(tile)), 0.5), 1.0)
        for title, tile in zip(titles, tiles, strict=True)
    ]


def rd_picture(item: np.ndarray, radar: Radar, format: str, origin: float | None = None) -> Picture:
    """`origin` is the samples from the CPI's start to a transmit time, where that is known."""
    map_db = views.layout(format).field(item, "rd_map")
    rows, columns = map_db.shape
    map_db = np.roll(map_db, -round((origin or 0) / radar.stride * columns), axis=1)
    name = "Relative range" if origin is None else "Range"
    distance = _axis(name, "m", 0, radar.stride / radar.rate * LIGHT_MPS / 2)
    half_bin = 0.5 / max(rows, radar.pulses)
    lowest, highest = (-0.5 - half_bin) / radar.pri, (0.5 - half_bin) / radar.pri
    if radar.carrier:
        mps_per_hz = LIGHT_MPS / 2 / radar.carrier
        speed = Axis("Closing speed (m/s)", lowest * mps_per_hz, highest * mps_per_hz)
    else:
        speed = _axis("Doppler", "Hz", lowest, highest)
    darkest, peak_db = float(np.quantile(map_db, 0.25)), float(map_db.max())
    title = f"Range-Doppler, peak {peak_db:.0f} dB over the noise"
    return Picture(title, map_db, distance, speed, darkest, max(peak_db, darkest + _LEAST_SPAN_DB))


def range_origin(record: Record, item: np.ndarray, radar: Radar, format: str) -> float | None:
    """The `origin` that a record's ranges count from, so that its picture agrees with them."""
    if record["range_origin"] != "transmit" or not record["returns"]:
        return None
    delay = float(views.layout(format).field(item, "returns")[0, 0])
    return delay - record["returns"][0]["range_m"] * 2 / LIGHT_MPS * radar.rate


def _telling_tiles(item: np.ndarray, pulses: int) -> np.ndarray:
    """The first anchor is often leakage or clutter, which says nothing about the jamming."""
    layout = views.layout("cpi")
    tiles = layout.field(item, "pc_tf")
    scalars = layout.field(item, "anchor")
    moving = (scalars[:, _ANCHOR_SPEED] * pulses / 2 >= 1) & (scalars[:, _ANCHOR_DIFFUSE] == 0)
    coherent, diffuse = tiles[:, 0], tiles[:, 1]
    # A plain target is one line, where jamming lights more of the tile.
    lit = (coherent - 2 * np.median(coherent, axis=(1, 2), keepdims=True) > 0.45).sum(axis=(1, 2))
    _, centre, _ = np.array_split(diffuse, 3, axis=-1)
    return np.stack([coherent[(lit * moving).argmax()], diffuse[centre.mean(axis=(1, 2)).argmax()]])


def _axis(name: str, unit: str, low: float, high: float) -> Axis:
    scale, prefix = prefixed(high)
    return Axis(f"{name} ({prefix}{unit})", low / scale, high / scale)
