"""A query's text as the rankers read it."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from findfn.index.model import Model
from findfn.index.search.lexical import MAX_WORDS, Lexical, bm25, corrections
from findfn.index.storage.terms import word_term
from findfn.index.storage.view import View
from findfn.parsing.words import content_words, split_words


@dataclass
class AnalysedQuery:
    text: str
    vector: NDArray[np.float32]
    words: list[str]
    lexical: Lexical
    # The model's token ids for `words`.
    tokens: NDArray[np.intp]
    # Two rows that each sum to 1: every token's share of the model's attention, and of the IDF.
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, text: str, model: Model, view: View) -> Self:
        tokenizer = model.words.tokenizer
        words = split_words(text)
        fixed = corrections(view, [word for word in words if len(tokenizer.word(word)) != 1])
        if fixed:
            text = " ".join(fixed.get(word, word) for word in words)
        by_stem = {word_term(word): word for word in content_words(text) or words}
        words = list(by_stem.values())[:MAX_WORDS]
        lexical = bm25(view, words)
        vector, attention = model.embed_query(text), model.words.attention(text)

        rows = [
            (token, attention.get(token, 0), idf / len(tokenizer.word(word)))
            for word, idf in zip(words, lexical.idf, strict=True)
            for token in tokenizer.word(word)
        ]
        table = np.array(rows[:MAX_WORDS] or [(1, 0, 0)], np.float32)
        weights = table[:, 1:].T / (table[:, 1:].sum(0)[:, None] + 1e-9)
        return cls(text, vector, words, lexical, table[:, 0].astype(np.intp), weights)

    @property
    def is_identifier(self) -> bool:
        return re.fullmatch(r"\S+", self.text) is not None
