"""What Companion's block descriptions evaluate, so that nobody types a vector length."""

from . import views
from .blocks.classifier import SCORES
from .framing import FRAME
from .model.classifier import load_model
from .radar import Radar

FRAME_BYTES = FRAME.itemsize
SCORES_SIZE = SCORES[1]


def views_format(model: str) -> str:
    # The editor asks after every change, so the usual case reads no file.
    return load_model(model).description["views"] if model else "cpi"


def views_size(model: str) -> int:
    return views.layout(views_format(model)).size


def radar_from_file(path: str, sample_rate: float) -> Radar:
    """A profile whose sample rate is known: `sample_rate` if that is not 0, else its own."""
    radar = Radar.load(path)
    return radar.replace(sample_rate=sample_rate or radar.rate)
