"""Split identifiers and prose into lower-case words."""

import re
import string
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise

from findfn.base.memo import memoised

LINE_END = "\n"
STOP_WORDS = frozenset(
    """
    a an and are as at be been but by can did do does for from had has have how i if in into is it
    its me my of on or our so that the their them then there these they this those to was we were
    what when where which who will with would you your
    """.split()
)

_FILLERS = STOP_WORDS | set(string.ascii_lowercase)

# Dropped only as whole identifiers, so `importModule` keeps its first word.
KEYWORDS = frozenset(
    b"""
    False NULL None Override Self True abstract async auto await bool boolean break case catch char
    class cls const continue def default defer double elif else elseif elsif end except extends
    false final finally float fn foreach fun func function goto impl implements import inline
    instanceof int internal lambda let long mut new nil not null nullptr override pass private
    protected pub public raise rescue return self short sizeof static struct super switch throw
    throws true try typeof undefined unless unsigned val var virtual void while yield
    """.split()
)

MAX_WORD_LENGTH = 40
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_LOWER = rf"[^\W\d_A-Z{_IDEOGRAPHS}]"
# In order: plural acronyms (URLs), words, acronyms, numbers, and scripts written without spaces.
_WORD = re.compile(
    rf"[A-Z]{{2,6}}s(?![a-z])|[A-Z]?{_LOWER}+|[A-Z]+(?!{_LOWER})|\d+|[{_IDEOGRAPHS}]"
)
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_LIGATURES = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}
)
_PUNCTUATION_TO_SPACE = re.sub(rb"[^\w\n\x80-\xff]", b" ", bytes(range(256)))


def split_words(text: str) -> list[str]:
    """`parseHTTPHeader_v2` gives `parse http header v 2`."""
    if not text.isascii():
        text = _fold_accented_case(text)
    return [word.lower() for word in _WORD.findall(text) if len(word) <= MAX_WORD_LENGTH]


def content_words(text: str) -> list[str]:
    """The words of `text`, less stop words and single letters."""
    return list(filter(is_content, split_words(text)))


def code_words(code: bytes) -> list[str]:
    """The content words of UTF-8 source, less keywords, with `LINE_END` after each line."""
    return list(chain.from_iterable(map(_identifier_words, _identifiers(code))))


def without_keywords(code: bytes, keywords: str) -> bytes:
    """Drop a language's own keywords where they open a line. Elsewhere they may be prose."""
    return _opening(keywords).sub(b" ", code) if keywords else code


@cache
def _opening(words: str) -> re.Pattern[bytes]:
    return re.compile(rb"(?im)^(?:[ \t]*+(?:%b)\b)+" % "|".join(words.split()).encode())


def _identifiers(code: bytes) -> list[bytes]:
    """The runs of letters, digits and underscores, with a semicolon for each line end."""
    return code.translate(_PUNCTUATION_TO_SPACE).replace(b"\n", b" ; ").split()


def distinct_words(words: Iterable[str]) -> list[str]:
    distinct = dict.fromkeys(words)
    distinct.pop(LINE_END, None)
    return list(distinct)


@memoised
def _identifier_words(identifier: bytes) -> tuple[str, ...]:
    if identifier == b";":
        return (LINE_END,)
    if identifier in KEYWORDS:
        return ()
    return tuple(content_words(identifier.decode(errors="replace")))


def without_accents(word: str) -> str:
    """`créer` gives `creer`, as people often type it."""
    if word.isascii():
        return word
    letters = _ACCENT.sub("", unicodedata.normalize("NFD", word)).translate(_LIGATURES)
    return unicodedata.normalize("NFC", letters)


def is_content(word: str) -> bool:
    return word not in _FILLERS


def _fold_accented_case(text: str) -> str:
    """Put spaces at the case changes, which the word pattern only sees in ASCII."""
    text = " " + unicodedata.normalize("NFC", text)
    pairs = zip(pairwise(text), text[2:] + " ", strict=True)
    return "".join(
        f" {letter}" if letter.isupper() and (before.islower() or after.islower()) else letter
        for (before, letter), after in pairs
    ).lower()
