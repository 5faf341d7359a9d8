"""IQ recordings in every supported form, read as one stream of complex64 (docs/recordings.md)."""

from .folders import find_recordings
from .opening import open_recording
from .recording import Recording
from .segments import Segment

__all__ = ["Recording", "Segment", "find_recordings", "open_recording"]
