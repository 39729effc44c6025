"""Blocks for what no definition holds: a file's top-level code and its loose comments."""

import re
from collections.abc import Iterable, Set
from itertools import takewhile

from findfn.parsing import docs
from findfn.parsing.blocks import Lines
from findfn.parsing.languages import Language
from findfn.parsing.unit import Unit
from findfn.parsing.words import LINE_END, code_words

_BLOCK_LINES = 40
# Scraps such as `#endif` or `module.exports = Cart` share one block, as each says too little.
_SCRAP_LINES, _SCRAP_WORDS = 2, 6
# C has no top-level statements, only declarations and calls of macros.
_SCRAP_LINES_IN_C = 8
_LICENCE = re.compile(
    rb"copyright|\(c\)|licen[sc]e|warrant|all rights reserved|redistribut|permission (?:is|to)\b",
    re.IGNORECASE,
)
_PREAMBLE = re.compile(
    rb"""#!|<\?php\s*$|["']use strict["'];?\s*$|\W+(?:SPDX-|frozen.string.literal:|coding[:=])"""
    rb"|#(?:ifndef|define) \w+\s*$|#pragma once"
)
_DIRECTIVE = re.compile(rb"\s*#\s*(?:if|el|end|undef|pragma|region|include)")
_DOCSTRING = re.compile(rb"[rRuU]?(\"\"\"|''')")
_WORD = re.compile(rb"[a-zA-Z\x80-\xff]{2}")
_PROTOTYPE = re.compile(rb"(?!\s)(?:[\w:<>]+[\s*&]+)+\w+\(.*[,;]\s*$")
_FREE = re.compile(b"\0+")


def leftover_blocks(
    lines: Lines, used: Iterable[range], comment_rows: Set[int], language: Language
) -> list[Unit]:
    """`used` has the lines of every other unit, and of the imports."""
    is_used = bytearray(len(lines.lines))
    for rows in (*used, *header_rows(lines, comment_rows)):
        is_used[rows.start : rows.stop] = b"\1" * len(rows)
    comment_rows = set(comment_rows)
    blocks: list[Unit] = []
    scraps: list[int] = []
    for gap in _FREE.finditer(is_used):
        if gap.end() - gap.start() == 1 and not lines.lines[gap.start()]:
            continue
        rows = lines.trimmed(range(*gap.span()))
        comment_rows.update(_docstring_rows(lines, rows))
        for part in lines.parts(rows, _BLOCK_LINES):
            telling = [lines.lines[row] for row in _telling(lines.lines, part, comment_rows)]
            if _is_scrap(telling, language):
                scraps += part
            else:
                blocks.append(_block(lines, part, comment_rows, language.comment_marks))
    if any(_WORD.search(lines.lines[row]) for row in scraps):
        blocks.append(_scrap_block(lines, scraps, comment_rows))
    return blocks


def header_rows(lines: Lines, comment_rows: Set[int]) -> list[range]:
    """The lines at the top that say nothing of the code, such as a shebang or a licence."""
    text, start = lines.lines, 0
    preamble, licence = [], []
    for row, line in enumerate(text):
        is_preamble = _PREAMBLE.match(line)
        if is_preamble or row not in comment_rows or not _WORD.search(line):
            if start < row and _LICENCE.search(b" ".join(text[start:row])):
                licence += [start, row]
            start = row + 1
            if is_preamble:
                preamble.append(range(row, start))
            elif line.strip() and row not in comment_rows:
                break
    return [*preamble, range(licence[0], licence[-1])] if licence else preamble


def _docstring_rows(lines: Lines, rows: range) -> range:
    """A string that opens a piece of top-level code is a comment in all but syntax."""
    text = lines.lines
    if not (rows and (quotes := _DOCSTRING.match(text[rows.start]))):
        return range(0)
    rest = b"\n".join(text[rows.start : rows.stop])[quotes.end() :]
    return rows[: rest.partition(quotes[1])[0].count(b"\n") + 1]


def _is_scrap(telling: list[bytes], language: Language) -> bool:
    if language.has_macros:
        return len(telling) <= _SCRAP_LINES_IN_C
    if len(telling) > _SCRAP_LINES:
        return False
    return len(set(code_words(b" ".join(telling))) - {LINE_END}) < _SCRAP_WORDS


def _telling(lines: list[bytes], rows: Iterable[int], comment_rows: Set[int]) -> list[int]:
    return [
        row
        for row in rows
        if _WORD.search(lines[row]) and (row in comment_rows or not _DIRECTIVE.match(lines[row]))
    ]


def _block(lines: Lines, rows: range, comment_rows: Set[int], marks: str) -> Unit:
    """Its title is its first line of code, or of prose if it has no code."""
    text = lines.lines
    telling = _telling(text, rows, comment_rows)
    code = [row for row in telling if row not in comment_rows]
    prose = b"\n".join(text[row] for row in takewhile(comment_rows.__contains__, rows))
    row = (code or telling)[0]
    title = ("" if code else _prose(text[row], marks)) or _title(text[row])
    block = lines.block(rows, title, row, doc=_prose(prose, marks))
    block.has_body = 2 * sum(not _PROTOTYPE.match(text[row][:300]) for row in code) > len(code)
    return block


def _scrap_block(lines: Lines, rows: list[int], comment_rows: Set[int]) -> Unit:
    text, own = lines.lines, set(rows)
    telling = _telling(text, rows, comment_rows) or rows
    row = next((row for row in telling if row not in comment_rows), telling[0])
    span = range(rows[0], rows[-1] + 1)
    block = lines.block(span, _title(text[row]), row)
    block.code = b"\n".join([text[row] if row in own else b"" for row in span])
    block.has_body = False
    return block


def _title(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return text.rstrip("{([;:, ") or text


def _prose(comment: bytes, marks: str) -> str:
    return docs.docstring_text(docs.comment_text(comment.decode(errors="replace"), marks))
