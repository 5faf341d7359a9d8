"""The block behind the display: it keeps the newest results, and never waits for the screen."""

from collections import deque

import numpy as np

from .. import records
from ..blocks.base import Buffers, GuardedBlock, LineSplitter
from ..grc import views_format, views_size
from ..radar import Radar
from .board import Board
from .widget import JammingWidget

RECORDS, VIEWS = range(2)


class display_sink(GuardedBlock):
    """Inputs are records and views. Make it on the Qt thread, and add `widget` to a window."""

    def __init__(self, radar: Radar, model: str = "", history_cpis: int = 300) -> None:
        super().__init__("display_sink", [np.uint8, (np.float32, views_size(model))], None)
        self._lines = LineSplitter()
        self._awaiting_views: deque[records.Record] = deque()
        self.board = Board(history_cpis)
        self.widget = JammingWidget(self.board, radar, views_format(model))

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [0, 1] if self._awaiting_views else [1, 0]

    def process(self, inputs: Buffers, outputs: Buffers) -> int:
        for line in self._lines.split(inputs[RECORDS]):
            record = records.decode(line)
            self.board.note(record)
            if record["type"] == "cpi":
                self._awaiting_views.append(record)
        self.consume(RECORDS, len(inputs[RECORDS]))
        count = min(len(self._awaiting_views), len(inputs[VIEWS]))
        if count:
            paired = [self._awaiting_views.popleft() for _ in range(count)]
            self.board.latest = (paired[-1], inputs[VIEWS][count - 1].copy())
            self.consume(VIEWS, count)
        return 0
