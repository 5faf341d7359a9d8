"""Seeded radar scenes, jammed and unjammed, for training and tests (docs/simulation.md).

Inside this package times are in samples, frequencies in cycles per sample, Dopplers in cycles per
pulse and powers in units of the receiver's noise, unless a name says otherwise.
"""

from .example import Example
from .mixes import MIXES, TEST_SEED, VALIDATION_SEED, draw
from .overlay import jam_background

__all__ = ["MIXES", "TEST_SEED", "VALIDATION_SEED", "Example", "draw", "jam_background"]
