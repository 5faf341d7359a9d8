"""The names of the jamming types, in the order of a model's outputs."""

from collections import Counter

NOISE_TYPES = ("SN", "NP", "NC")
REPEATER_TYPES = ("DFT", "ISDR", "ISRR", "CI", "SMSP", "COMB")
PULL_OFF_TYPES = ("RGPO", "VGPO", "RVGPO")
DECEPTIVE_TYPES = REPEATER_TYPES + PULL_OFF_TYPES
TYPES = NOISE_TYPES + DECEPTIVE_TYPES

NONE = "none"
UNKNOWN = "unknown"
#: So many like returns in one Doppler bin are dense false targets.
DENSE_COPIES = 4
#: Returns closer in strength than this may pass for like ones.
COMPARABLE_DB = 9.0


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common())
