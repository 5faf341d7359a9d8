"""From a classifier's outputs to the verdicts that we stand behind (docs/verdicts.md)."""

from .background import Background
from .frames import FRAME, make_frames
from .judge import Judge
from .learning import learn_background

__all__ = ["FRAME", "Background", "Judge", "learn_background", "make_frames"]
