"""What is known about one function or method."""

from dataclasses import dataclass
from typing import NamedTuple

from findfn.parsing.words import code_words, distinct_words


class Position(NamedTuple):
    """A zero-based line, and the column in each unit that an editor may ask for."""

    line: int
    utf8: int
    utf16: int
    utf32: int


class Span(NamedTuple):
    start: Position
    end: Position


@dataclass(slots=True)
class Method:
    name: str
    container: str
    language: str
    range: Span
    name_range: Span
    signature: str
    doc: str
    summary: str
    api: list[str]
    # The text of its range, less its name and doc string. Every line is still there.
    code: bytes
    has_body: bool
    is_test: bool

    @property
    def words(self) -> list[str]:
        return code_words(self.code)

    @property
    def tokens(self) -> list[str]:
        return distinct_words(self.words)
