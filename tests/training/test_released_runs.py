"""Corpus and run folders of findfn 0.2.1. Each expected figure is what that release gave."""

import tarfile
from pathlib import Path

import pytest
import torch

from findfn.base.errors import FindfnError
from findfn.encoder.folder import ModelFolder
from findfn.encoder.loading import load_embedder
from findfn.training.architectures import recipe_for
from findfn.training.checkpoint import CHECKPOINT, load_checkpoint
from findfn.training.data.pairs import pair_of_source
from findfn.training.export import export
from findfn.training.reranker.fitting import train_reranker
from findfn.training.trainer import Trainer
from support.training import QUERY, first_hit, write_bert

RELEASED = Path(__file__).parents[1] / "data/training-0.2.1"
CORPUS = RELEASED / "corpus"
CONN = {"vocabulary": 120, "dimension": 16, "batch_size": 24}
RECIPES = {
    "conn-unfinished": recipe_for(
        "conn", **CONN | {"batch_size": 12}, table_epochs=80, lstm_epochs=2
    ),
    "conn-finished": recipe_for("conn", **CONN, table_epochs=150, lstm_epochs=0),
    "nbow-finished": recipe_for("nbow", **CONN | {"vocabulary": 100}, epochs=90),
}


@pytest.fixture
def runs(tmp_path):
    with tarfile.open(RELEASED / "runs.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    return tmp_path


def scores_of(model):
    embedder = load_embedder(ModelFolder(model))
    unit = pair_of_source("def drop_img(key):\n    imgs.drop(key)\n", "python").unit
    (code,) = embedder.embed_code([embedder.read(unit)])
    queries = ("It erases one picture", "It fetches one letter")
    return [code @ embedder.embed_query(query) for query in queries]


@pytest.mark.parametrize(
    ("name", "epochs", "pairs_seen", "scores"),
    [
        ("conn-unfinished", 82, 1886, [0.6612, 0.1054]),
        ("conn-finished", 150, 3450, [0.6761, 0.1218]),
        ("nbow-finished", 90, 2070, [6.4112, -0.9941]),
    ],
)
def test_a_run_resumes_exports_and_searches(runs, root, name, epochs, pairs_seen, scores):
    Trainer(CORPUS, runs / name, RECIPES[name]).fit()
    _, state = load_checkpoint(runs / name)
    assert (state["epoch"], state["pairs_seen"]) == (epochs, pairs_seen)
    export(runs / name, runs / "model")
    assert scores_of(runs / "model") == pytest.approx(scores, abs=0.003)
    assert first_hit(root, QUERY, runs / "model") == "drop_img"


def test_an_unfinished_run_exports_as_it_stands(runs):
    export(runs / "conn-unfinished", runs / "model")
    assert scores_of(runs / "model") == pytest.approx([0.6503, 0.1341], abs=0.001)
    assert "read 1,622 pairs" in (runs / "model/README.md").read_text()


def test_a_new_run_trains_on_the_corpus(tmp_path):
    trainer = Trainer(CORPUS, tmp_path / "run", RECIPES["conn-finished"])
    trainer.fit()
    export(tmp_path / "run", tmp_path / "model")
    right, wrong = scores_of(tmp_path / "model")
    assert right > wrong + 0.3 and list(trainer.score()) == ["annex"]


@pytest.mark.parametrize("name", ["reranker-unfinished", "reranker-finished"])
def test_a_reranker_resumes_and_exports(runs, name):
    # Only the checkpoint can give these scores, as this BERT has other weights.
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 48}
    write_bert(runs / "start", num_hidden_layers=1, num_attention_heads=2, **sizes)
    train_reranker(CORPUS, runs / name, runs / "model", str(runs / "start"))
    assert scores_of(runs / "model") == pytest.approx([0.8849, 0.9429], abs=0.01)


def test_a_reranker_does_not_resume_from_a_model_of_another_shape(runs):
    write_bert(runs / "start", hidden_size=8, num_hidden_layers=1, num_attention_heads=2)
    with pytest.raises(FindfnError, match="started from another model"):
        train_reranker(CORPUS, runs / "reranker-finished", runs / "model", str(runs / "start"))


def test_a_run_of_the_first_release_is_refused_with_what_to_do(tmp_path):
    torch.save({"recipe": {}, "data": [], "vocabulary": [], "weights": {}}, tmp_path / CHECKPOINT)
    message = r"is a run of findfn 0\.1.* Export it with findfn 0\.2\.1"
    with pytest.raises(FindfnError, match=message):
        export(tmp_path, tmp_path / "model")
    with pytest.raises(FindfnError, match=message):
        Trainer(CORPUS, tmp_path, RECIPES["conn-finished"])
