"""A copy of a file to rewrite for its parser. Every byte keeps its offset and its line."""

import re
import sys
from functools import cached_property

from tree_sitter import Node

from findfn.parsing import grammar
from findfn.parsing.grammar import Parsed
from findfn.parsing.languages import Language

COMMENT = rb"//[^\n]*|/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"
STRING = rb""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]|\\.[0-9a-fA-F]*+){1,4}'"""

_SPACES = bytes(byte if byte == 10 else 32 for byte in range(256))
_QUOTES = _SPACES.replace(b" ", b'"')
_CODE = re.compile(rb"\S+(?: \S+)*")
_CLOSERS = dict(zip(b"{([", b"})]", strict=True))


class Draft:
    def __init__(self, source: bytes, language: Language, prose: re.Pattern[bytes]) -> None:
        """`prose` matches comments, strings, and directives with the line end before them."""
        self.source, self.language, self._prose = source, language, prose
        self.text = bytearray(source)
        # Runs of directives, each from the line end before it.
        self.directives: list[tuple[int, bytes]] = []

    @cached_property
    def code(self) -> bytes:
        """The source with spaces for its comments and directives, and quotes for its strings."""
        return self._prose.sub(self._hide, b"\n" + self.source)[1:]

    def _hide(self, found: re.Match[bytes]) -> bytes:
        text = found[0]
        if text[0] == 10:
            self.directives.append((found.start() - 1, text))
        return text.translate(_SPACES if text[0] in b"/\n" else _QUOTES)

    def put(self, start: int, text: bytes) -> None:
        """Does nothing where a line end is in the way."""
        end = start + len(text)
        if self.source.count(b"\n", start, end) == text.count(b"\n"):
            self.text[start:end] = text

    def erase(self, start: int, end: int) -> None:
        self.text[start:end] = spaces(self.source[start:end])

    def blank(self, start: int, end: int) -> None:
        """Erase the code, but keep the comments and directives."""
        # Comments and directives make long runs of spaces, over which a pattern is slow.
        start = end - len(self.code[start:end].lstrip())
        for found in _CODE.finditer(self.code, start, end):
            self.text[found.start() : found.end()] = b" " * len(found[0])

    def parse(self) -> Node:
        return grammar.parse_as(self.text, self.source, self.language)

    def reading(self) -> Parsed:
        """The tree, and the rewritten text if that is still broken."""
        root = self.parse()
        return Parsed(root, bytes(self.text) if root.has_error else None)


def spaces(text: bytes) -> bytes:
    return text.translate(_SPACES)


def closing(code: bytes, start: int, end: int = sys.maxsize) -> int:
    """The end of the bracket that closes the one at `start`, or 0 if none does."""
    opening, depth = code[start], 0
    while stop := code.find(_CLOSERS[opening], start, end) + 1:
        depth += code.count(opening, start, stop) - 1
        if not depth:
            return stop
        start = stop
    return 0
