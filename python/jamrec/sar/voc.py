"""Target boxes from Pascal VOC XML."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from xml.etree import ElementTree

from ..errors import InputError
from ..files import visible_files
from .boxes import Box

_CORNERS = ("xmin", "ymin", "xmax", "ymax")


class _Entry(NamedTuple):
    boxes: list[Box] | InputError
    folders: list[tuple[str, ...]]  # how the path of its image's folder may end
    nested: bool  # in a subfolder, and so only for images in a folder of that name


def _box(element: ElementTree.Element, path: Path) -> Box:
    try:
        corners = [float(element.findtext(f"bndbox/{corner}", "")) for corner in _CORNERS]
        xmin, ymin, xmax, ymax = map(round, corners)
    except (ValueError, OverflowError):
        raise InputError(f"{path}: every bndbox needs a number in {', '.join(_CORNERS)}") from None
    if min(corners) >= 0 and max(corners) <= 1:
        raise InputError(f"{path}: a bndbox is in shares of the image; give it in pixels")
    # VOC counts from 1 and includes both ends.
    left, right = sorted((xmin, xmax))
    top, bottom = sorted((ymin, ymax))
    name = element.findtext("name", "").strip() or None
    return Box(max(left - 1, 0), max(top - 1, 0), right, bottom, name)


def _read(file: Path) -> list[tuple[PureWindowsPath, list[Box]]]:
    """The image that each annotation names, and its boxes."""
    try:
        annotations = list(ElementTree.parse(file).iter("annotation"))
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise InputError(f"{file}: not readable as VOC XML ({error})") from None
    return [
        (
            PureWindowsPath(annotation.findtext("filename", "").strip() or file.name),
            [_box(element, file) for element in annotation.iterfind("object")],
        )
        for annotation in annotations
    ]


class VocBoxes:
    """From one XML file, a merged one, or a folder, where a bad file fails only its own image.

    Those of `images` that share a name take only an annotation that points to their own folder.
    """

    def __init__(self, path: Path, images: Iterable[Path] = ()) -> None:
        self._path = path
        self._by_file: dict[str, list[_Entry]] = defaultdict(list)
        self._by_image: dict[str, list[_Entry]] = defaultdict(list)
        fault = None
        self._namesakes = Counter(stem for _, stem in {(each.parent, each.stem) for each in images})
        listed = list(visible_files(path))
        self._unreadable = "".join(f"; {each} cannot be read" for each in listed if each.is_dir())
        found = (file for file in listed if file.suffix.lower() == ".xml")
        for file in found if path.is_dir() else [path]:
            subfolder = file.relative_to(path).parent.parts
            own, nested = subfolder or (file.absolute().parent.name,), bool(subfolder)
            try:
                annotations = _read(file)
            except InputError as error:
                fault = fault or error
                self._by_file[file.stem].append(_Entry(error, [own], nested))
                continue
            for image, boxes in annotations:
                named = image.parent.parts
                self._by_image[image.stem].append(_Entry(boxes, [named or own], nested))
                if len(annotations) == 1:
                    folders = [own] if nested else [own, named]
                    self._by_file[file.stem].append(_Entry(boxes, folders, nested))
        if not self._by_image:
            empty = f"{path}: no <annotation> found; give a VOC XML file or a folder of them"
            raise fault or InputError(empty + self._unreadable)

    def of(self, image: Path) -> list[Box]:
        """A file with the image's own name comes first: the name inside a copied one is stale."""
        parts = image.absolute().parent.parts
        for index in self._by_file, self._by_image:
            entries = index.get(image.stem, [])
            here = [e for e in entries if any(parts[-len(own) :] == own for own in e.folders)]
            if fitting := here or [entry for entry in entries if not entry.nested]:
                break
        else:
            raise InputError(
                f"{image}: {self._path} has no annotation with this file name{self._unreadable}"
            )
        if not here and self._namesakes[image.stem] > 1:
            raise InputError(
                f"{image}: another image has this name too; put the XML of each in a subfolder "
                "that is named like its image's"
            )
        first, *others = (entry.boxes for entry in fitting)
        if isinstance(first, InputError):
            raise first
        if any(boxes != first for boxes in others):
            raise InputError(f"{image}: {self._path} has several annotations with this file name")
        return first
