"""The terms of the lexical index: 32-bit hashes that every process agrees on.

Most are stemmed words. A unit also has terms for its whole name, for each name it calls, and for
its file's name.
"""

import threading
import zlib

import Stemmer

from findfn.base.memo import memoised
from findfn.parsing.words import split_words, without_accents

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def stem_term(word: str) -> int:
    with _stemming:
        stem: str = _stemmer.stemWord(without_accents(word))
    # Programmers coin verbs such as `slugify` and `stringify`, which the stemmer does not undo.
    return _hash(stem.removesuffix("ifi") if len(stem) > 6 else stem)


word_term = memoised(stem_term)


def name_terms(container: str, name: str) -> tuple[int, int, int]:
    """A term for a whole name, one for it after its container, and one for its exact spelling."""
    letters = _letters(name)
    plain = zlib.crc32(b"=" + letters)
    # A CRC goes on from another, as if their letters were joined.
    joined = zlib.crc32(letters, _container_term(container)) if container else plain
    return plain, joined, spelling_term(name)


def letters_term(name: str) -> int:
    """The same however the name is cased or joined."""
    return zlib.crc32(b"=" + _letters(name))


_container_term = memoised(letters_term)


def _letters(name: str) -> bytes:
    return (letters_of(name) or name).encode(errors="replace")


def spelling_term(name: str) -> int:
    return _hash(f"'{name.replace(' ', '')}")


def file_term(name: str) -> int:
    """The term of a file's first unit. It is the same in any case, and with any extensions."""
    return _hash(f"/{name[:1]}{name[1:].partition('.')[0]}".casefold())


@memoised
def call_term(call: str) -> int:
    """The term of the units that call `name`, or `Class.name`."""
    return _hash(f"({call.rpartition('.')[2]}")


def letters_of(name: str) -> str:
    if name.isascii() and (not name or name.isidentifier()):
        return name.replace("_", "").lower()
    return without_accents("".join(split_words(name)))


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
