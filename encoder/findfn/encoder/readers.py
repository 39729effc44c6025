"""What a network reads of a query and a method, in training and in search alike."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from numpy.typing import NDArray

from findfn.base.errors import FindfnError
from findfn.base.memo import memoised
from findfn.encoder.tokenizer import Tokenizer, pad
from findfn.parsing.snippets.snippet import Snippet
from findfn.parsing.words import split_words

WORDS = "words.json"
TOKENIZER = "tokenizer.json"
QUERY_TOKENIZER = "query_tokenizer.json"
UNKNOWN = 1

# The ids of one query or method: a list for each thing that the network reads.
Ids = tuple[list[int], ...]
# Gives the text of a file of the model.
ReadFile = Callable[[str], str]


class MethodText(NamedTuple):
    language: str
    path: str
    container: str
    name: str
    summary: str
    api: Sequence[str]
    tokens: Sequence[str]
    source: str


class Reader(ABC):
    # The names of the graphs' inputs.
    query_inputs: tuple[str, ...] = ("ids",)
    code_inputs: tuple[str, ...] = ("ids",)

    @abstractmethod
    def query(self, text: str) -> Ids: ...

    @abstractmethod
    def code(self, method: MethodText) -> Ids: ...

    def arrays(self, batch: Sequence[Ids]) -> list[NDArray[Any]]:
        """A graph's inputs for some queries, or for some methods."""
        return [pad(rows) for rows in zip(*batch, strict=True)]


def like_sized(batch: Sequence[Ids], most: int) -> list[list[int]]:
    """The row numbers in groups of similar length, which keeps padding small."""
    order = sorted(range(len(batch)), key=lambda row: sum(map(len, batch[row])))
    return [order[start : start + most] for start in range(0, len(order), most)]


class ConnReader(Reader):
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def query(self, text: str) -> Ids:
        return (self._tokenizer.query(text),)

    def code(self, method: MethodText) -> Ids:
        place = (method.path, method.container, method.name)
        return tuple(self._tokenizer.code(*place, method.api, method.tokens, method.summary))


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
    def aspects(method: MethodText) -> dict[str, Sequence[str]]:
        return {"name": split_words(method.name), "api": method.api, "tokens": method.tokens}

    def query(self, text: str) -> Ids:
        return (self._look_up("query", split_words(text)),)

    def code(self, method: MethodText) -> Ids:
        return tuple(self._look_up(*aspect) for aspect in self.aspects(method).items())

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

    def code(self, method: MethodText) -> Ids:
        tokens = Snippet(method.source, method.language).tokens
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
