"""What a network reads of a query and a unit, in training and in search alike."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from numpy.typing import NDArray

from findfn.base.errors import FindfnError
from findfn.base.memo import memoised
from findfn.encoder.embedder import UnitText
from findfn.encoder.tokenizer import pad
from findfn.parsing.languages import LANGUAGE_NAMES
from findfn.parsing.snippets.snippet import Snippet, sources_of
from findfn.parsing.unit import Unit
from findfn.parsing.words import split_words

WORDS = "words.json"
TOKENIZER = "tokenizer.json"
QUERY_TOKENIZER = "query_tokenizer.json"
UNKNOWN = 1

# The ids of one query or unit: a list for each thing that the network reads.
Ids = tuple[list[int], ...]
# Gives the text of a file of the model.
ReadFile = Callable[[str], str]


def texts_of(path: str, text: str, units: Sequence[Unit]) -> list[UnitText]:
    """For the units of one file. Where a unit stands in it makes no difference."""
    return [
        UnitText(u.language, path, u.container, u.name, u.summary, u.api, u.tokens, source)
        for u, source in zip(units, sources_of(text, units), strict=True)
    ]


def tokens_of(unit: UnitText) -> tuple[list[str], Snippet | None]:
    """Its tokens, and its syntax. Docs and configuration have no grammar, so they are only split."""
    if unit.language not in LANGUAGE_NAMES:
        return plain_tokens(unit.source), None
    snippet = Snippet(unit.source, unit.language)
    return snippet.tokens, snippet


def plain_tokens(text: str) -> list[str]:
    """Words, and single marks of punctuation."""
    return re.findall(r"\w+|[^\w\s]", text)


class Reader(ABC):
    # The names of the graphs' inputs.
    query_inputs: tuple[str, ...] = ("ids",)
    code_inputs: tuple[str, ...] = ("ids",)

    @abstractmethod
    def query(self, text: str) -> Ids: ...

    @abstractmethod
    def code(self, unit: UnitText) -> Ids: ...

    def arrays(self, batch: Sequence[Ids]) -> list[NDArray[Any]]:
        """A graph's inputs for some queries, or for some units."""
        return [pad(rows) for rows in zip(*batch, strict=True)]


def like_sized(batch: Sequence[Ids], most: int) -> list[list[int]]:
    """The row numbers in groups of similar length, which keeps padding small."""
    order = sorted(range(len(batch)), key=lambda row: sum(map(len, batch[row])))
    return [order[start : start + most] for start in range(0, len(order), most)]


class WordReader(Reader):
    """CODEnn's: whole words, with a vocabulary for each input."""

    code_inputs = ("name", "api", "tokens")
    _LENGTHS = (("query", 30), ("name", 6), ("api", 30), ("tokens", 50))

    def __init__(self, read: ReadFile) -> None:
        self.words: dict[str, list[str]] = json.loads(read(WORDS))
        self._ids = {
            aspect: {word: index for index, word in enumerate(words, UNKNOWN + 1)}
            for aspect, words in self.words.items()
        }

    @staticmethod
    def aspects(unit: UnitText) -> dict[str, Sequence[str]]:
        return {"name": split_words(unit.name), "api": unit.api, "tokens": unit.tokens}

    def query(self, text: str) -> Ids:
        return (self._look_up("query", split_words(text)),)

    def code(self, unit: UnitText) -> Ids:
        return tuple(self._look_up(*aspect) for aspect in self.aspects(unit).items())

    def _look_up(self, aspect: str, words: Sequence[str]) -> list[int]:
        ids, length = self._ids[aspect], dict(self._LENGTHS)[aspect]
        return [ids.get(word, UNKNOWN) for word in words[:length]] or [UNKNOWN]


class SubwordReader(Reader):
    """The baselines': byte-pair pieces, with one vocabulary for code and one for queries."""

    QUERY_LENGTH, CODE_LENGTH = 30, 200

    def __init__(self, read: ReadFile) -> None:
        self._query_pieces = _pieces_of(load_tokenizer(read(QUERY_TOKENIZER)))
        self._code_pieces = _pieces_of(load_tokenizer(read(TOKENIZER)))

    def query(self, text: str) -> Ids:
        return _first(map(self._query_pieces, split_words(text)), self.QUERY_LENGTH)

    def code(self, unit: UnitText) -> Ids:
        tokens, _ = tokens_of(unit)
        return _first(map(self._code_pieces, tokens), self.CODE_LENGTH)


def spell_out(token: str) -> str:
    """The words of a name or string, with spaces between them. Punctuation stays as it is."""
    return " ".join(split_words(token)) or token


def load_tokenizer(description: str) -> Any:
    try:
        import tokenizers
    except ImportError:
        raise FindfnError(
            "this model needs the tokenizers package: install findfn with its models extra"
        ) from None
    tokenizer = tokenizers.Tokenizer.from_str(description)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _pieces_of(tokenizer: Any) -> Callable[[str], list[int]]:
    return memoised(lambda token: tokenizer.encode(spell_out(token)).ids)


def _first(pieces: Iterable[list[int]], length: int) -> Ids:
    return (list(islice(chain.from_iterable(pieces), length)) or [UNKNOWN],)
