"""Radar jamming recognition for GNU Radio.

Names are imported on first use, so that this package loads without PyTorch, ONNX Runtime or
GNU Radio's runtime, and GNU Radio Companion starts quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_MODULES = {
    "errors": ["InputError"],
    "radar": ["Radar"],
    "recognizer": ["Recognizer"],
    "model.mdfnet": ["MDFNet"],
    "blocks.native": [
        "framer",
        "pulse_compressor",
        "range_doppler",
        "stft",
        "cfar",
        "cpi_views",
    ],
    "blocks.source": ["recording_source"],
    "blocks.classifier": ["classifier"],
    "blocks.adf": ["adf_verdict"],
    "blocks.tagger": ["iq_tagger"],
    "blocks.zmq_sink": ["zmq_sink"],
    "blocks.chain": ["recognition_chain"],
    "blocks.sar": ["sar_focus", "sar_detect", "sar_screen"],
    "live.simulated": ["simulated_source"],
    "display.sink": ["display_sink"],
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
