import dataclasses

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from gnuradio import jamrec  # noqa: E402
from gnuradio.jamrec.labels import TYPES  # noqa: E402
from gnuradio.jamrec.model import cost, dmff, export, moganet  # noqa: E402
from gnuradio.jamrec.model.outputs import output_size  # noqa: E402
from gnuradio.jamrec.model.presets import PRESETS, Architecture  # noqa: E402
from gnuradio.jamrec.model.runtime import onnx_runner  # noqa: E402
from gnuradio.jamrec.training.growing import started_from  # noqa: E402

gelu = torch.nn.functional.gelu


def shaken(module):
    """With no weight left at a value, such as one or zero, that would hide a mistake."""
    torch.manual_seed(0)
    for tensor in module.state_dict().values():
        if tensor.is_floating_point():
            tensor += 0.02 * torch.randn_like(tensor)
    return module.eval().requires_grad_(False)


def random_items(network, count):
    """In every other one, only the first anchor is used."""
    layout = network.layout
    items = torch.randn(count, layout.network_size)
    if "anchor" in layout.shapes:
        layout.field(items, "anchor")[..., :3] = torch.tensor([1.0, 0, 0])
        for view in ("anchor", *network.branches):
            layout.field(items, view)[::2, 1:] = 0
    return items


def test_the_paper_preset_has_the_papers_size():
    network = jamrec.MDFNet.preset("paper")
    assert cost.parameter_count(network) == pytest.approx(6.47e6, rel=0.02)
    assert cost.multiply_adds(network) == pytest.approx(1.62e9, rel=0.03)


@pytest.mark.parametrize("preset", ["compact", "compact-paper-views"])
def test_onnx_runtime_agrees_with_pytorch_at_another_batch_size(preset):
    network = shaken(jamrec.MDFNet.preset(preset))
    items = random_items(network, 3)
    description = {"architecture": network.architecture.to_dict(), "classes": TYPES}
    model = export.pack(network, items[:2], description)
    expected = export.torch_runner(jamrec.MDFNet.from_file(model), "cpu")(items.numpy())
    assert expected.shape == (3, output_size(len(TYPES)))
    np.testing.assert_allclose(onnx_runner(model)(items.numpy()), expected, atol=1e-4)
    np.testing.assert_allclose(network(items), expected, atol=0.02)
    assert len(model.graph) < 200_000


@pytest.mark.parametrize(
    "changes", [{}, {"dmff": False}, {"backbones": {"rd": PRESETS["compact"].backbones["rd"]}}]
)
def test_every_weight_gets_a_gradient(changes):
    network = jamrec.MDFNet(PRESETS["compact"].replace(**changes))
    network(random_items(network, 2)).square().sum().backward()
    assert [name for name, each in network.named_parameters() if each.grad is None] == []


def test_an_architecture_survives_its_description():
    for architecture in PRESETS.values():
        assert Architecture.from_dict(architecture.to_dict()) == architecture


def test_channel_aggregation_is_equations_29_and_30():
    block, x = shaken(moganet.ChannelAggregation(8, 2, flat=False)), torch.randn(2, 8, 5, 5)
    y = gelu(block.local(block.expand(block.norm(x))))
    reduced = torch.einsum("bchw,c->bhw", y, block.reduce.weight.flatten()) + block.reduce.bias
    reallocated = y + block.gamma * (y - gelu(reduced)[:, None])
    torch.testing.assert_close(block(x), block.project(reallocated) + x)


def test_cross_attention_takes_its_queries_from_the_other_view():
    block = shaken(dmff.CrossEnhancement(width=16, tokens=5, heads=4, expansion=2))
    own, other = torch.randn(2, 3, 5, 16)
    reference = torch.nn.MultiheadAttention(16, 4, batch_first=True).requires_grad_(False)
    layers = block.query, block.key, block.value
    reference.in_proj_weight.copy_(torch.cat([layer.weight for layer in layers]))
    reference.in_proj_bias.copy_(torch.cat([layer.bias for layer in layers]))
    reference.out_proj = block.out
    z, _ = reference(block.other_norm(other), block.own_norm(own), block.own_norm(own))
    tokens = block.alpha * z + block.beta * own
    expected = block.gamma * tokens + block.delta * block.ffn(block.ffn_norm(tokens))
    torch.testing.assert_close(block(own, other), expected)


def test_shrinking_blends_average_and_maximum():
    shrunk = dmff.SpatialShrinking(2)(torch.tensor([[[[0.0, 2.0, 5.0], [2.0, 4.0, 7.0]]]]))
    assert shrunk.flatten().tolist() == [(2 + 4) / 2, (6 + 7) / 2]


def test_new_classes_leave_the_other_outputs_as_they_were():
    network = shaken(jamrec.MDFNet.preset("compact"))
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    description = {"architecture": dataclasses.asdict(network.architecture), "classes": TYPES}
    grown = started_from(export.ModelFile(description, weights, b""), [*TYPES, "a", "b"]).eval()
    items = random_items(network, 2)
    new = [17 * head + 12 + extra for head in range(3) for extra in range(2)]
    outputs = np.delete(grown(items).detach().numpy(), new, axis=1)
    np.testing.assert_allclose(outputs, network(items), atol=1e-5)


def test_the_cpus_training_path_computes_the_same_function_and_gradients():
    network = shaken(jamrec.MDFNet.preset("compact")).requires_grad_()
    items = random_items(network, 12)
    results = []
    for shortcuts in (False, True):
        for branch in network.branches.values():
            branch.training = branch.backbone.training = shortcuts
        outputs = network(items)
        results.append((outputs, torch.autograd.grad(outputs.sum(), list(network.parameters()))))
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)
