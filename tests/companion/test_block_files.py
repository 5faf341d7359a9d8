from pathlib import Path

import pytest
from gnuradio import gr, jamrec
from gnuradio.jamrec.live.simulated import DEMO_RADAR

ROOT = Path(__file__).parents[2]
PROFILE = str(ROOT / "examples/radars/demo.toml")
KEYS = sorted(path.name.removesuffix(".block.yml") for path in ROOT.glob("grc/*.block.yml"))
# These need a file, a port, Qt or a SAR's geometry, and are run as parts of the examples.
IN_EXAMPLES = ("radar_profile", "recording_source", "zmq_sink", "display", "sar_")


def place(companion, key, profile=(), **values):
    """A flowgraph of a radar profile and one more block. Returns both."""
    graph = companion.make_flow_graph()
    placed = []
    for name, kind, settings in (
        ("radar", "jamrec_radar_profile", profile),
        ("block", key, values),
    ):
        placed.append(graph.new_block(kind))
        for parameter, value in {"id": name, **dict(settings)}.items():
            placed[-1].params[parameter].set_value(value)
    graph.rewrite()
    graph.validate()
    return placed


def complaints(block):
    return [text for part, text in block.iter_error_messages() if not part.is_port]


@pytest.mark.parametrize("key", KEYS)
def test_a_block_is_in_the_category_with_labels_and_help(companion, key):
    block = companion.blocks[key]
    assert block.category[0] == "Jamming Recognition"
    assert len(block.documentation[""]) > 80
    own = [each for each in block.parameters_data if "name" not in each]
    assert all(each["label"][0].isupper() for each in own)


@pytest.mark.parametrize("key", KEYS)
def test_no_block_skips_anything_unless_told_to(companion, key):
    _, block = place(companion, key)
    assert "live=True" not in block.templates.render("make")


@pytest.mark.parametrize("key", [key for key in KEYS if not key[7:].startswith(IN_EXAMPLES)])
def test_a_blocks_defaults_are_valid_and_its_ports_are_the_real_ones(companion, key):
    _, block = place(companion, key)
    assert complaints(block) == []
    names = {"radar": DEMO_RADAR}
    exec(block.templates.render("imports"), names)
    made = eval(block.templates.render("make"), names)
    real = made.to_basic_block()
    sizes = {"complex": gr.sizeof_gr_complex, "float": gr.sizeof_float, "byte": gr.sizeof_char}
    for ports, signature in (
        (block.active_sinks, real.input_signature()),
        (block.active_sources, real.output_signature()),
    ):
        assert [sizes[port.dtype] * port.vlen for port in ports] == [
            signature.sizeof_stream_item(index) for index in range(len(ports))
        ]


@pytest.mark.parametrize("settings", [{}, {"source": "file", "path": PROFILE}])
def test_typed_and_stored_profiles_give_the_same_radar(companion, settings):
    profile, _ = place(companion, "jamrec_framer", settings)
    assert profile.parent.namespace["radar"] == DEMO_RADAR == jamrec.Radar.load(PROFILE)


def test_an_impossible_profile_turns_red_with_its_cause(companion):
    profile, _ = place(companion, "jamrec_framer", {"pulses": "0"})
    assert "pulses must be above zero" in complaints(profile)[0]


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("jamrec_framer", {"radar": "32000"}),
        ("jamrec_cfar", {"max_returns": "0"}),
        ("jamrec_classifier", {"model": "absent.jamrec"}),
        ("jamrec_zmq_sink", {"encoding": "xml"}),
    ],
)
def test_a_wrong_value_is_caught_in_the_editor(companion, key, values):
    assert complaints(place(companion, key, **values)[1])
