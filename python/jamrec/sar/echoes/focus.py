"""Range-Doppler focusing, on the C++ kernel."""

from dataclasses import replace
from math import ceil

import numpy as np

from ... import _sar
from ...errors import InputError
from ...radar import Radar
from .geometry import Geometry, Grid

MAX_FRAME_SAMPLES = 2**27

_AUTOFOCUS_SPAN = 0.01
_AUTOFOCUS_STEPS = 5


class Focuser:
    """Focuses frames of `pulses` pulses. Use it from one thread at a time."""

    def __init__(self, radar: Radar, geometry: Geometry, pulses: int) -> None:
        self.grid = grid = Grid(radar, geometry)
        self.shape = pulses, grid.columns
        # Without the padding, a target near one end would reappear as a ghost at the other.
        padding = ceil(grid.aperture_pulses(grid.columns) / 2)
        if pulses < 2 or (pulses + padding) * grid.columns > MAX_FRAME_SAMPLES:
            raise InputError(
                f"a frame needs from 2 pulses to {MAX_FRAME_SAMPLES} samples with its padding, "
                f"not {pulses} + {padding} pulses of {grid.columns}: check the range and velocity"
            )
        self._kernel = _sar.Focuser(radar.native(), pulses, padding, geometry.near_range_m)

    def _checked(self, echoes: np.ndarray) -> np.ndarray:
        if echoes.shape != self.shape:
            raise InputError(f"the echoes are {echoes.shape}, not pulses × samples = {self.shape}")
        return np.ascontiguousarray(echoes, np.complex64)

    def _use(self, **changes: float) -> None:
        self.grid = Grid(self.grid.radar, replace(self.grid.geometry, **changes))

    def focus(self, echoes: np.ndarray) -> np.ndarray:
        """The complex image. A centroid not yet known is estimated, and kept for later frames."""
        echoes = self._checked(echoes)
        velocity_mps = self.grid.geometry.velocity_mps
        if self.grid.geometry.doppler_centroid_hz is None:
            self._use(doppler_centroid_hz=self._kernel.doppler_centroid(echoes, velocity_mps))
        return self._kernel.focus(echoes, velocity_mps, self.grid.geometry.doppler_centroid_hz)

    def autofocus(self, echoes: np.ndarray) -> None:
        """Moves the velocity, by at most 1%, to where the image has the most contrast.

        An orbit's figures are rarely that good, and an error blurs real targets as a jammer would.
        """
        stated_mps = self.grid.geometry.velocity_mps
        stated = contrast(self.focus(echoes))
        best, error, step = stated, 0.0, _AUTOFOCUS_SPAN / 2
        for _ in range(_AUTOFOCUS_STEPS):
            for trial in (error - step, error + step):
                self._use(velocity_mps=stated_mps * (1 + trial))
                if (score := contrast(self.focus(echoes))) > best:
                    best, error = score, trial
                    break
            step /= 2
        # Bare speckle has the same contrast at any focus, give or take chance.
        self._use(velocity_mps=stated_mps * (1 + error * (best > 1.02 * stated)))


def contrast(image: np.ndarray) -> float:
    """Mean squared intensity over squared mean intensity: 2 for speckle, more for sharp points."""
    power = np.abs(image).ravel()
    power /= power.max() or 1
    power *= power
    return float(power.size * (power @ power) / (power.sum() ** 2 or 1))
