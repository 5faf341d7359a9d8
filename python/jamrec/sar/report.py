"""One HTML page for a screening run."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from ..report.page import Html, element, join, table, write_page
from .images import read_image
from .picture import draw_picture
from .screening import Screened

_MAX_PICTURES = 100


def _false_count(result: Screened) -> int:
    return sum(target["label"] == "false" for target in result.targets)


def _figure(result: Screened) -> Html:
    jpeg = io.BytesIO()
    draw_picture(read_image(result.path), result.targets).save(jpeg, "JPEG", quality=88)
    address = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    picture = element("img", src=address, alt="verdicts", style="max-width: 100%")
    return join([element("h3", result.path), picture])


def write_report(path: Path, results: Sequence[Screened]) -> None:
    """Images with false targets come first."""
    screened = sorted((each for each in results if not each.error), key=_false_count, reverse=True)
    counts = [
        (each.path, len(each.targets) - _false_count(each), _false_count(each)) for each in screened
    ]
    write_page(
        path,
        "SAR screening",
        *(element("p", each.error, class_="warning") for each in results if each.error),
        element("h2", f"Pictures of {min(len(screened), _MAX_PICTURES)} of {len(screened)} images"),
        *map(_figure, screened[:_MAX_PICTURES]),
        element("h2", "Targets"),
        table(["Image", "True", "False"], counts),
    )
