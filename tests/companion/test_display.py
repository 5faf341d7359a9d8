import numpy as np
from gnuradio import jamrec
from gnuradio.jamrec import records, views
from gnuradio.jamrec.display.board import Board
from gnuradio.jamrec.display.widget import JammingWidget
from gnuradio.jamrec.live.simulated import DEMO_RADAR
from PyQt5 import QtWidgets


def test_an_old_verdict_is_not_shown_as_an_all_clear():
    application = QtWidgets.QApplication(["test", "-platform", "offscreen"])
    iq = np.random.default_rng(0).standard_normal(2 * DEMO_RADAR.cpi_samples).view(complex)
    (record,) = jamrec.Recognizer(DEMO_RADAR).process(iq)
    board = Board(10)
    widget = JammingWidget(board, DEMO_RADAR, "cpi")
    board.latest = record, views.FrontEnd(DEMO_RADAR).process(iq)[0]

    def shown():
        widget.refresh()
        return widget.verdict.text()

    board.note(record)
    board.last_cpi_at += 3600  # however slow the drawing is
    assert shown() == "No jamming"
    board.last_cpi_at -= 7200
    assert shown().startswith("No signal for")
    board.note(records.end(classified=1, skipped=0, lost=0))
    assert shown() == "Ended"
    application.quit()
