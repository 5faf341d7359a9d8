"""One labelled CPI."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..labels import NONE, UNKNOWN
from ..radar import Radar

JAMMING = "jamming"
ABSENT = frozenset({NONE})
PRESENT = frozenset({JAMMING})
FOREIGN = frozenset({UNKNOWN})
UNDECIDABLE = ABSENT | PRESENT


@dataclass
class Example:
    """A CPI, what was put in it (`label`), and every answer that the samples allow.

    An empty `types` means that no type is better than another. `tags` are facts about the scene,
    for finding out where a model goes wrong.
    """

    radar: Radar
    iq: np.ndarray
    label: str
    jnr_db: float
    types: frozenset[str]
    presence: frozenset[str]
    tags: dict[str, Any] = field(default_factory=dict)
