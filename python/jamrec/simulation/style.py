"""Choices that a description of a scene leaves to whoever simulates it."""

from __future__ import annotations

from dataclasses import dataclass

from .dice import Rng, chance, pick, weighted
from .noise import BRICK_WALL


@dataclass(frozen=True)
class Style:
    """The defaults are those of the RAJ benchmark. Training draws them, so as to rely on none."""

    delays: str = "analytic"  # or "band-limited", or "whole" samples
    intra_pulse_doppler: bool = True
    range_walk: bool = False
    steady_state: bool = True  # pulses from before the CPI overrun into it
    free_running_mixer: bool = False  # the offset's phase runs on from pulse to pulse
    #: A repeater's last slice is "shortened" by the pulse's end, or it takes only "whole slices"
    #: or "whole periods", or its output is "cut" where the pulse ends.
    last_slice: str = "shortened"
    continuous_sub_chirps: bool = False
    random_phases: bool = False  # of repeats, sub-chirps and teeth
    real_noise: bool = False  # in a noise product
    noise_order: float = BRICK_WALL
    modulation_order: float = 4
    #: How the real pulse departs from the ideal one; see `waveform.imperfect`.
    pulse_errors: tuple[float, float, float] | None = None
    clock_drift: float = 0.0
    doppler_offset: float = 0.0

    @classmethod
    def draw(cls, rng: Rng) -> Style:
        return cls(
            delays=weighted(rng, {"analytic": 5, "band-limited": 4, "whole": 1}),
            intra_pulse_doppler=chance(rng, 0.6),
            range_walk=chance(rng, 0.25),
            steady_state=chance(rng, 0.65),
            free_running_mixer=chance(rng, 0.3),
            last_slice=weighted(
                rng, {"shortened": 5.5, "whole slices": 1.5, "whole periods": 1.5, "cut": 1.5}
            ),
            continuous_sub_chirps=chance(rng, 0.3),
            random_phases=chance(rng, 0.3),
            real_noise=chance(rng, 0.2),
            noise_order=pick(rng, (BRICK_WALL,) * 6 + (2, 4, 4, 6, 8)),
            modulation_order=pick(rng, (BRICK_WALL, BRICK_WALL, 1, 1, 2, 4)),
        )
