"""From a file's bytes to its units, whatever its type."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from findfn.base.errors import SkippedFileError
from findfn.parsing.extract import extract_units
from findfn.parsing.formats.components import component_units
from findfn.parsing.formats.file_types import reason_to_skip
from findfn.parsing.formats.masking import mask
from findfn.parsing.formats.notebooks import notebook_units
from findfn.parsing.formats.readers import READERS
from findfn.parsing.formats.screening import reason_to_refuse
from findfn.parsing.formats.sections import Text
from findfn.parsing.formats.table import Format, format_of
from findfn.parsing.languages import Language, detect
from findfn.parsing.origin import Origin, origin_of
from findfn.parsing.source import plain_text
from findfn.parsing.unit import Kind, Unit

# Past this length a line is data, whose words would only swell the index.
_KEPT_OF_A_LINE = 10_000
_DOCS_PATH = re.compile(r"(?i:(?:^|/)(?:docs?|documentation|man|manual)/)|(?:METADATA|PKG-INFO)$")


class ParsedFile(NamedTuple):
    language: str
    origin: Origin
    # In source order.
    units: list[Unit]

    @property
    def methods(self) -> list[Unit]:
        return [unit for unit in self.units if unit.kind is Kind.METHOD]


def readable_text(path: PurePosixPath, data: bytes) -> str:
    """What may be shown of a file: its text with LF line ends, and with its secrets masked."""
    text = plain_text(data)
    return _masked(text, detect(path, text), format_of(str(path)))


def parse_file(path: PurePosixPath, data: bytes) -> ParsedFile:
    """Raises SkippedFileError. `path` is relative to the project's root."""
    text = plain_text(data)
    language = detect(path, text)
    row = format_of(str(path))
    if reason := reason_to_skip(str(path)) or reason_to_refuse(text, None if language else row):
        raise SkippedFileError(reason)
    text = _masked(text, language, row)
    name, origin = row.name, origin_of(path, text)
    if language:
        name, units = language.name, extract_units(text, language)
    elif row.layout == "notebook":
        name, units = notebook_units(text)
    elif row.layout == "component":
        units = component_units(path, text, name)
    else:
        units = READERS[row.layout](Text(text, name))
    is_code = row.name == "make" or row.layout in ("notebook", "component")
    is_in_docs = not is_code and _DOCS_PATH.search(str(path))
    if not language and (row.is_docs or is_in_docs):
        origin |= Origin.DOCS
    for unit in units:
        if len(unit.code) > _KEPT_OF_A_LINE and not unit.cell:
            unit.code = b"\n".join([line[:_KEPT_OF_A_LINE] for line in unit.code.split(b"\n")])
    return ParsedFile(name, origin, units)


def _masked(text: str, language: Language | None, row: Format) -> str:
    """Programs are left as they are, unless their language is one for configuration."""
    is_program = (language and language.name != row.name) or row.layout in ("notebook", "component")
    return text if is_program and row.masked != "quoted" else mask(text, row)
