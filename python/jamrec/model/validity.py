"""Whether a radar is like those that a model was trained for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..radar import Radar

# The views are in the radar's own units, so these ratios are all that a model can tell.
FACTS = {
    "pulses": "number of pulses per CPI",
    "time_bandwidth": "time-bandwidth product",
    "oversampling": "ratio of sample rate to bandwidth",
    "duty": "ratio of pulse length to samples per pulse",
    "chirp_likeness": "pulse's correlation with a linear chirp",
}
_TOLERANCE = 1.25


def facts(radar: Radar) -> list[float]:
    """In the order of `FACTS`."""
    return [
        radar.pulses,
        radar.pulse_width * radar.bandwidth,
        radar.rate / radar.bandwidth,
        radar.pulse_width * radar.rate / radar.stride,
        _chirp_likeness(radar),
    ]


def ranges(seen: np.ndarray) -> dict[str, list[float]]:
    """What a description stores as "radars", from rows of `facts`."""
    return {
        name: [float(f"{column.min():.3g}"), float(f"{column.max():.3g}")]
        for name, column in zip(FACTS, seen.T, strict=True)
    }


def outside(description: Mapping[str, Any], radar: Radar) -> list[str]:
    """One sentence for each way in which the radar is unlike the model's; none if it is like."""
    reasons = []
    for (name, meaning), value in zip(FACTS.items(), facts(radar), strict=True):
        low, high = description["radars"][name]
        if not low / _TOLERANCE <= value <= high * _TOLERANCE:
            trained = f"{low:g}" if low == high else f"{low:g} to {high:g}"
            reasons.append(f"the {meaning} is {value:.3g}, and the model knows {trained}")
    return reasons


def _chirp_likeness(radar: Radar) -> float:
    if radar.reference is None:
        return 1.0
    samples = max(round(radar.pulse_width * radar.rate), 1)
    t = (np.arange(samples) - samples / 2) / radar.rate
    slope = radar.bandwidth / radar.pulse_width * (1 if radar.sweep == "up" else -1)
    chirp = np.exp(2j * np.pi * (radar.offset * t + slope * t**2 / 2))
    size = 4 * (samples + len(radar.reference))
    spectrum = np.fft.fft(radar.reference, size) * np.fft.fft(chirp, size).conj()
    energy = np.linalg.norm(radar.reference) * np.sqrt(samples)
    return float(np.abs(np.fft.ifft(spectrum)).max() / energy)
