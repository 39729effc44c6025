"""`findfn train reranker`."""

import numpy as np
import torch
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

from findfn.encoder.folder import ModelFolder
from findfn.encoder.passages import Passages
from findfn.encoder.reranker import Reranker
from findfn.training.data.build import build_corpus
from findfn.training.reranker.bert import Bert
from findfn.training.reranker.fitting import train_reranker
from support.files import write
from support.training import DOCUMENTED, write_bert


def test_the_reranker_trains_and_its_export_agrees_with_the_model_it_started_from(tmp_path):
    write(tmp_path, {"mine/a.py": DOCUMENTED})
    build_corpus(tmp_path / "corpus", None, [tmp_path / "mine"], [])
    start, sizes = tmp_path / "start", {"hidden_size": 32, "intermediate_size": 64}
    bert = write_bert(start, num_hidden_layers=2, num_attention_heads=4, **sizes)
    train_reranker(tmp_path / "corpus", tmp_path / "run", tmp_path / "model", str(start))

    reranker = Reranker(ModelFolder(tmp_path / "model"))
    units = [("", "", name, "", ["msg"]) for name in ("load_cfg", "drop_usr_img")]
    passages = [reranker.passages.unit(*unit) for unit in units]

    def embed(ids):
        with torch.no_grad():
            return torch.nn.functional.normalize(bert(torch.tensor([ids]))[0].sum(1))[0]

    # One small step of training and the rounding to int8 move it only a little.
    expected = [embed(ids) @ embed(reranker.passages.query("erases picture")) for ids in passages]
    vectors = np.array(list(reranker.embed_units(units, side_by_side=True)))
    np.testing.assert_allclose(
        vectors @ reranker.embed_query("erases picture"), expected, atol=0.02
    )
    (alone,) = reranker.embed_units(units[1:], side_by_side=False)
    assert np.array_equal(vectors[1], alone)


def test_a_roberta_keeps_its_meaning_in_word_pieces(tmp_path):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", ",", ".", "Ġload", "ĠLoad", "er", "ĠXML"]
    RobertaTokenizer({token: n for n, token in enumerate(tokens)}, []).save_pretrained(tmp_path)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = RobertaConfig(vocab_size=len(tokens), num_hidden_layers=2, **sizes)
    (model := RobertaModel(config).eval()).save_pretrained(tmp_path)
    bert = Bert(str(tmp_path))
    ids = Passages(bert.vocabulary, None).query("xml Loader")
    with torch.no_grad():
        expected = torch.nn.functional.normalize(model(torch.tensor([[0, 10, 7, 9, 2]]))[0][:, 0])
        np.testing.assert_allclose(bert(torch.tensor([[*ids, 0, 0]])), expected, atol=1e-5)


def test_a_long_body_gives_its_most_telling_words_in_their_order():
    common = [f"common{letter * count}" for letter in "abcdefghij" for count in range(1, 11)]
    vocabulary = ["[PAD]", "[CLS]", "[SEP]", ",", ".", "run", "cart", "coupon", "refund", *common]
    body = ["coupon", *common, "refund"]

    def read(common_words):
        ids = Passages(vocabulary, common_words).unit("shop/cart.c", "", "run", "", body)
        return [vocabulary[number] for number in ids]

    assert read(common)[:6] == ["[CLS]", "run", ",", "cart", ".", "."]
    assert [read(common)[6], *read(common)[-2:]] == ["coupon", "refund", "[SEP]"]
    # A released model without the list reads what it was trained on.
    assert read(None) == ["[CLS]", "run", ",", ".", ".", *body[:42], "[SEP]"]
