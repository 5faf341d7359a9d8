"""The plan for a folder of annotated recordings."""

from __future__ import annotations

import collections
import dataclasses
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path

from ..errors import InputError
from ..labels import NONE, UNKNOWN
from ..model.file import ModelFile
from ..radar import Radar
from ..recordings.folders import find_annotated
from ..simulation import VALIDATION_SEED
from . import progress
from .plan import Plan, Validation, specialised
from .recorded import JammedBackground, Recorded, cpis_by_label, radar_of
from .rows import Source
from .sources import Blend, Simulated

MAX_CLASSES = 64
_HELD_OUT_SHARE = 0.2
Labels = Mapping[Path, Collection[str]]


def fine_tuning(start: ModelFile, radar: Radar | None, folder: Path, seed: int) -> Plan:
    """Half the examples stay simulated, or the types that were not recorded would be forgotten."""
    labels = _labels(folder, radar)
    classes = _classes(start, labels)
    held = held_out(labels)
    spared = set(held)
    trained = {path: names for path, names in labels.items() if path not in spared}
    own = classes[len(start.description["classes"]) :]
    _check_split(labels, held, own)
    progress.say(f"training on {len(trained)} recordings and validating on {len(held)} others")

    radars = list(dict.fromkeys(radar_of(path, radar) for path in labels))
    plan = specialised(start, max(radars, key=lambda each: each.cpi_samples), seed)
    training = _sources(trained, radar, seed)
    simulated = Blend(tuple(Simulated("train", seed, each) for each in radars))
    validation = _sources({path: labels[path] for path in held}, radar, VALIDATION_SEED)
    # Recordings and simulated scenes get an equal say in which weights are kept.
    count = sum(count for _, count in plan.validation.values()) // len(validation)
    return plan.replace(
        classes=classes,
        recipe=dataclasses.replace(plan.recipe, may_keep_start=not own),
        training=Blend((Blend(tuple(training.values())), simulated)),
        validation={
            **{name: Validation(source, count) for name, source in validation.items()},
            **plan.validation,
        },
        data=f"{len(trained)} recordings, with simulated scenes of the same radar",
    )


def held_out(labels: Labels) -> list[Path]:
    """About a fifth of each label's recordings, but never the last that has any label.

    CPIs of one recording are too much alike to be split between training and validation.
    """
    total = collections.Counter(name for names in labels.values() for name in names)
    left, held = total.copy(), []
    for path in sorted(labels, key=lambda path: zlib.crc32(path.name.encode())):
        names = labels[path]
        wanted = any(total[name] - left[name] < _HELD_OUT_SHARE * total[name] for name in names)
        if wanted and all(left[name] > 1 for name in names):
            left.subtract(set(names))
            held.append(path)
    return held


def _labels(folder: Path, radar: Radar | None) -> Labels:
    if not folder.exists():
        raise InputError(f"there is no folder {folder}: check the path")
    paths = [path.absolute() for path in find_annotated([folder])]
    labels = {path: list(cpis_by_label(path, radar)) for path in paths}
    if not any(labels.values()):
        raise InputError(
            f"no whole CPI is labelled in {folder}: SigMF annotations need a core:label "
            f'("{NONE}" where there is no jamming), and have to span at least one CPI'
        )
    for path in paths:
        if not labels[path]:
            progress.say(f'leaving out {path}: no CPI is labelled (use "{NONE}" for unjammed)')
    return {path: names for path, names in labels.items() if names}


def _classes(start: ModelFile, labels: Labels) -> tuple[str, ...]:
    known = start.description["classes"]
    own = sorted({name for names in labels.values() for name in names} - {*known, NONE, UNKNOWN})
    if len(known) + len(own) > MAX_CLASSES:
        raise InputError(f"{len(own)} new labels are too many: a model has {MAX_CLASSES} at most")
    spellings: dict[str, str] = {}
    for name in (*known, *own):
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            raise InputError(f"the labels {other!r} and {name!r} differ only in case: choose one")
    if own:
        progress.say(f"new classes: {', '.join(map(repr, own))}")
    return (*known, *own)


def _check_split(labels: Labels, held: Collection[Path], own: Collection[str]) -> None:
    if not held:
        raise InputError(
            "validation needs whole recordings of its own: give at least two of each label"
        )
    unchecked = set(own) - {name for path in held for name in labels[path]}
    if unchecked:
        raise InputError(
            f"no recording of the new class {min(unchecked)!r} can be spared for validation: "
            "add another, or correct the label if it is misspelt"
        )


def _sources(labels: Labels, radar: Radar | None, seed: int) -> dict[str, Source]:
    names = sorted({name for names in labels.values() for name in names})
    paths = {name: tuple(path for path in labels if name in labels[path]) for name in names}
    sources: dict[str, Source] = {"recorded": Recorded(paths, radar, seed)}
    if NONE in paths:
        sources["overlaid"] = JammedBackground(Recorded({NONE: paths[NONE]}, radar, seed))
    return sources
