"""What is known about one searchable piece of a file."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from findfn.parsing.words import code_words, distinct_words


class Kind(IntEnum):
    METHOD = 0
    TYPE = 1
    VALUE = 2
    BLOCK = 3


KIND_NAMES = tuple(kind.name.lower() for kind in Kind)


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
class Unit:
    kind: Kind
    # Its own name, or a title made from the text at `name_range`.
    name: str
    container: str
    language: str
    range: Span
    name_range: Span
    signature: str
    doc: str
    summary: str
    api: list[str]
    # The text of its range, less its name, its doc string and what belongs to other units.
    # Every line is still there.
    code: bytes
    has_body: bool = True
    is_test: bool = False
    # The lines above its range that hold its doc comment.
    lines_above: int = 0
    # The names that it defines, if it is a run of values or of keys.
    members: Sequence[str] = ()
    # In a notebook: the zero-based cell, and the line of its name within that cell.
    cell: tuple[int, int] | None = None

    @property
    def rows(self) -> builtins.range:
        """Its lines, with its doc comment's."""
        return range(self.range.start.line - self.lines_above, self.range.end.line + 1)

    @property
    def words(self) -> list[str]:
        return code_words(self.code)

    @property
    def tokens(self) -> list[str]:
        return distinct_words(self.words)
