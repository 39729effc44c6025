"""Numbers for the words that a worker meets. Each is stemmed and cut into pieces only once."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from findfn.base.memo import memoised
from findfn.encoder.tokenizer import PADDING, Tokenizer
from findfn.index.building.ragged import Ragged
from findfn.index.building.spellings import MARGIN, SpellingCache, find_spellings
from findfn.index.storage.terms import stem_term
from findfn.parsing.words import (
    KEYWORDS,
    LINE_END,
    MAX_WORD_LENGTH,
    code_words,
    is_content,
    split_words,
)

# The entry of a spelling is its word's number, followed by these bits.
_FLAG_BITS = 3
_IN_PROSE, _IN_CODE, _KEYWORD = 1, 2, 4


class Lexicon:
    """`LINE_END` has the number 0, and is one piece: padding."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._numbers = {LINE_END: 0}
        self._terms, self._is_content = array("I", [0]), array("B", [False])
        self._starts, self._sizes, self._pieces = array("q", [0]), array("q", [1]), array("H")
        self._pieces.append(PADDING)
        self._entries = SpellingCache(memoised(self._entry))

    def __len__(self) -> int:
        return len(self._numbers)

    def code(self, codes: Iterable[bytes]) -> Ragged:
        """The words that `code_words` gives for each."""
        texts = [code if code.isascii() else _spelled(code_words(code)) for code in codes]
        entries, is_whole = self._read(texts)
        flags = entries.values & (_IN_CODE | is_whole * np.uint8(_KEYWORD))
        return _words(entries.where(flags == _IN_CODE))

    def prose(self, texts: Iterable[str]) -> Ragged:
        """The words that `split_words` gives for each."""
        entries, _ = self._read(
            [text.encode() if text.isascii() else _spelled(split_words(text)) for text in texts]
        )
        return _words(entries.where(entries.values & _IN_PROSE != 0))

    def terms(self, words: Ragged) -> NDArray[np.uint32]:
        terms: NDArray[np.uint32] = np.asarray(self._terms).take(words.values)
        return terms

    def content(self, words: Ragged) -> Ragged:
        return words.where(np.frombuffer(self._is_content, bool).take(words.values))

    def pieces(self, words: Ragged) -> Ragged:
        return words.expanded(*map(np.asarray, (self._starts, self._sizes, self._pieces)))

    def _read(self, texts: Sequence[bytes]) -> tuple[Ragged, NDArray[np.bool_]]:
        """The entry of each word of each text, and whether it is a whole identifier."""
        text = b" ".join([MARGIN, *texts, MARGIN])
        spellings = find_spellings(text)
        ends = len(MARGIN) + (np.fromiter(map(len, texts), np.intp, len(texts)) + 1).cumsum()
        sizes = np.diff(spellings.starts.searchsorted(ends), prepend=0)
        return Ragged(self._entries.numbers(text, spellings), sizes), spellings.is_whole

    def _entry(self, spelling: bytes) -> int:
        word = spelling.lower().decode()
        if len(word) > MAX_WORD_LENGTH:
            return 0
        if word == LINE_END:
            return _IN_CODE
        number = self._numbers.get(word) or self._add(word)
        flags = _IN_PROSE | _IN_CODE * self._is_content[number] | _KEYWORD * (spelling in KEYWORDS)
        return number << _FLAG_BITS | flags

    def _add(self, word: str) -> int:
        number = self._numbers[word] = len(self._numbers)
        pieces = self._tokenizer.pieces(word)
        self._terms.append(stem_term(word))
        self._is_content.append(is_content(word))
        self._starts.append(len(self._pieces))
        self._sizes.append(len(pieces))
        self._pieces.extend(pieces)
        return number


def _spelled(words: list[str]) -> bytes:
    """A text that is cut into these very words, none of which passes for a keyword."""
    return "_".join(["", *words]).encode()


def _words(entries: Ragged) -> Ragged:
    return Ragged(entries.values >> _FLAG_BITS, entries.sizes)
