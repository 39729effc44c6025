"""Words derived in bulk equal those that training derives one method at a time."""

from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import pytest

from findfn.encoder.embedder import UnitText
from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.tokenizer import place_words
from findfn.index import building
from findfn.index.building.features import Features
from findfn.index.building.lexicon import Lexicon
from findfn.index.storage.terms import call_term, file_term, name_terms, word_term
from findfn.parsing.words import LINE_END, code_words, content_words, split_words
from support.parsing import methods_of

AWKWARD = f'''
class ÉtatCivil_HTTPServer:
    def __init__(self): pass
    def naïveURLs_for_x2(self, new_value, 名前):
        """Übersetzt die URLs, e.g. `a_b.cD`. More text."""
        return self.{"().".join(f"step_{chr(97 + n % 26)}{n}" for n in range(90))}("{"q" * 50}")
    def _(self): ...
'''


@pytest.fixture(scope="module")
def sample():
    sources = {"app/état/awkward.py": AWKWARD}
    folder = Path(building.__file__).parents[1]
    sources |= {f"index/{file.name}": file.read_text("utf-8") for file in folder.rglob("*.py")}
    pairs = [(path, m) for path, source in sources.items() for m in methods_of(path, source)]
    encoder = Encoder(ModelFolder())
    return encoder, pairs, Features(Lexicon(encoder.tokenizer), *zip(*pairs, strict=True))


def test_the_encoder_gets_the_input_that_it_was_trained_on(sample):
    encoder, pairs, features = sample
    units = [
        UnitText(m.language, path, m.container, m.name, m.summary, m.api, m.tokens, "")
        for path, m in pairs
    ]
    assert encoder.read_batch(units, features.inputs) == list(map(encoder.read, units))


def test_terms_count_the_name_four_times_and_the_place_twice(sample):
    _, pairs, features = sample
    terms, counts, lengths = features.terms()
    seen = set()
    for (path, m), bounds, length in zip(pairs, pairwise(terms.bounds), lengths, strict=True):
        words = m.words + code_words(m.doc.encode())
        words += 2 * place_words(path, m.container) + 4 * content_words(m.name)
        words = [word for word in words if word != LINE_END]
        expected = Counter(
            [*map(word_term, words), *map(call_term, m.api), *name_terms(m.container, m.name)]
        )
        if path not in seen:
            seen.add(path)
            expected[file_term(path.rpartition("/")[2])] += 1
        own = slice(*bounds)
        found = dict(zip(terms.values[own].tolist(), counts[own].tolist(), strict=True))
        assert found == {term: min(count, 63) for term, count in expected.items()}
        assert length == len(words)


def test_words_are_cut_in_bulk_as_they_are_one_by_one(sample):
    tokenizer = sample[0].tokenizer
    parts = "a s A AB ABCDE 7 _ \n None import the É abcdefgh Xabcdefghijklmnop".split(" ")
    texts = ["".join(some) for some in product([*parts, " "], repeat=4)]
    lexicon = Lexicon(tokenizer)
    # The second time, they come from the cache.
    for _ in range(2):
        for words, split in (
            (lexicon.prose(texts), split_words),
            (lexicon.code(map(str.encode, texts)), lambda text: code_words(text.encode())),
        ):
            expected = [[word_term(w) if w != LINE_END else 0 for w in split(t)] for t in texts]
            terms = lexicon.terms(words).tolist()
            assert [terms[start:end] for start, end in pairwise(words.bounds)] == expected
