import numpy as np
import pytest

torch = pytest.importorskip("torch")

from gnuradio.jamrec.model.export import restore  # noqa: E402
from gnuradio.jamrec.model.file import load  # noqa: E402
from gnuradio.jamrec.model.runtime import onnx_runner  # noqa: E402
from gnuradio.jamrec.sar import screener as screening  # noqa: E402
from gnuradio.jamrec.sar.networks import (  # noqa: E402
    backbones,
    coherence,
    features,
    mfe_stn,
    sharpness,
)
from gnuradio.jamrec.sar.phase import phased_window  # noqa: E402
from gnuradio.jamrec.sar.windows import window  # noqa: E402

IMAGES = torch.rand(2, 1, 64, 64, generator=torch.Generator().manual_seed(0))


def test_the_low_band_is_that_of_pywavelets():
    pywt = pytest.importorskip("pywt")
    expected, _ = pywt.dwt2(IMAGES.numpy(), "db4")
    np.testing.assert_allclose(features.WaveletLowBand(64)(IMAGES), expected, atol=1e-5)


def test_the_wavelet_channel_lines_up_with_the_image():
    ramp = torch.arange(64.0).expand(1, 1, 64, 64) / 64
    shift_px = 64 * (features.MultiFeatures(64)(ramp)[0, 1] - ramp[0, 0])[:, 8:-8]
    assert shift_px.abs().max() < 0.6


def test_closed_form_eigenvalues_are_those_of_eigvalsh():
    xx, xy, yy = np.random.default_rng(0).normal(size=(3, 500))
    expected = np.linalg.eigvalsh(np.array([[xx, xy], [xy, yy]]).T)
    found = features.symmetric_eigenvalues(*map(torch.tensor, (xx, xy, yy)))
    np.testing.assert_allclose(torch.stack(found, 1), expected, atol=1e-12)


def test_the_manifold_transform_of_a_plane():
    rows, columns = torch.meshgrid(torch.arange(8.0), torch.arange(8.0), indexing="ij")
    inner = features.log_spectral((3 * rows + 4 * columns)[None])[0, 1:-1, 1:-1]
    np.testing.assert_allclose(inner, np.log(1 + 25), rtol=1e-5)


def test_the_transformer_starts_as_the_identity_and_can_learn():
    module, images = mfe_stn.SpatialTransformer(64), IMAGES.expand(-1, 3, -1, -1)
    moved = module(images)
    torch.testing.assert_close(moved, images, atol=1e-4, rtol=0)
    moved.square().sum().backward()
    assert module.localise[-1].bias.grad.abs().sum() > 0


@pytest.mark.parametrize(
    ("backbone", "millions"),
    [(backbones.googlenet, 0.41), (backbones.convnext, 0.61), (backbones.VisionTransformer, 0.56)],
)
def test_the_module_goes_before_each_backbone(backbone, millions):
    network = torch.nn.Sequential(mfe_stn.MFESTN(), backbone())
    assert network(IMAGES).shape == (2, 2)
    size = sum(weights.numel() for weights in network[1].parameters())
    assert size == pytest.approx(millions * 1e6, rel=0.03)


@pytest.mark.parametrize(
    ("reads", "build"), [("amplitude", sharpness.SharpnessNet), ("phase", coherence.CoherenceNet)]
)
def test_the_shipped_graphs_and_weights_agree(make_scene, reads, build):
    network, model = build().eval(), load(screening.DEFAULT_MODELS[reads], screening.MODEL_KIND)
    restore(network, model)
    cut = phased_window if reads == "phase" else window
    windows = np.array([cut(make_scene(seed=seed)) for seed in range(5)]).view(np.float32)[:, None]
    with torch.no_grad():
        expected = network(torch.tensor(windows))
    np.testing.assert_allclose(onnx_runner(model)(windows), expected, atol=2e-3)
