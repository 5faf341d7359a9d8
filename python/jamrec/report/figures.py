"""SVG plots with labelled axes."""

import base64
import io
import math
from typing import NamedTuple

import numpy as np

from .page import Html, element, join

_LEFT, _TOP, _RIGHT, _BOTTOM = 72, 24, 16, 42
_RULE = "#8a949e"
# Dark to light, so that the order survives printing in grey.
RAMP = np.array([(10, 12, 36), (36, 58, 130), (28, 140, 150), (140, 205, 90), (255, 246, 190)])


class Axis(NamedTuple):
    """A label with its unit, and the values at the two ends. `names` replace numbered ticks."""

    label: str
    low: float
    high: float
    names: tuple[str, ...] = ()

    def place(self, value: float) -> float:
        """0 at the low end, 1 at the high."""
        return (value - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values with their texts, or the names in equal bands."""
        if self.names:
            band = (self.high - self.low) / len(self.names)
            return [(self.low + (i + 0.5) * band, name) for i, name in enumerate(self.names)]
        least = (self.high - self.low) / most
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(k * decade for k in (1, 2, 5, 10) if k * decade >= least)
        steps = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(k * step, f"{k * step:.10g}".replace("-", "−")) for k in steps]


class Plot(NamedTuple):
    """The area inside a figure's axes, in pixels from its top left corner."""

    x: Axis
    y: Axis
    width: int
    height: int

    def at(self, x: float, y: float) -> tuple[float, float]:
        """Where a point lies."""
        return self.x.place(x) * self.width, (1 - self.y.place(y)) * self.height

    def figure(self, title: str, *marks: Html) -> Html:
        """The marks, framed by the axes."""
        frame = element("rect", width=self.width, height=self.height, fill="none", stroke=_RULE)
        heading = element("text", title, y=-8, font_weight="600")
        width, height = _LEFT + self.width + _RIGHT, _TOP + self.height + _BOTTOM
        return element(
            "svg",
            *marks,
            frame,
            heading,
            self._axes(),
            width=width,
            height=height,
            viewBox=f"{-_LEFT} {-_TOP} {width} {height}",
            role="img",
            aria_label=title,
        )

    def _axes(self) -> Html:
        texts, ticks = [], []
        for value, text in self.x.ticks(self.width // 50):
            x = self.at(value, 0)[0]
            ticks.append(f"M{x:.1f} {self.height}v4")
            texts.append(element("text", text, x=x, y=self.height + 17, text_anchor="middle"))
        for value, text in self.y.ticks(max(self.height // 24, 2)):
            y = self.at(0, value)[1]
            ticks.append(f"M0 {y:.1f}h-4")
            texts.append(element("text", text, x=-7, y=y + 4, text_anchor="end"))
        below = f"translate({self.width / 2} {self.height + 35})"
        beside = f"translate(-50 {self.height / 2}) rotate(-90)"
        for label, place in ((self.x.label, below), (self.y.label, beside)):
            texts.append(element("text", label, transform=place, text_anchor="middle"))
        return join([element("path", d="".join(ticks), stroke=_RULE), *texts])


def heatmap(title: str, values: np.ndarray, plot: Plot, darkest: float, brightest: float) -> Html:
    """Row 0 of `values` lies at the low end of the y axis."""
    shades = np.clip((np.nan_to_num(values) - darkest) / (brightest - darkest), 0, 1)
    picture = element(
        "image",
        href=png_address(np.rint(255 * shades[::-1]).astype(np.uint8)),
        width=plot.width,
        height=plot.height,
        preserveAspectRatio="none",
        image_rendering="pixelated",
    )
    return plot.figure(title, picture)


def png_address(shades: np.ndarray) -> str:
    """A `data:` address for a matrix of bytes, in the report's colours."""
    from PIL import Image

    stops = np.linspace(0, 255, len(RAMP))
    palette = np.stack([np.interp(np.arange(256), stops, channel) for channel in RAMP.T], axis=1)
    image, png = Image.fromarray(shades), io.BytesIO()
    image.putpalette(palette.astype(np.uint8).tobytes())
    image.save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
