"""The units that hold some words in a given order.

The index leaves out small words such as `is` and `not`, so it only says which files to read.
"""

import re
from array import array
from collections.abc import Callable
from itertools import groupby

import numpy as np

from findfn.encoder.tokenizer import Tokenizer
from findfn.index.storage.terms import word_term
from findfn.index.storage.text import LONG_BODY_WORDS
from findfn.index.storage.view import Ids, IndexedFile, Mask, View
from findfn.parsing.words import KEYWORDS, content_words, split_words

_QUOTED = re.compile(r"""(?<!\w)["“„]([^"“”\n]+)["”“](?!\w)|^['`]([^\n]+)['`]$""")
_KEYWORDS = {word.decode().lower() for word in KEYWORDS}
_MOST_CANDIDATES = 2000
_MOST_FILES_READ = 60
# What may part two words: punctuation, a line break, or a string that ends and starts again.
_GAP = r"""(?:\\[nrt]|\b[fbrul]["']|[\W_]){0,120}?"""

Source = Callable[[IndexedFile], str]


def quoted_in(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTED.findall(text)]


def indexed_words(text: str) -> list[str]:
    """The words that the index is sure to have of any unit that holds the text."""
    return [word for word in content_words(text) if word not in _KEYWORDS]


def holders_of_all(view: View, words: list[str]) -> Ids:
    terms = list(set(map(word_term, words)))
    ids, counts = np.unique(view.find(terms).rows, return_counts=True)
    holders: Ids = ids[counts == len(terms)]
    return holders


def find_phrase(
    view: View, phrase: str, allowed: Mask, tokenizer: Tokenizer, source: Source
) -> dict[int, int | None]:
    """Each unit that holds it, and the line."""
    words = indexed_words(phrase)
    ids = holders_of_all(view, words or content_words(phrase))
    if not len(ids := ids[allowed[ids]]):
        return {}
    # Product code is read first, and short units before long ones, whose words are more often apart.
    ids = ids[np.lexsort((view.length[ids], view.origin[ids] != 0))][:_MOST_CANDIDATES]
    has_them_together = _token_test(words, tokenizer)
    files: dict[IndexedFile, list[int]] = {}
    for unit in ids.tolist():
        if view.length[unit] >= LONG_BODY_WORDS / 2 or has_them_together(view.unit(unit)[1]):
            files.setdefault(view.owner(unit), []).append(unit)
            if len(files) == _MOST_FILES_READ:
                break
    pattern, found = _pattern(phrase), dict[int, int | None]()
    for file, units in files.items():
        for line in _lines(pattern, source(file)):
            if (unit := _holder(view, file, units, line)) is not None:
                found.setdefault(unit, line)
    return found


def _token_test(words: list[str], tokenizer: Tokenizer) -> Callable[[bytes], bool]:
    is_kept = np.ones(len(tokenizer.vocabulary), bool)
    is_kept[[0, *tokenizer.words(_KEYWORDS, len(is_kept))]] = False

    def kept(text: bytes) -> bytes:
        tokens = np.frombuffer(text, np.uint16)
        return tokens[is_kept[tokens]].tobytes()

    wanted = kept(array("H", tokenizer.words(words, len(is_kept))).tobytes())
    return lambda text: wanted in kept(text)


def _pattern(phrase: str) -> re.Pattern[str]:
    """In any letter case, and not as part of a longer word."""
    words = _GAP.join(map(re.escape, split_words(phrase)))
    return re.compile(rf"(?i:{words})(?![a-z])")


def _lines(pattern: re.Pattern[str], text: str) -> list[int]:
    lines, line, at = [], 0, 0
    for match in pattern.finditer(text):
        line, at = line + text.count("\n", at, match.start()), match.start()
        if not (text[at - 1 : at].isalpha() and text[at].islower()):
            lines.append(line)
    return [line for line, _ in groupby(lines)]


def _holder(view: View, file: IndexedFile, candidates: list[int], line: int) -> int | None:
    """The innermost candidate around the line, or the one whose doc comment it is in."""
    spans = {unit: view.details(unit).range for unit in candidates}
    around = [unit for unit, (start, end) in spans.items() if start.line <= line <= end.line]
    if around:
        return max(around, key=lambda unit: spans[unit].start)
    below = min((unit for unit in spans if spans[unit].start.line > line), default=None)
    is_next = (
        below is None or below == file.ids.start or view.details(below - 1).range.start.line <= line
    )
    return below if is_next else None
