"""Read files of one row a line, and name the file and line of a row that is wrong."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from findfn.base.errors import FindfnError

Row = Mapping[str, Any]
T = TypeVar("T")

MAX_LINE_BYTES = 16_000_000


def read_lines(path: Path, read: Callable[[str], T]) -> Iterator[tuple[int, T]]:
    """Each line's offset, and what `read` makes of it. `read` refuses one with a ValueError."""
    try:
        with path.open("rb") as file:
            offset = 0
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                try:
                    if text := _decoded(line):
                        yield offset, read(text)
                except (ValueError, RecursionError) as error:
                    raise FindfnError(f"{path}:{number}: {error}") from error
                offset += len(line)
    except OSError as error:
        raise FindfnError(f"cannot read {path}: {error.strerror}") from error


def read_rows(path: Path, read: Callable[[Row], T]) -> Iterator[tuple[int, T]]:
    return read_lines(path, lambda line: read(_row(line)))


def row_at(path: Path, offset: int) -> Row:
    with path.open("rb") as file:
        file.seek(offset)
        return _row(_decoded(file.readline()))


def text_field(row: Row, name: str, default: str | None = None) -> str:
    value = row.get(name, default)
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string" if name in row else f"{name} is missing")
    return value


def texts_field(row: Row, name: str) -> list[str]:
    value = row.get(name)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(
            f"{name} must be a list of strings" if name in row else f"{name} is missing"
        )
    return value


def _decoded(line: bytes) -> str:
    if len(line) == MAX_LINE_BYTES:
        raise ValueError(f"the line is longer than {MAX_LINE_BYTES:,} bytes")
    if line.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise ValueError("the file is in UTF-16; save it as UTF-8")
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise ValueError("the line is not UTF-8") from None


def _row(line: str) -> Row:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON: {error.msg} at column {error.colno}") from None
    if not isinstance(row, dict):
        raise ValueError("a row must be a JSON object")
    return row
