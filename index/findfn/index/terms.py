"""The terms of the lexical index: 32-bit hashes that every process agrees on.

Most are stemmed words. A method also has terms for its whole name, and for each name it calls.
"""

import threading
import zlib

import Stemmer

from findfn.parsing.memo import memoised
from findfn.parsing.words import split_words

MAX_COUNT = 63

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def stem_term(word: str) -> int:
    with _stemming:
        stem: str = _stemmer.stemWord(word)
    # Programmers coin verbs such as `slugify` and `stringify`, which the stemmer does not undo.
    return _hash(stem.removesuffix("ifi") if len(stem) > 6 else stem)


word_term = memoised(stem_term)


def name_terms(container: str, name: str) -> tuple[int, int]:
    """One term for a whole name, however it is cased or joined, and one with its container."""
    letters = _letters(name)
    return _hash(f"={letters or name}"), _hash(f"={_letters(container)}{letters}")


@memoised
def call_term(call: str) -> int:
    """The term of the methods that call `name`, or `Class.name`."""
    return _hash(f"({call.rpartition('.')[2]}")


def _letters(name: str) -> str:
    if name.isascii() and (not name or name.isidentifier()):
        return name.replace("_", "").lower()
    return "".join(split_words(name))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
