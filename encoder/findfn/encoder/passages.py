"""What the reranker reads of a query and of a unit, in training and in search alike."""

from collections.abc import Iterable, Sequence
from itertools import chain

from findfn.encoder.tokenizer import Tokenizer
from findfn.parsing.words import split_words

# Each token costs time in every search.
_LENGTH = 46
_SUMMARY_WORDS = 22
_CONTAINER_WORDS = 3


class Passages:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._tokenizer = Tokenizer(vocabulary)

    def query(self, text: str) -> tuple[int, ...]:
        return self._ids(split_words(text))

    def method(
        self, container: str, name: str, summary: str, tokens: Iterable[str]
    ) -> tuple[int, ...]:
        head = [*split_words(name), ",", *split_words(container)[:_CONTAINER_WORDS], "."]
        head += [*split_words(summary)[:_SUMMARY_WORDS], "."]
        return self._ids(chain(head, (t for t in tokens if t not in head and not t.isdigit())))

    def _ids(self, words: Iterable[str]) -> tuple[int, ...]:
        word = self._tokenizer.word
        return (*word("[CLS]"), *self._tokenizer.words(words, _LENGTH), *word("[SEP]"))
