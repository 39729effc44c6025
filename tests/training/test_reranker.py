"""`findfn train reranker`."""

import numpy as np
import torch

from findfn.encoder.folder import ModelFolder
from findfn.encoder.reranker import Reranker
from findfn.training.data.build import build_corpus
from findfn.training.reranker import train_reranker
from support.files import write
from support.training import DOCUMENTED, write_bert


def test_the_reranker_trains_and_its_export_agrees_with_the_model_it_started_from(tmp_path):
    write(tmp_path, {"mine/a.py": DOCUMENTED})
    build_corpus(tmp_path / "corpus", None, [tmp_path / "mine"], [])
    start, sizes = tmp_path / "start", {"hidden_size": 32, "intermediate_size": 64}
    bert = write_bert(start, num_hidden_layers=2, num_attention_heads=4, **sizes)
    train_reranker(tmp_path / "corpus", tmp_path / "run", tmp_path / "model", str(start))

    reranker = Reranker(ModelFolder(tmp_path / "model"))
    passages = [
        reranker.passages.method("", name, "", ["msg"]) for name in ("load_cfg", "drop_usr_img")
    ]

    def embed(ids):
        with torch.no_grad():
            return torch.nn.functional.normalize(bert(torch.tensor([ids]))[0].sum(1))[0]

    # One small step of training and the rounding to int8 move it only a little.
    expected = [embed(ids) @ embed(reranker.passages.query("erases picture")) for ids in passages]
    cosines = reranker.cosines("erases picture", passages)
    np.testing.assert_allclose(cosines, expected, atol=0.02)
    assert (
        cosines[1]
        == Reranker(ModelFolder(tmp_path / "model")).cosines("erases picture", passages[1:])[0]
    )
