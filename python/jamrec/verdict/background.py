"""What a receiver hears when nobody jams it, and the file that keeps that."""

from __future__ import annotations

import dataclasses
import math
import os
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from ..errors import InputError
from ..files import atomic_write
from ..radar import Radar

KIND = "jamrec background"
VERSION = 1
MAX_FILE_BYTES = 2**20

SPECTRUM_BINS = 256
BANDS = 16
# A CPI's levels, in dB: three powers, then the diffuse spectrum and the Doppler profile by band.
FLOOR, DIFFUSE, POWER = range(3)
SPECTRUM_BANDS = slice(3, 3 + BANDS)
DOPPLER_BANDS = slice(3 + BANDS, 3 + 2 * BANDS)
LEVEL_COUNT = 3 + 2 * BANDS

_RADAR_KEYS = (
    "sample_rate", "bandwidth", "pulse_width", "pri", "pulses", "sweep", "offset", "window",
    "carrier",
)  # fmt: skip
_ARRAY_SIZES = {"spectrum": SPECTRUM_BINS, "mean_db": LEVEL_COUNT, "spread_db": LEVEL_COUNT}


def radar_facts(radar: Radar) -> dict[str, Any]:
    """What a background depends on. Where the pulses fall in a file is not part of it."""
    return {key: getattr(radar, key) for key in _RADAR_KEYS}


@dataclasses.dataclass(frozen=True, eq=False)
class Background:
    radar: dict[str, Any]  # `radar_facts`
    cpis: int
    clutter_limited: bool  # the floor is clutter, which drifts, and not the receiver's noise
    spectrum: np.ndarray  # linear, for the front end's `background_spectrum`
    mean_db: np.ndarray
    spread_db: np.ndarray  # standard deviation from CPI to CPI
    tones: float = 0.0  # the power of the spurs
    reflectors: int = 0  # fixed points

    def check(self, radar: Radar) -> None:
        """Refuses a radar other than the one that this was learnt for."""
        for key, value in radar_facts(radar).items():
            learnt = self.radar[key]
            if isinstance(value, float) and isinstance(learnt, int | float):
                # Two estimates of one radar's profile differ in their last digits.
                slack = 1e-3 * radar.bandwidth if key == "offset" else 0.0
                same = math.isclose(value, learnt, rel_tol=1e-3, abs_tol=slack)
            else:
                same = value == learnt or (key == "carrier" and None in (value, learnt))
            if not same:
                raise InputError(
                    f"the background is for another radar ({key} = {learnt}, and here {value}): "
                    "run jamrec calibrate with this profile"
                )

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        stored = {"kind": KIND, "version": VERSION, **dataclasses.asdict(self)}
        with atomic_write(path, overwrite) as file:
            file.write(orjson.dumps(stored, option=orjson.OPT_SERIALIZE_NUMPY))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Background:
        try:
            with Path(path).open("rb") as file:
                text = file.read(MAX_FILE_BYTES)
        except OSError as error:
            raise InputError(
                f"cannot read the background {path}: {error.strerror}; jamrec calibrate makes one"
            ) from None
        try:
            return cls._parse(orjson.loads(text.decode("utf-8-sig")), path)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            raise InputError(
                f"{path} is damaged or is not a background: jamrec calibrate makes one"
            ) from None

    @classmethod
    def _parse(cls, stored: dict[str, Any], path: str | os.PathLike[str]) -> Background:
        if stored["kind"] != KIND:
            raise ValueError
        if stored["version"] > VERSION:
            raise InputError(
                f"{path} is a background of version {stored['version']}, and this gr-jamrec "
                f"reads version {VERSION}: upgrade it, or calibrate again"
            )
        arrays = {
            name: np.array(stored[name], np.float32).reshape(size)
            for name, size in _ARRAY_SIZES.items()
        }
        tones, reflectors = float(stored.get("tones", 0)), int(stored.get("reflectors", 0))
        if stored["cpis"] < 1 or not 0 <= tones < math.inf:
            raise ValueError
        if not all(np.isfinite(each).all() for each in arrays.values()):
            raise ValueError
        radar = {key: stored["radar"][key] for key in _RADAR_KEYS}
        cpis, clutter_limited = int(stored["cpis"]), bool(stored["clutter_limited"])
        return cls(radar, cpis, clutter_limited, **arrays, tones=tones, reflectors=reflectors)
