"""`findfn train matcher`."""

import numpy as np

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.matcher import FIELDS, Matcher, bundled_matcher
from findfn.encoder.tokenizer import Tokenizer
from findfn.training.data.build import build_corpus
from findfn.training.matcher.fitting import train_matcher
from support.files import write
from support.training import DOCUMENTED

NAMES = ["read configuration", "remove picture", "send mail"]


def scores(matcher, tokenizer, text):
    names = [tokenizer.query(name) for name in NAMES]
    tokens = np.unique(np.concatenate(names))
    bags = np.zeros((FIELDS * len(names), len(tokens)), np.float32)
    bags[::FIELDS] = [np.isin(tokens, name) for name in names]
    return matcher(text, tokenizer, tokens, bags).scores


def test_it_trains_resumes_and_exports_for_inputs_of_any_size(tmp_path):
    write(tmp_path, {"mine/a.py": DOCUMENTED})
    build_corpus(tmp_path / "corpus", None, [tmp_path / "mine"], [])
    for name in ("model", "resumed"):
        train_matcher(tmp_path / "corpus", tmp_path / "run", tmp_path / name)
    first, resumed = (Matcher(ModelFolder(tmp_path / name)) for name in ("model", "resumed"))
    tokenizer = Encoder(ModelFolder()).tokenizer
    for text, best in (("delete the image that a user has", 1), ("email", 2)):
        assert scores(first, tokenizer, text).argmax() == best
        assert scores(first, tokenizer, text).tolist() == scores(resumed, tokenizer, text).tolist()


def test_the_bundled_one_reads_another_models_vocabulary():
    own = Tokenizer(["[PAD]", "delete", "image", *" ".join(NAMES).split()])
    expected = scores(bundled_matcher(), Encoder(ModelFolder()).tokenizer, "delete image")
    np.testing.assert_allclose(scores(bundled_matcher(), own, "delete image"), expected, atol=1e-4)
    assert expected.argmax() == 1
