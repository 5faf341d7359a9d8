"""Runs a generated Qt flowgraph until its display shows jamming, and prints what is on it."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
from PyQt5 import QtCore

path = Path(sys.argv[1])
program = runpy.run_path(str(path))


class Driven(program[path.stem]):
    def __init__(self):
        super().__init__()
        self.timer = QtCore.QTimer()
        self.timer.timeout.connect(self.look)
        self.timer.start(50)
        QtCore.QTimer.singleShot(60_000, self.close)

    def look(self):
        widget = self.display.widget
        if ":" in widget.verdict.text():
            shown = {
                "verdict": widget.verdict.text(),
                "history": [label for _, label in self.display.board.history.copy()],
                "contrasts": [float(np.ptp(plot.image.image)) for plot in widget.pictures],
            }
            print(json.dumps(shown))
            self.timer.stop()
            self.close()


program["main"](Driven)
