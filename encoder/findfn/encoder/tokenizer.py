"""What the model reads: words as WordPiece ids, grouped into aspects."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.base.memo import memoised
from findfn.encoder.embedder import UnitText
from findfn.parsing.words import content_words, split_words, without_accents

PADDING = 0
QUERY_LENGTH = 32
_PATH_PARTS = 3


class CodeInput(NamedTuple):
    """The ids of each aspect. The field names are the inputs of the code graph."""

    name: list[int]
    context: list[int]
    api: list[int]
    tokens: list[int]
    summary: list[int]


# The most ids that each aspect has, and its columns where a unit is one padded row.
LIMITS = dict(zip(CodeInput._fields, (12, 16, 48, 128, QUERY_LENGTH), strict=True))
INPUT_WIDTH = sum(LIMITS.values())
# How many of its first ids an aspect's LSTM reads. Its mean takes them all.
LSTM_STEPS = {"name": LIMITS["name"], "api": 8, "query": 16}
ASPECTS = {
    aspect: slice(end - limit, end)
    for (aspect, limit), end in zip(LIMITS.items(), accumulate(LIMITS.values()), strict=True)
}


class Tokenizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = vocabulary
        self._ids = dict(zip(vocabulary, range(len(vocabulary)), strict=True))
        self.word = memoised(self.pieces)
        self._identifier = memoised(self.query)
        self._context = lru_cache(maxsize=256)(self._place)

    def query(self, text: str) -> list[int]:
        return self.words(split_words(text), QUERY_LENGTH)

    def code(self, unit: UnitText) -> CodeInput:
        _, path, container, name, summary, api, tokens, _ = unit
        return CodeInput(
            name=self._identifier(name)[: LIMITS["name"]],
            context=self._context(path, container),
            api=list(islice(chain.from_iterable(map(self._identifier, api)), LIMITS["api"])),
            tokens=self.words(tokens, LIMITS["tokens"]),
            summary=self.query(summary),
        )

    def words(self, words: Iterable[str], limit: int) -> list[int]:
        return list(islice(chain.from_iterable(map(self.word, words)), limit))

    def _place(self, path: str, container: str) -> list[int]:
        return self.words(place_words(path, container), LIMITS["context"])

    def pieces(self, word: str) -> tuple[int, ...]:
        """Longest pieces first. A word in an unknown script has none."""
        if whole := self._ids.get(word):
            return (whole,)
        ids, start, word = [], 0, without_accents(word)
        while start < len(word):
            mark = "##" if start else ""
            for end in range(len(word), start, -1):
                if piece := self._ids.get(mark + word[start:end]):
                    ids.append(piece)
                    start = end
                    break
            else:
                return ()
        return tuple(ids)


def place_words(path: str, container: str) -> list[str]:
    """The distinct words of a unit's container, file and nearest folders."""
    return list(dict.fromkeys(chain(*map(content_words, place_texts(path, container)))))


def place_texts(path: str, container: str) -> tuple[str, str]:
    return container, _nearest_parts(path)


@lru_cache(maxsize=256)
def _nearest_parts(path: str) -> str:
    return " ".join(reversed(PurePosixPath(path).with_suffix("").parts[-_PATH_PARTS:]))


def pad(rows: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    matrix = np.full((len(rows), lengths.max(initial=1)), PADDING, np.int64)
    filled = np.arange(matrix.shape[1]) < lengths[:, None]
    matrix[filled] = np.fromiter(chain.from_iterable(rows), np.int64)
    return matrix
