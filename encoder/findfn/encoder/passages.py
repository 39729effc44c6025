"""What the reranker reads of a query and of a unit, in training and in search alike."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from findfn.encoder.tokenizer import Tokenizer
from findfn.parsing.words import LINE_END, split_words

COMMON_WORDS = 1000
# Each token costs time in every search.
_LENGTH = 54
_LENGTH_WITHOUT_COMMON_WORDS = 46
_SUMMARY_WORDS = 22
_PLACE_WORDS = 3

# The arguments of `Passages.unit`.
UnitWords = tuple[str, str, str, str, Sequence[str]]


class Passages:
    def __init__(self, vocabulary: Sequence[str], common_words: Sequence[str] | None) -> None:
        """A model without `common_words` was trained on a body's first words, and on no file names."""
        self._tokenizer = Tokenizer(vocabulary)
        self._ranks = {word: rank for rank, word in enumerate(common_words or ())}
        self._length = _LENGTH if self._ranks else _LENGTH_WITHOUT_COMMON_WORDS

    def query(self, text: str) -> tuple[int, ...]:
        return self._ids(split_words(text))

    def unit(
        self, path: str, container: str, name: str, summary: str, words: Iterable[str]
    ) -> tuple[int, ...]:
        """`words` are those of the body, in order and with their repeats."""
        place = container or (PurePosixPath(path).stem if self._ranks else "")
        head = [*split_words(name), ",", *split_words(place)[:_PLACE_WORDS], "."]
        head += [*split_words(summary)[:_SUMMARY_WORDS], "."]
        seen = {LINE_END, *head}
        body = {w: n for w, n in Counter(words).items() if w not in seen and not w.isdigit()}
        room = self._length - len(self._tokenizer.words(head, self._length))
        return self._ids([*head, *(self._most_telling(body, room) if self._ranks else body)])

    def _most_telling(self, counts: dict[str, int], room: int) -> list[str]:
        """The words that fit in `room` tokens, by TF-IDF for each token, in their own order."""
        sizes = {word: max(1, len(self._tokenizer.word(word))) for word in counts}

        def worth(word: str) -> float:
            idf = math.log(2 + self._ranks.get(word, COMMON_WORDS) / 10)
            return (1 + math.log(counts[word]) / 2) * idf / sizes[word]

        kept = set()
        for word in sorted(counts, key=worth, reverse=True):
            if room <= 0:
                break
            kept.add(word)
            room -= sizes[word]
        return [word for word in counts if word in kept]

    def _ids(self, words: Iterable[str]) -> tuple[int, ...]:
        word = self._tokenizer.word
        return (*word("[CLS]"), *self._tokenizer.words(words, self._length), *word("[SEP]"))
