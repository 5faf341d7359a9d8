"""Building a page so that text stays text: only `Html` is ever written unescaped."""

import html
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import __version__
from ..errors import InputError
from ..files import atomic_write, check_writable

_START = '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
_GENERATOR = '<meta name="generator" content="gr-jamrec'
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d232a; background: #fff;
       max-width: 1180px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em } h2 { font-size: 1.25em; margin-top: 1.8em; overflow-wrap: anywhere }
h3 { font-size: 1em; margin: 1.5em 0 .3em }
table { border-collapse: collapse; margin: .6em 0 }
th, td { padding: .2em 1.4em .2em 0; text-align: left; border-bottom: 1px solid #dde2e7 }
svg { max-width: 100%; height: auto; font-size: 12px; fill: #1d232a }
.warning { background: #fff4dc; border-left: 4px solid #d98a00; padding: .4em .8em }
.quiet { color: #5b6670 }
"""


class Html(str):
    """Markup that is safe as it stands."""


def join(children: Iterable[object]) -> Html:
    """One after another, with anything that is not `Html` escaped."""
    return Html("".join(c if isinstance(c, Html) else html.escape(str(c)) for c in children))


def element(tag: str, /, *children: object, **attributes: object) -> Html:
    """In attribute names `_` stands for `-`, and a last one is dropped, as in `class_`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{html.escape(_attribute(value))}"'
        for name, value in attributes.items()
    )
    return Html(f"<{tag}{written}>{join(children)}</{tag}>")


def table(head: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> Html:
    """Without a `head`, each row's first cell is its heading."""
    lines = [element("tr", *(element("th", name) for name in head))] if head else []
    for first, *others in rows:
        cells = (element("td", cell) for cell in others)
        lines.append(element("tr", element("td" if head else "th", first), *cells))
    return element("table", *lines)


def check_report_path(path: str | os.PathLike[str]) -> None:
    """An earlier report may be replaced; any other file, such as a recording, may not."""
    check_writable(path)
    if Path(path).exists():
        with Path(path).open("rb") as file:
            start = file.read(len(_START + _GENERATOR))
        if start not in (b"", (_START + _GENERATOR).encode()):
            raise InputError(f"{path} exists and is not a jamrec report: choose another name")


def write_page(path: str | os.PathLike[str], title: str, *body: object) -> None:
    """Writes the page whole or not at all."""
    check_report_path(path)
    text = (
        f'{_START}{_GENERATOR} {__version__}">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{element('title', title)}<style>{_STYLE}</style></head>\n"
        f"{element('body', element('h1', title), *body)}</html>\n"
    )
    with atomic_write(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def _attribute(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
