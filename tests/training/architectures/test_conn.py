"""From folders to a model that searches, at a tiny size."""

import numpy as np
import pytest
import torch

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.tokenizer import ASPECTS, INPUT_WIDTH, CodeInput, pad
from findfn.training.architectures.conn.word_order import swap_sides
from findfn.training.checkpoint import load_checkpoint
from support.files import run_findfn, write
from support.training import DOCUMENTED, NOUNS, QUERY, first_hit


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    other = 'def load_usr_again(id):\n    """Fetches the person again."""\n    usrs.load(id)\n'
    write(folder, {"mine/a.py": DOCUMENTED, "other/b.py": other + DOCUMENTED})
    options = "--vocabulary 200 --dimension 32 --batch-size 80 --table-epochs 150 --lstm-epochs 5"
    for step in (
        "corpus corpus mine --held-out other",
        f"fit corpus run {options}",
        "export run model",
    ):
        result = run_findfn(folder, "train", *step.split())
        assert result.returncode == 0, result.stderr
    return folder


def test_the_trained_model_finds_code_by_words_it_does_not_hold(work, root):
    assert first_hit(root, QUERY, work / "model") == "drop_img"
    assert "| other |  |  | 1 | 1.000 |" in (work / "model/README.md").read_text()


@pytest.mark.parametrize(("rows", "longest"), [(1, 1), (3, 5), (40, 30)])
def test_torch_and_onnx_agree(work, rows, longest):
    networks = load_checkpoint(work / "run")[0].networks
    encoder = Encoder(ModelFolder(work / "model"))
    chance = np.random.default_rng(rows)

    def ids():
        return chance.integers(1, len(encoder.table), chance.integers(longest + 1)).tolist()

    methods = [CodeInput(ids()[:12], [5], ids(), ids(), ids()) for _ in range(rows)]
    aspects = (torch.from_numpy(pad(column)) for column in zip(*methods, strict=True))
    text = " ".join(chance.choice(list(NOUNS.values()), longest))
    with torch.no_grad():
        table = networks.table
        code = networks.code(table, *aspects)
        query = networks.query(table, torch.tensor([encoder.tokenizer.query(text)]))
    # The only difference is the table's rounding to int8.
    matrix = np.zeros((rows, INPUT_WIDTH), np.uint16)
    for row, method in zip(matrix, methods, strict=True):
        for columns, own in zip(ASPECTS.values(), method, strict=True):
            row[columns][: len(own)] = own
    np.testing.assert_allclose(
        encoder.embed_code(encoder.read_batch([], lambda: matrix)), code, atol=0.01
    )
    np.testing.assert_allclose(encoder.embed_query(text), query[0], atol=0.01)


def test_swapping_the_sides_of_a_name():
    assert swap_sides("convertStringToDate") == "convert date to string"
    assert swap_sides("user_from_json") == "json from user"
    assert swap_sides("toString") is None
    assert swap_sides("writeToFile") is None
