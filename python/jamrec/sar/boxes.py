"""Target boxes, and reading them from Pascal VOC XML."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

from ..errors import InputError
from .windows import WINDOW_SIDE

_CORNERS = ("xmin", "ymin", "xmax", "ymax")


@dataclass(frozen=True)
class Box:
    """Pixels `left`..`right` and `top`..`bottom`, from 0, the ends excluded."""

    left: int
    top: int
    right: int
    bottom: int
    name: str | None = None

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    def surroundings(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """The box within an image of `shape`, grown to hold a window's worth of background."""

        def grown(start: int, stop: int, length: int) -> slice:
            side = max(stop - start, WINDOW_SIDE)
            first = max(0, min((start + stop - side) // 2, length - side))
            return slice(first, first + side)

        return grown(self.top, self.bottom, shape[0]), grown(self.left, self.right, shape[1])


def _box(element: ElementTree.Element, path: Path) -> Box:
    try:
        xmin, ymin, xmax, ymax = (
            round(float(element.findtext(f"bndbox/{corner}", ""))) for corner in _CORNERS
        )
    except (ValueError, OverflowError):
        raise InputError(f"{path}: every bndbox needs a number in {', '.join(_CORNERS)}") from None
    # VOC counts from 1 and includes both ends.
    left, right = sorted((xmin, xmax))
    top, bottom = sorted((ymin, ymax))
    name = element.findtext("name", "").strip() or None
    return Box(max(left - 1, 0), max(top - 1, 0), right, bottom, name)


def read_voc(path: Path) -> dict[str, list[Box]]:
    """Boxes by image name without its suffix, from one XML file, a merged one, or a folder."""
    boxes: dict[str, list[Box]] = {}
    for file in sorted(path.glob("*.[xX][mM][lL]")) if path.is_dir() else [path]:
        try:
            annotations = list(ElementTree.parse(file).iter("annotation"))
        except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
            raise InputError(f"{file}: not readable as VOC XML ({error})") from None
        for annotation in annotations:
            found = [_box(element, file) for element in annotation.iterfind("object")]
            stated = annotation.findtext("filename", "").strip()
            boxes[PureWindowsPath(stated or file.name).stem] = found
            if len(annotations) == 1:
                # Renaming an image and its XML together leaves the name inside stale.
                boxes[file.stem] = found
    if not boxes:
        raise InputError(f"{path}: no <annotation> found; give a VOC XML file or a folder of them")
    return boxes
