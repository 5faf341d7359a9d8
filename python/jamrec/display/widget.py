"""The verdict, its history and both pictures."""

import time

from PyQt5 import QtCore, QtWidgets

from ..labels import NONE, UNKNOWN
from ..radar import Radar
from ..records import Record
from ..report.pictures import clearest_pc_tf, range_origin, rd_picture
from .board import Board
from .plots import INK, HistoryPlot, PicturePlot, colour_of

REFRESH_MS = 100
STALE_S, STALE_CPIS = 2.0, 3
MARGINS = QtCore.QSize(40, 40)
PLAIN_VERDICTS = {NONE: "No jamming", UNKNOWN: "Unknown interference"}
FULL_NAMES = {
    "SN": "spot noise",
    "NP": "noise product",
    "NC": "noise convolution",
    "DFT": "dense false targets",
    "ISDR": "intermittent sampling, direct repeater",
    "ISRR": "intermittent sampling, repetitive repeater",
    "CI": "chopping and interleaving",
    "SMSP": "smeared spectrum",
    "COMB": "comb spectrum",
    "RGPO": "range gate pull-off",
    "VGPO": "velocity gate pull-off",
    "RVGPO": "range and velocity gate pull-off",
}


class JammingWidget(QtWidgets.QWidget):
    def __init__(self, board: Board, radar: Radar, views_format: str) -> None:
        super().__init__()
        self._board, self._radar, self._views_format = board, radar, views_format
        self._drawn: object = None
        self.verdict, self.detail, self.status = (_plain_label() for _ in range(3))
        self.history = HistoryPlot(board.history_cpis)
        self.pictures = (PicturePlot(), PicturePlot())

        layout = QtWidgets.QGridLayout(self)
        layout.setSpacing(0)
        for row, widget in ((0, self.verdict), (1, self.detail), (3, self.history)):
            layout.addWidget(widget, row, 0, 1, 2)
        for column, plot in enumerate(self.pictures):
            layout.addWidget(plot, 2, column)
        layout.addWidget(self.status, 4, 0, 1, 2)
        layout.setRowStretch(2, 1)
        self.setMinimumWidth(860)
        self._announce("Waiting for the first CPI", "", INK)

        self._timer = QtCore.QTimer(self)
        self._timer.timeout.connect(self.refresh)
        self._timer.start(REFRESH_MS)

    def showEvent(self, event: QtCore.QEvent) -> None:
        # Companion puts widgets in a scroll area, which opens far smaller than what it holds.
        wanted = self.parentWidget() or self
        self.window().resize(self.window().size().expandedTo(wanted.minimumSizeHint() + MARGINS))

    def refresh(self) -> None:
        board = self._board
        self.status.setText("  ·  ".join(filter(None, (board.totals, board.news))))
        latest = board.latest
        if board.failure:
            self._announce("Failed", board.failure, INK)
        elif latest is not None:
            self._announce_latest(latest[0])
        if latest is not None and latest is not self._drawn:
            self._drawn = latest
            record, item = latest
            self.history.draw(board.history.copy())
            source = (item, self._radar, self._views_format)
            self.pictures[0].draw(clearest_pc_tf(*source))
            self.pictures[1].draw(rd_picture(*source, range_origin(record, *source)))

    def _announce_latest(self, record: Record) -> None:
        """An old verdict must not pass for an all-clear."""
        headline, age_s = _headline(record["label"]), time.monotonic() - self._board.last_cpi_at
        if self._board.ended or age_s > STALE_S + STALE_CPIS * self._radar.pulses * self._radar.pri:
            state = "Ended" if self._board.ended else f"No signal for {age_s:.0f} s"
            self._announce(state, f"Last: {headline}  ·  {_details(record)}", INK)
        else:
            self._announce(headline, _details(record), colour_of(record["label"]))

    def _announce(self, headline: str, detail: str, colour: str) -> None:
        banner = f"background: {colour}; color: white; padding: 4px 14px;"
        self.verdict.setStyleSheet(banner + "font-size: 20pt; font-weight: bold")
        self.detail.setStyleSheet(banner)
        self.verdict.setText(headline)
        self.detail.setText(detail)


def _plain_label() -> QtWidgets.QLabel:
    label = QtWidgets.QLabel()
    # Class names and error messages are users' text, and must not be taken for HTML.
    label.setTextFormat(QtCore.Qt.PlainText)
    label.setIndent(0)
    label.setSizePolicy(QtWidgets.QSizePolicy.Ignored, QtWidgets.QSizePolicy.Fixed)
    return label


def _headline(label: str) -> str:
    if label in PLAIN_VERDICTS:
        return PLAIN_VERDICTS[label]
    return f"{label}: {FULL_NAMES[label]}" if label in FULL_NAMES else label


def _details(record: Record) -> str:
    parts = [f"CPI {record['seq']}", f"confidence {record['confidence']:.2f}"]
    if record["jnr_db"] is not None:
        parts.append(f"JNR {record['jnr_db']:z.0f} dB")
    return "  ·  ".join([*parts, *record["flags"]])
