import json

import numpy as np
from gnuradio import blocks, gr, jamrec
from gnuradio.jamrec.sar.detection import detect
from gnuradio.jamrec.sar.echoes.focus import Focuser
from gnuradio.jamrec.sar.screening import screen_scene
from sar.stripmap import GEOMETRY, PULSES, RADAR, echoes_of


def test_the_flowgraph_gives_what_the_library_gives(screener, capfd):
    frames = [echoes_of(points, noise=1) for points in ([(150, 70), (380, 190)], [], [(256, 128)])]
    source = blocks.vector_source_c(np.append(frames, np.zeros(100)))
    focus = jamrec.sar_focus(RADAR, 150, 10e3, PULSES, doppler_centroid_hz=280, autofocus=False)
    detector, screen = jamrec.sar_detect(PULSES, 256), jamrec.sar_screen(source="pass")
    sink, graph = blocks.vector_sink_b(), gr.top_block()
    graph.connect(source, focus, detector, screen, sink)
    graph.connect((detector, 1), (screen, 1))
    graph.run()

    images = map(Focuser(RADAR, GEOMETRY, PULSES).focus, frames)
    expected = [
        {key: target[key] for key in ("version", "type", "file", "label", "confidence")}
        | {"frame": number, "box": list(target["box"])}
        for number, image in enumerate(images)
        for target in screen_scene(screener, image, detect(image), "pass")
    ]
    assert [target["frame"] for target in expected] == [0, 0, 2]
    assert list(map(json.loads, bytes(sink.data()).splitlines())) == expected
    assert "100 samples left over" in capfd.readouterr().err
