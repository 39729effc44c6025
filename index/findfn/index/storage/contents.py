"""What a search reads of only a few units: their details and their words, compressed."""

import marshal
import struct
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import zstandard

from findfn.parsing.unit import Position, Span

# Units are compressed together, since one is too short to gain.
UNITS_IN_A_CHUNK = 8
MEMBER = struct.Struct("<II")

_new = tuple.__new__


class Details(NamedTuple):
    """What a hit shows."""

    name: str
    container: str
    signature: str
    summary: str
    kind: str
    cell: tuple[int, int] | None
    # For a run of values: pairs of a name's term and its line, counted from the unit's first.
    members: bytes
    range: Span
    name_range: Span

    def member_line(self, term: int) -> int | None:
        return next((line for name, line in MEMBER.iter_unpack(self.members) if name == term), None)


def pack_chunks(units: Sequence[tuple[Details, bytes]]) -> Iterator[bytes]:
    """Each unit of one file comes with its text, as `findfn.index.storage.text` lays it out."""
    compress = _compressor().compress
    rows = [
        (text, details[:-2], *map(tuple, details.range + details.name_range))
        for details, text in units
    ]
    for start in range(0, len(rows), UNITS_IN_A_CHUNK):
        yield compress(marshal.dumps(rows[start : start + UNITS_IN_A_CHUNK], 4))


def unpack_unit(chunk: bytes, index: int) -> tuple[Details, bytes]:
    text, fields, *points = _unpack(chunk)[index]
    start, end, name_start, name_end = (_new(Position, point) for point in points)
    return _new(Details, (*fields, Span(start, end), Span(name_start, name_end))), text


# A search comes back to its candidates several times.
@lru_cache(256)
def _unpack(chunk: bytes) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = marshal.loads(
        _decompressor(threading.get_ident()).decompress(chunk)
    )
    return rows


@lru_cache(8)
def _decompressor(thread: int) -> zstandard.ZstdDecompressor:
    """Making one costs as much as a chunk does, and two threads cannot share it."""
    return zstandard.ZstdDecompressor()


@lru_cache(1)
def _compressor() -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(level=1)
