"""The display's plots, on pyqtgraph, which GNU Radio's own Qt blocks bring along."""

from collections.abc import Iterable

import numpy as np

from PyQt5 import QtCore  # isort: skip (pyqtgraph uses whichever Qt is imported first)
import pyqtgraph

from ..labels import NONE, TYPES, UNKNOWN
from ..report.figures import RAMP
from ..report.pictures import Picture

JAMMING_COLOUR = "#c62f2f"
COLOURS = {NONE: "#4d7f5a", UNKNOWN: "#b97500"}
INK = "#1d232a"


def colour_of(label: str) -> str:
    return COLOURS.get(label, JAMMING_COLOUR)


class _Plot(pyqtgraph.PlotWidget):
    def __init__(self) -> None:
        super().__init__(background="w", enableMenu=False)
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.setMinimumSize(320, 270)
        self.plotItem.setContentsMargins(4, 4, 16, 4)
        for side in ("left", "bottom"):
            self.getAxis(side).setTextPen(INK)
            self.getAxis(side).enableAutoSIPrefix(False)


class PicturePlot(_Plot):
    def __init__(self) -> None:
        super().__init__()
        self.image = pyqtgraph.ImageItem(axisOrder="row-major")
        self.image.setColorMap(pyqtgraph.ColorMap(None, RAMP.astype(np.uint8)))
        self.addItem(self.image)
        self._frame: object = None

    def draw(self, picture: Picture) -> None:
        self.image.setImage(picture.values, levels=(picture.darkest, picture.brightest))
        x, y = picture.x, picture.y
        if self._frame != (picture.title, x, y):
            self._frame = (picture.title, x, y)
            area = QtCore.QRectF(x.low, y.low, x.high - x.low, y.high - y.low)
            self.image.setRect(area)
            self.setRange(area, padding=0)
            self.setTitle(picture.title, color=INK)
            self.setLabels(bottom=x.label, left=y.label)


class HistoryPlot(_Plot):
    """One row for each label. CPIs that were skipped or lost leave blanks."""

    def __init__(self, cpis: int) -> None:
        super().__init__()
        self._cpis = cpis
        self._rows = {label: row for row, label in enumerate((NONE, UNKNOWN, *reversed(TYPES)))}
        self.bars = pyqtgraph.BarGraphItem(x0=[], x1=[], y=[], height=0.8, pen=(0, 0, 0, 0))
        self.addItem(self.bars)
        self.setMinimumHeight(270)
        self.setLabels(bottom="CPI")
        self.showGrid(y=True, alpha=0.15)
        self.draw([(-1, NONE)])

    def draw(self, history: Iterable[tuple[int, str]]) -> None:
        runs: list[list] = []
        for seq, label in history:
            if runs and runs[-1][1:] == [seq, label]:
                runs[-1][1] += 1
            else:
                runs.append([seq, seq + 1, label])
        starts, stops, labels = zip(*runs, strict=True)
        # A user's own classes get their rows when they first occur.
        rows = [self._rows.setdefault(label, len(self._rows)) for label in labels]
        self.bars.setOpts(x0=starts, x1=stops, y=rows, brushes=list(map(colour_of, labels)))
        self.getAxis("left").setTicks([[(row, label) for label, row in self._rows.items()]])
        right = max(stops[-1], self._cpis)
        self.setRange(
            xRange=(right - self._cpis, right), yRange=(-0.7, len(self._rows) - 0.3), padding=0
        )
