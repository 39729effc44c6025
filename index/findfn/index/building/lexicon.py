"""Numbers for the words that a worker meets. Each is stemmed and cut into pieces only once.

Lists of words are passed as bytes of packed numbers, which join quickly and which numpy reads as they are.
"""

import struct
from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from findfn.base.memo import memoised
from findfn.encoder.tokenizer import PADDING, Tokenizer, place_words
from findfn.index.building.ragged import Ragged
from findfn.index.storage.terms import stem_term
from findfn.parsing.words import (
    KEYWORDS,
    LINE_END,
    MAX_WORD_LENGTH,
    ascii_words,
    identifier_words,
    identifiers,
    is_content,
    split_words,
)

WORD_BYTES = 4
# `LINE_END` has the number 0, and is one piece: padding.
PACKED_LINE_END = bytes(WORD_BYTES)
_pack = struct.Struct("I").pack


class Lexicon:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._numbers = {LINE_END: PACKED_LINE_END}
        self._terms, self._is_content = array("I", [0]), array("B", [False])
        self._starts, self._sizes, self._pieces = array("q", [0]), array("q", [1]), array("H")
        self._pieces.append(PADDING)
        self._identifier = memoised(self._read_identifier)
        self._word = memoised(self._read_word)
        self._content = memoised(self._read_content)
        self.name = memoised(self.prose)
        self.place = memoised(self._read_place)

    def __len__(self) -> int:
        return len(self._numbers)

    def code(self, code: bytes) -> bytes:
        """The words that `code_words` gives."""
        return b"".join(map(self._identifier, identifiers(code)))

    def prose(self, text: str) -> bytes:
        """The words that `split_words` gives. `name` is the same, but remembers whole texts."""
        if text.isascii():
            return b"".join(map(self._word, ascii_words(text.encode())))
        return self._packed(split_words(text))

    def terms(self, words: Ragged) -> NDArray[np.uint32]:
        terms: NDArray[np.uint32] = np.asarray(self._terms)[words.values]
        return terms

    def content(self, words: Ragged) -> Ragged:
        return words.where(np.frombuffer(self._is_content, bool)[words.values])

    def pieces(self, words: Ragged) -> Ragged:
        return words.expanded(*map(np.asarray, (self._starts, self._sizes, self._pieces)))

    def _read_place(self, path_and_container: tuple[str, str]) -> bytes:
        return self._packed(place_words(*path_and_container))

    # Long names are rarely seen twice, but their words are.

    def _read_identifier(self, identifier: bytes) -> bytes:
        if identifier in KEYWORDS or not identifier.isascii() or identifier == b";":
            return self._packed(identifier_words(identifier))
        return b"".join(map(self._content, ascii_words(identifier)))

    def _read_word(self, word: bytes) -> bytes:
        text = word.decode().lower()
        return b"" if len(text) > MAX_WORD_LENGTH else self._numbers.get(text) or self._add(text)

    def _read_content(self, word: bytes) -> bytes:
        return self._word(word) if is_content(word.decode().lower()) else b""

    def _packed(self, words: Iterable[str]) -> bytes:
        return b"".join([self._numbers.get(word) or self._add(word) for word in words])

    def _add(self, word: str) -> bytes:
        number = self._numbers[word] = _pack(len(self._numbers))
        pieces = self._tokenizer.pieces(word)
        self._terms.append(stem_term(word))
        self._is_content.append(is_content(word))
        self._starts.append(len(self._pieces))
        self._sizes.append(len(pieces))
        self._pieces.extend(pieces)
        return number
