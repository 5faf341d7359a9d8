"""The RADARSAT-1 block over Vancouver, its ships, and false ships planted in its echoes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ...radar import Radar
from ...recordings import open_recording
from ..boxes import Box
from ..chips.draws import random_phase
from ..detection import detect
from ..echoes.focus import Focuser
from ..echoes.geometry import Geometry
from ..echoes.strip import Strip
from ..windows import amplitude

# The paper's Table 7: the first sample is taken 6595.9 µs after its pulse.
GEOMETRY = Geometry(velocity_mps=7062, near_range_m=988.7e3)
# Open water in English Bay, where the ships lie at anchor.
_BAY = Box(700, 410, 1440, 1530)


@dataclass
class Vancouver:
    echoes: np.ndarray
    focuser: Focuser

    @classmethod
    def load(cls, data: Path) -> "Vancouver":
        folder = data / "iq" / "radarsat1"
        with open_recording(folder / "CDdata1.mat", Radar.load(folder / "radar.toml")) as recording:
            strip = Strip(recording, GEOMETRY)
            return cls(strip.read(0, strip.shape[0]), strip.focuser)

    @cached_property
    def image(self) -> np.ndarray:
        return self.focuser.focus(self.echoes)

    @cached_property
    def ships(self) -> list[Box]:
        """What CFAR finds in the bay, less the ghosts that bright ships cast an aperture away."""
        afloat = [
            box
            for box in detect(self.image)
            if _BAY.top < box.top < _BAY.bottom and _BAY.left < box.left < _BAY.right
        ]
        return [box for box in afloat if not any(self._is_ghost(box, ship) for ship in afloat)]

    def _picture(self, box: Box) -> np.ndarray:
        return amplitude(self.image[box.top : box.bottom, box.left : box.right])

    def _is_ghost(self, box: Box, ship: Box) -> bool:
        rows_off = abs(box.top - ship.top) - self.focuser.grid.aperture_pulses(ship.left)
        placed = abs(rows_off) < 16 and abs(box.left - ship.left) < 64
        return placed and self._picture(box).max() < self._picture(ship).max()

    def template(self, ship: Box, rng: np.random.Generator) -> np.ndarray:
        """What a jammer would hold of a ship: its picture, with phases made up."""
        picture = self._picture(ship)
        sea = np.median(amplitude(self.image[ship.surroundings(self.image.shape)]))
        return picture * (picture > 3 * sea) * random_phase(rng, picture.shape)
