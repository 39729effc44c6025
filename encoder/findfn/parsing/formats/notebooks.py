"""Jupyter notebooks: their code and text cells, and never their outputs."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from findfn.base.errors import SkippedFileError
from findfn.parsing.extract import extract_units
from findfn.parsing.formats.embedded import Host
from findfn.parsing.formats.file_types import file_name_for, type_named
from findfn.parsing.formats.headings import markdown_blocks
from findfn.parsing.formats.paragraphs import code_blocks
from findfn.parsing.formats.sections import Text
from findfn.parsing.languages import detect
from findfn.parsing.unit import Kind, Unit

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_LINE_END = re.compile(r"\r\n?")
# `%time f()`, `!ls`, `files = !ls` and `len?`, with the lines that continue them.
_MAGIC = re.compile(
    r"^[ \t]*+((?:\w+ *= *)?(?:%%?[a-z]|![^=\n])(?:.*\\\n)*+.*|\?*[\w.]+\?+$)", re.MULTILINE
)
_CELL_MAGIC = re.compile(r"\s*%%(?:script +)?(\w+)")
_INLINE_IMAGE = re.compile(r"(?<=;base64,)[\w+/=]+")


def notebook_units(text: str) -> tuple[str, list[Unit]]:
    """The language of its kernel, and its units. Raises SkippedFileError."""
    if not text.strip():
        return "text", []
    try:
        notebook = _DECODER.decode(text)
        language = _language(notebook.get("metadata") or {})
        cells = list(_cells(text, _skip(text, 0)))
    except (ValueError, LookupError, AttributeError, RecursionError):
        raise SkippedFileError("invalid notebook") from None
    host = Host(text)
    for number, (kind, source) in enumerate(cells):
        code = _LINE_END.sub("\n", source.text)
        if kind == "code":
            units = _code_units(code, language)
        else:
            prose = _INLINE_IMAGE.sub(lambda image: "*" * len(image[0]), code)
            units = markdown_blocks(Text(prose, language))
        for unit in units:
            unit.cell, unit.language = (number, unit.name_range.start.line), language
        host.add(units, source.text, source.offset_of)
    return language, host.units()


class _Source:
    """The text of a cell, which the file has as one JSON string or a list of them."""

    def __init__(self, text: str, start: int, end: int) -> None:
        pieces = []
        # From each of these indexes into the cell, it runs in step with the file from that offset.
        self._indexes, self._offsets = [0], [start]
        length = 0
        for string in _STRING.finditer(text, start, end):
            if not string[1]:
                continue
            pieces.append(_DECODER.decode(string[0]))
            index, offset = length, string.start(1)
            self._mark(index, offset)
            for escape in _ESCAPE.finditer(text, *string.span(1)):
                index, offset = index + escape.start() - offset + 1, escape.end()
                self._mark(index, offset)
            length += len(pieces[-1])
        self.text = "".join(pieces)

    def _mark(self, index: int, offset: int) -> None:
        self._indexes.append(index)
        self._offsets.append(offset)

    def offset_of(self, index: int) -> int:
        mark = bisect_right(self._indexes, index) - 1
        return self._offsets[mark] + index - self._indexes[mark]


def _language(metadata: dict[str, Any]) -> str:
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    name = kernel.get("language") or info.get("name") or "python"
    return type_named(name) or type_named(name.rstrip("0123456789")) or "text"


def _cells(text: str, at: int) -> Iterator[tuple[str, _Source]]:
    """Of the notebook, or the worksheet of an old one, that starts here."""
    for key, start, _ in _members(text, at):
        for _, item, _ in _members(text, start) if key in ("cells", "worksheets") else ():
            if key == "worksheets":
                yield from _cells(text, item)
                continue
            fields = {name: (first, last) for name, first, last in _members(text, item)}
            source = fields.get("source") or fields.get("input") or (item, item)
            yield text[slice(*fields["cell_type"])].strip('"'), _Source(text, *source)


def _members(text: str, at: int) -> Iterator[tuple[str, int, int]]:
    """The key, start and end of each value in a valid JSON object or array."""
    if text[at] not in "{[":
        return
    has_keys, key = text[at] == "{", ""
    at = _skip(text, at + 1)
    while text[at] not in "}]":
        if has_keys:
            key, at = _DECODER.raw_decode(text, at)
            at = _skip(text, at)
        end = _DECODER.raw_decode(text, at)[1]
        yield key, at, end
        at = _skip(text, end)


def _skip(text: str, at: int) -> int:
    found = _BETWEEN.match(text, at)
    return found.end() if found else at


def _code_units(code: str, language: str) -> list[Unit]:
    magic = _CELL_MAGIC.match(code)
    dialect = (magic and type_named(magic[1])) or language
    grammar = detect(PurePosixPath(file_name_for("cell", dialect)))
    if not grammar:
        return code_blocks(Text(code, language))
    readable = _MAGIC.sub(_as_name, code) if language == "python" else code
    units = extract_units(readable, grammar)
    lines, read = code.split("\n"), readable.split("\n")
    for unit in units:
        row = unit.name_range.start.line
        if unit.kind is not Kind.METHOD and lines[row] != read[row]:
            unit.name = unit.signature = lines[row].strip()[:80]
    return units or code_blocks(Text(code, language))


def _as_name(magic: re.Match[str]) -> str:
    """One identifier a line, which any grammar reads, and which keeps the words."""
    return magic[0][: magic.start(1) - magic.start()] + re.sub(r"[^\w\n]", "_", magic[1])
