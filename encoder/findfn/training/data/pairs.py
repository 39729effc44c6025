"""Training pairs: a unit, and a description that should find it."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from findfn.base.errors import SkippedFileError
from findfn.base.worker import time_limit
from findfn.encoder.embedder import UnitText
from findfn.parsing import docs
from findfn.parsing.files import parse_file
from findfn.parsing.snippets.snippet import Snippet, first_method, sources_of
from findfn.parsing.source import decode
from findfn.parsing.unit import Kind, Unit
from findfn.parsing.words import code_words, distinct_words

# Written queries, by file and by the line of a unit's name.
Questions = Mapping[str, Mapping[int, str]]

_MAX_WORDS = 800
_COMMENTS_PER_METHOD = 2
# A path with no word in it.
_NO_PATH = "_"
_COMMENT = re.compile(rb"(?:^[ \t]*(?://|# ).*\n)+|^[ \t]*/\*(?s:.){0,1500}?\*/", re.MULTILINE)
_NOT_A_DESCRIPTION = re.compile(
    r"^\W*(?:todo|fixme|xxx|hack|note|see|deprecated|copyright|licen[sc]ed?|overrid\w+)\b"
    r"|https?:|[;{}=]|\binherit|translators:",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Pair:
    # Where the description is from: a method's "doc", the doc of a type's or a value's "definition",
    # a "comment" or a "question". The rest never holds it.
    kind: str
    description: str
    language: str
    path: str
    container: str
    name: str
    summary: str
    api: list[str]
    # The body's words, with a space between each two.
    words: str
    # The unit as written. Whatever reads it leaves out its comments and doc string.
    source: str = ""

    @property
    def tokens(self) -> list[str]:
        return distinct_words(self.words.split())

    @property
    def unit(self) -> UnitText:
        place = (self.language, self.path, self.container, self.name)
        return UnitText(*place, self.summary, self.api, self.tokens, self.source)


def pair_of(unit: Unit, path: str, source: str) -> Pair:
    """The unit's half of a pair."""
    words = " ".join(unit.words[:_MAX_WORDS])
    place = (unit.language, path, unit.container, unit.name)
    return Pair("", "", *place, unit.summary, unit.api[:48], words, source)


def pair_of_source(source: str, language: str, keep_comments: bool = False) -> Pair:
    """As `pair_of`, for code that comes without its file."""
    snippet = Snippet(source, language)
    text = snippet.file(keep_comments)
    if method := first_method(text, language):
        return pair_of(method, _NO_PATH, source)
    return Pair(
        "", "", language, _NO_PATH, "", "", "", [], " ".join(code_words(text.encode())), source
    )


def doc_description(unit: Unit) -> str:
    """The first sentence of the doc, if it describes the unit."""
    # Go and C docs open with its name, which would give the answer away.
    first, _, rest = unit.summary.partition(" ")
    text = rest.lstrip("-: ") if first.rstrip(":()") == unit.name else unit.summary
    return text if _is_description(text, 3) else ""


def pairs_of_files(files: list[tuple[PurePosixPath, bytes, Mapping[int, str]]]) -> list[list[Pair]]:
    """Runs in a worker."""
    return [list(_pairs_of_file(*file)) for file in files]


def _pairs_of_file(
    path: PurePosixPath, data: bytes, questions: Mapping[int, str]
) -> Iterator[Pair]:
    try:
        with time_limit():
            parsed = parse_file(path, data)
    except SkippedFileError:
        return
    units = [] if parsed.origin else list(filter(_gives_pairs, parsed.units))
    for unit, source in zip(units, sources_of(decode(data), units), strict=True):
        pair, is_method = pair_of(unit, str(path), source), unit.kind is Kind.METHOD
        if question := questions.get(unit.name_range.start.line + 1):
            yield replace(pair, kind="question", description=question)
        if text := doc_description(unit):
            kind = "doc" if is_method else "definition"
            yield replace(pair, kind=kind, description=text, summary="")
        if is_method:
            yield from _comment_pairs(unit, pair)


def _gives_pairs(unit: Unit) -> bool:
    # The comment above a block or a run of values may be about its first line alone.
    is_one_thing = unit.kind is not Kind.BLOCK and not unit.members
    is_wanted = unit.kind is Kind.METHOD or unit.summary
    return bool(is_one_thing and is_wanted and not unit.is_test and unit.tokens)


def _comment_pairs(method: Unit, pair: Pair) -> Iterator[Pair]:
    """A comment in a body describes one thing that the method does, as many queries do."""
    if len(method.words) > _MAX_WORDS:
        return
    found = [
        (comment, text)
        for comment in _COMMENT.finditer(method.code)
        if _is_description(
            text := docs.first_sentence(docs.comment_text(comment[0].decode(errors="replace"))), 5
        )
    ]
    for comment, text in random.Random(0).sample(found, min(len(found), _COMMENTS_PER_METHOD)):
        rest = code_words(method.code[: comment.start()] + method.code[comment.end() :])
        yield replace(pair, kind="comment", description=text, words=" ".join(rest))


def _is_description(text: str, fewest_words: int) -> bool:
    is_prose = fewest_words <= len(text.split()) <= 40 and text.isascii()
    return is_prose and not _NOT_A_DESCRIPTION.search(text)
