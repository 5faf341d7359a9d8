import numpy as np
import pytest

torch = pytest.importorskip("torch")

from gnuradio.jamrec import views  # noqa: E402
from gnuradio.jamrec.labels import TYPES  # noqa: E402
from gnuradio.jamrec.training import loss, rows  # noqa: E402
from gnuradio.jamrec.training.augment import augmented  # noqa: E402
from gnuradio.jamrec.training.pool import Pool  # noqa: E402
from gnuradio.jamrec.training.sources import Simulated  # noqa: E402
from gnuradio.jamrec.training.stream import Order, RowStream  # noqa: E402

CPU = torch.device("cpu")
FORMAT = rows.RowFormat("cpi", TYPES)


def column(values):
    return np.array(values, np.float16)[:, None]


def test_rows_arrive_in_order_and_are_cached(tmp_path):
    orders = [Order(float, range(100), tmp_path), Order(float, range(500, 2000, 3))]
    with RowStream(orders, width=2, workers=2) as stream:
        taken = [stream.take(count)[:, 1] for count in (7, 100, 10_000)]
    assert list(map(len, taken)) == [7, 100, 493]
    assert np.concatenate(taken).tolist() == [*range(100), *range(500, 2000, 3)]
    with RowStream([Order(np.negative, range(100), tmp_path)], width=2, workers=1) as stream:
        assert stream.take(100)[:, 0].tolist() == list(range(100))


def test_a_cache_file_that_was_cut_short_is_made_again(tmp_path):
    for _ in range(2):
        with RowStream([Order(float, range(50), tmp_path)], width=2, workers=1) as stream:
            assert stream.take(50)[:, 0].tolist() == list(range(50))
        (path,) = tmp_path.iterdir()
        path.write_bytes(path.read_bytes()[:150])


def test_a_full_pool_replaces_its_oldest_rows():
    pool = Pool(5, 1, CPU)
    pool.add(column(range(3)))
    assert set(pool.sample(50).flatten().tolist()) == {0, 1, 2}
    pool.add(column(range(3, 8)))
    assert set(pool.sample(200).flatten().tolist()) == {3, 4, 5, 6, 7}


def test_hard_rows_and_new_rows_are_drawn_more_often():
    torch.manual_seed(0)
    pool = Pool(3000, 1, CPU)
    pool.add(column([0] * 1000 + [1] * 1000))
    pool.review(pool.sample(2000).flatten().float())
    pool.add(column([2] * 1000))
    easy, hard, new = pool.sample(3000).flatten().long().bincount().tolist()
    assert 2 * easy < hard < new


def test_any_acceptable_answer_is_as_good_as_another():
    logits = torch.tensor([0.1, 0.2, 0.7]).log().expand(3, 1, 3)
    acceptable = torch.tensor([[0, 1, 0], [1, 1, 0], [0, 0, 0]])
    expected = -torch.tensor([0.2, 0.3, 1.0]).log()
    torch.testing.assert_close(loss.set_loss(logits, acceptable)[:, 0], expected)
    assert loss.set_loss(1e9 * logits, acceptable)[0] > 1e9


def test_a_row_holds_its_truth_and_unknown_strength_gives_no_gradient():
    made = [rows.RowMaker(Simulated(mix, 1), FORMAT)(4) for mix in ("raj", "clean")]
    truth = FORMAT.fields(torch.tensor(np.array(made)))
    assert truth.label.tolist() == [TYPES.index("ISDR"), -1]
    assert truth.types[0].nonzero().item() == TYPES.index("ISDR")
    assert truth.jnr_db[0] == -20 and truth.presence[1, 0] == 1
    outputs = torch.ones(2, 46, requires_grad=True)
    loss.losses(outputs, truth)[0].sum().backward()
    assert outputs.grad.isfinite().all()
    assert outputs.grad[0, -1] > 0 and outputs.grad[1, -1] == 0


@pytest.mark.parametrize("name", ["cpi", "paper"])
def test_a_row_gives_back_the_views_to_within_half_a_step(name):
    format = rows.RowFormat(name, TYPES)
    for index in range(6):
        example = Simulated("hard", 1)(index)
        exact = rows.front_end(example.radar, name).process(example.iq)[:, : format.input_size]
        pool = Pool(1, format.width, CPU)
        pool.add(rows.usable(format.row(example)[None]))
        inputs = format.inputs(format.fields(pool.sample(1)).packed).numpy()
        np.testing.assert_allclose(inputs, exact, atol=0.5 / 180, rtol=1e-3)
        assert not inputs[exact == 0].any()


def test_augmenting_changes_its_share_and_keeps_a_chirps_slope_and_blank_anchors():
    torch.manual_seed(0)
    layout = views.layout()
    inputs = torch.zeros(200, layout.network_size)
    layout.field(inputs, "pc_tf")[:, 0, 0, range(4, 20), range(16, 48, 2)] = 1
    layout.field(inputs, "scene").normal_()
    changed = augmented(inputs, layout, 0.5)
    assert 80 < (changed != inputs).any(dim=1).sum() < 120
    tiles = layout.field(changed, "pc_tf")
    assert not tiles[:, 1:].any()
    assert all(torch.corrcoef(tile.nonzero().T)[0, 1] > 0.98 for tile in tiles[:, 0, 0])


def test_a_faulty_example_is_reported_and_left_out(capsys):
    def source(index):
        return Simulated("raj", 0)(1 // index)

    make = rows.RowMaker(source, FORMAT)
    assert len(rows.usable(np.array([make(0), make(1)]))) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    with pytest.raises(RuntimeError, match="no examples"):
        rows.usable(np.array([make(0)] * 9))
