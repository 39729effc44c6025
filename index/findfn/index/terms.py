"""The terms of the lexical index: 32-bit hashes that every process agrees on.

Most are stemmed words. A method also has terms for its whole name, and for each name it calls.
"""

import threading
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from findfn.encoder.tokenizer import place_words
from findfn.parsing.memo import memoised
from findfn.parsing.method import Method
from findfn.parsing.words import LINE_END, code_words, content_words, split_words

MAX_COUNT = 63
_NAME_WEIGHT = 4
_PLACE_WEIGHT = 2

_stemmer = Stemmer.Stemmer("english")
_stemming = threading.Lock()


class FileTerms(NamedTuple):
    """The distinct terms of each method in turn, with their counts."""

    terms: NDArray[np.uint32]
    counts: NDArray[np.uint8]
    # For each method: how many terms it has, and how many words.
    sizes: NDArray[np.intp]
    lengths: list[int]


@memoised
def word_term(word: str) -> int:
    with _stemming:
        stem: str = _stemmer.stemWord(word)
    # Programmers coin verbs such as `slugify` and `stringify`, which the stemmer does not undo.
    return _hash(stem.removesuffix("ifi") if len(stem) > 6 else stem)


def name_term(name: str) -> int:
    """One term for a whole name, however it is cased or joined."""
    return _hash(f"={''.join(split_words(name)) or name}")


@memoised
def call_term(call: str) -> int:
    """The term of the methods that call `name`, or `Class.name`."""
    return _hash(f"({call.rpartition('.')[2]}")


def file_terms(path: str, methods: Sequence[Method]) -> FileTerms:
    terms: list[int] = []
    ends, lengths = [], []
    for method in methods:
        name = split_words(method.name)
        words = [
            *method.words,
            *doc_words(method),
            *place_words(path, method.container) * _PLACE_WEIGHT,
        ]
        words += content_words(method.name) * _NAME_WEIGHT
        terms += map(word_term, words)
        terms += map(call_term, method.api)
        terms += (
            name_term(method.name),
            _hash(f"={''.join(split_words(method.container) + name)}"),
        )
        ends.append(len(terms))
        lengths.append(len(words) - method.code.count(b"\n"))
    owners = np.arange(len(methods), dtype=np.uint64).repeat(np.diff([0, *ends]))
    array = np.array(terms, np.uint64)
    pairs, counts = np.unique(
        (owners << 32 | array)[array != word_term(LINE_END)], return_counts=True
    )
    sizes = np.bincount((pairs >> 32).astype(np.intp), minlength=len(methods))
    return FileTerms(
        pairs.astype("<u4"), counts.clip(max=MAX_COUNT).astype(np.uint8), sizes, lengths
    )


def doc_words(method: Method) -> list[str]:
    return code_words(method.doc.replace("\n", " ").encode()) if method.doc else []


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
