"""The terms of the lexical index: stemmed words, as 32-bit hashes that every process agrees on."""

import threading
import zlib
from functools import lru_cache
from pathlib import PurePosixPath

import Stemmer

from findfn.parsing.method import Method
from findfn.parsing.words import content_words, split_words

MAX_COUNT = 63
_NAME_WEIGHT = 4
_PLACE_WEIGHT = 2

_stemmer = Stemmer.Stemmer("english")
_stemming = threading.Lock()


@lru_cache(maxsize=1 << 17)
def word_term(word: str) -> int:
    with _stemming:
        return zlib.crc32(_stemmer.stemWord(word).encode())


def name_term(name: str) -> int:
    """One term for a whole name, however it is cased or joined."""
    return zlib.crc32(f"={''.join(split_words(name)) or name}".encode(errors="replace"))


def method_terms(path: str, method: Method) -> dict[int, int]:
    """How often each term occurs, with the name and the place counted several times."""
    counts: dict[int, int] = {}
    fields = (
        method.tokens.items(),
        [(word, _NAME_WEIGHT) for word in content_words(method.name)],
        [(word, _PLACE_WEIGHT) for word in _place_words(path, method.container)],
        [(word, 1) for word in content_words(method.doc)],
    )
    for words in fields:
        for word, count in words:
            term = word_term(word)
            counts[term] = counts.get(term, 0) + count
    counts[name_term(method.name)] = 1
    counts[name_term(f"{method.container}.{method.name}" if method.container else method.name)] = 1
    return counts


@lru_cache(maxsize=256)
def _place_words(path: str, container: str) -> frozenset[str]:
    return frozenset(
        content_words(" ".join([container, *PurePosixPath(path).with_suffix("").parts[-3:]]))
    )
