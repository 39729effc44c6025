"""Rescue the good methods of a file with a syntax error.

One unclosed bracket can make tree-sitter misread the rest of a file. Indentation still shows the
structure, so each indented block is parsed alone, and the smallest broken ones are blanked.
"""

import re
from collections.abc import Set
from itertools import pairwise

from tree_sitter import Node

from findfn.parsing import grammar
from findfn.parsing.languages import Language

_MAX_DEPTH = 5
_MAX_HEADER_LINES = 30
# Lines whose indentation says nothing: blanks, comments, directives, labels.
_FREE = re.compile(rb"\s*(?:$|//|/\*|\*(?:[\s/]|$)|#(?!\[)|(?!try)\w+:$)")
_CONTINUES = re.compile(
    rb"\s*(?:[{})\]]|(?:end|else|elif|elsif|except|rescue|ensure|when|where)\b)"
)
# Whether a block parses, by its hash. From one keystroke to the next, most blocks stay the same.
_verdicts: dict[int, bool] = {}
_MAX_VERDICTS = 20_000


def misread_bytes(root: Node) -> int:
    """The size of a tree's errors."""
    size, pending = 0, [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            size += 1 + node.end_byte - node.start_byte
        else:
            pending.extend(child for child in node.children if child.has_error)
    return size


def blank_broken_blocks(source: bytes, language: Language, comment_rows: Set[int]) -> bytes:
    """`source` with spaces in place of the blocks that do not parse. Offsets are unchanged."""
    lines = source.split(b"\n")
    opening = b"<?php\n" if source.startswith(b"<?") else b""
    _Repair(lines, language, comment_rows).mend(range(bool(opening), len(lines)), opening, b"", 0)
    return b"\n".join(lines)


class _Repair:
    def __init__(self, lines: list[bytes], language: Language, comment_rows: Set[int]) -> None:
        self._lines = lines
        self._language = language
        self._comment_rows = comment_rows

    def mend(self, rows: range, before: bytes, after: bytes, depth: int) -> None:
        """Blank what is broken in `rows`, which `before` and `after` enclose."""
        # Single lines that may only parse with the block below, such as annotations.
        held: list[range] = []
        for block in self._blocks(rows):
            with_held = range(held[0].start if held else block.start, block.stop)
            if held and self._parses(before + self._text(with_held) + after):
                held.clear()
            elif self._parses(before + self._text(block) + after):
                self._blank(held)
            elif sum(not self._is_free(row) for row in block) > 1:
                self._blank(held)
                self._mend_block(block, before, after, depth)
            else:
                if len(held) == _MAX_HEADER_LINES:
                    self._blank(held)
                held.append(block)
        self._blank(held)

    def _mend_block(self, block: range, before: bytes, after: bytes, depth: int) -> None:
        body = self._body(block)
        if body and depth < _MAX_DEPTH and body.start - block.start <= _MAX_HEADER_LINES:
            head = before + self._text(range(block.start, body.start))
            tail = self._text(range(body.stop, block.stop)) + after
            if self._parses(head + tail):
                self.mend(body, head, tail, depth + 1)
                if self._parses(before + self._text(block) + after):
                    return
        self._blank([block])

    def _blank(self, blocks: list[range]) -> None:
        while blocks:
            for row in blocks.pop():
                if not self._is_free(row):
                    self._lines[row] = b" " * len(self._lines[row])

    def _blocks(self, rows: range) -> list[range]:
        starts, indent = [], None
        for row in rows:
            line = self._lines[row]
            if self._is_free(row) or _CONTINUES.match(line):
                continue
            if indent is None or _indent(line) <= indent:
                starts.append(row)
                indent = _indent(line)
        return [range(*bounds) for bounds in pairwise([*starts, rows.stop])]

    def _body(self, block: range) -> range:
        """The last run of lines indented under the block's first line."""
        indent = _indent(self._lines[block.start])
        rows = [row for row in block if not self._is_free(row)]
        deeper = [row for row in rows if _indent(self._lines[row]) > indent]
        if not deeper:
            return range(0)
        start = max(row for row in rows if row < deeper[-1] and _indent(self._lines[row]) <= indent)
        return range(start + 1, min((row for row in rows if row > deeper[-1]), default=block.stop))

    def _is_free(self, row: int) -> bool:
        return row in self._comment_rows or bool(_FREE.match(self._lines[row]))

    def _text(self, rows: range) -> bytes:
        return b"\n".join(self._lines[rows.start : rows.stop]) + b"\n"

    def _parses(self, source: bytes) -> bool:
        key = hash((self._language.grammar, source))
        if key not in _verdicts:
            if len(_verdicts) == _MAX_VERDICTS:
                _verdicts.clear()
            _verdicts[key] = not grammar.parse(source, self._language).has_error
        return _verdicts[key]


def _indent(line: bytes) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
