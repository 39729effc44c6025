"""Source text in the one form that the parsers read: UTF-8 with LF line ends."""

from contextlib import suppress

from tree_sitter import Node

from findfn.parsing.conflicts import blank_conflicts
from findfn.parsing.unit import Position, Span

# Makes a named tuple in half the time that its constructor takes.
_new = tuple.__new__


def decode(data: bytes) -> str:
    # Nearly every file is UTF-8, and need not wait for the detector to load and run.
    if b"\0" not in data and not (b"\x1b" in data and b"\x1b$" in data):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    import chardet

    # Among the encodings of older systems, a lone `©` would pass for a DOS letter.
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    return data.decode(found["encoding"] or "utf-8", "replace").removeprefix("\ufeff")


def plain_text(data: bytes) -> str:
    return _with_line_feeds(decode(data))


def _with_line_feeds(text: str) -> str:
    # One character is found many times faster than two.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def normalise(text: str) -> bytes:
    # The final newline matters: without one, the Kotlin grammar can loop for ever.
    return blank_conflicts(_with_line_feeds(text) + "\n").encode(errors="replace")


def rows_of(node: Node) -> range:
    # Some grammars count the newline as part of a comment or a directive.
    start, (end, column) = node.start_point[0], node.end_point
    return range(start, end + (column > 0 or end == start))


def span_of(source: bytes, first: Node, last: Node) -> Span:
    offset, (line, column) = first.start_byte, first.start_point
    start = position_in(line, source[offset - column : offset])
    end, (line, column) = last.end_byte, last.end_point
    while not column and line > start.line:
        end, line = end - 1, line - 1
        column = end - source.rfind(b"\n", 0, end) - 1
    return _new(Span, (start, position_in(line, source[end - column : end])))


def position_in(line: int, before: bytes) -> Position:
    """The position that has this text before it on its line."""
    column = len(before)
    if before.isascii():
        return _new(Position, (line, column, column, column))
    text = before.decode(errors="replace")
    return Position(line, column, len(text.encode("utf-16-le")) // 2, len(text))
