"""Training pairs: a method, and a description that should find it."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from findfn.index.worker import time_limit
from findfn.parsing import docs
from findfn.parsing.errors import SkippedFileError
from findfn.parsing.files import parse_file
from findfn.parsing.method import Method
from findfn.parsing.words import code_words, distinct_words

# Written queries, by file and by the line of a method's name.
Questions = Mapping[str, Mapping[int, str]]

_MAX_WORDS = 800
_COMMENTS_PER_METHOD = 2
_COMMENT = re.compile(rb"(?:^[ \t]*(?://|# ).*\n)+|^[ \t]*/\*(?s:.){0,1500}?\*/", re.MULTILINE)
_NOT_A_DESCRIPTION = re.compile(
    r"^\W*(?:todo|fixme|xxx|hack|note|see|deprecated|copyright|licen[sc]ed?|overrid\w+)\b"
    r"|https?:|[;{}=]|\binherit|translators:",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Pair:
    # Where the description is from: "doc", "comment" or "question". The rest never holds it.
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

    @property
    def tokens(self) -> list[str]:
        return distinct_words(self.words.split())


def pairs_of_files(files: list[tuple[PurePosixPath, bytes, Mapping[int, str]]]) -> list[list[Pair]]:
    """Runs in a worker."""
    return [list(_pairs_of_file(*file)) for file in files]


def _pairs_of_file(
    path: PurePosixPath, data: bytes, questions: Mapping[int, str]
) -> Iterator[Pair]:
    try:
        with time_limit():
            language, origin, methods = parse_file(path, data)
    except SkippedFileError:
        return
    for method in methods:
        if origin or method.is_test or not method.tokens:
            continue
        words = " ".join(method.words[:_MAX_WORDS])
        place = (language, str(path), method.container, method.name)
        pair = Pair("", "", *place, method.summary, method.api[:48], words)
        if question := questions.get(method.name_range.start.line + 1):
            yield replace(pair, kind="question", description=question)
        # Go and C docs open with the function's name, which would give the answer away.
        first, _, rest = method.summary.partition(" ")
        text = rest.lstrip("-: ") if first.rstrip(":()") == method.name else method.summary
        if _is_description(text, 3):
            yield replace(pair, kind="doc", description=text, summary="")
        yield from _comment_pairs(method, pair)


def _comment_pairs(method: Method, pair: Pair) -> Iterator[Pair]:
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
