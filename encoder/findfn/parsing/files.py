"""From a file's bytes to its methods, refusing what is not source code."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from findfn.parsing.errors import SkippedFileError
from findfn.parsing.extract import extract_units
from findfn.parsing.languages import detect
from findfn.parsing.origin import Origin, origin_of_path, origin_of_text
from findfn.parsing.source import decode
from findfn.parsing.unit import Kind, Unit

MAX_LINE_LENGTH = 100_000
# Minified code: most of the file lies in lines longer than this, and they hold functions.
_LONG_LINE = 1000
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")


class ParsedFile(NamedTuple):
    language: str
    origin: Origin
    # In source order.
    units: list[Unit]

    @property
    def methods(self) -> list[Unit]:
        return [unit for unit in self.units if unit.kind is Kind.METHOD]


def parse_file(path: PurePosixPath, data: bytes) -> ParsedFile:
    """Raises SkippedFileError. `path` is relative to the project's root."""
    text = decode(data)
    language = detect(path, text)
    if language is None:
        raise SkippedFileError("unsupported language")
    if "\0" in text and len(_CONTROL.findall(text, 0, 8000)) > 0.04 * min(len(text), 8000):
        raise SkippedFileError("binary")
    long_lines = [line for line in text.splitlines() if len(line) > _LONG_LINE]
    if sum(len(line) for line in long_lines if line.count("{") > 10) * 2 > len(text):
        raise SkippedFileError("minified")
    if any(len(line) > MAX_LINE_LENGTH for line in long_lines):
        raise SkippedFileError("line too long")
    origin = origin_of_path(path) | origin_of_text(text)
    return ParsedFile(language.name, origin, extract_units(text, language))
