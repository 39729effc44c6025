"""Everything that the index keeps of one file, packed to be stored and loaded in bulk."""

import marshal
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.parsing.unit import Position, Span

ROW = np.dtype(
    [
        # A hash of the encoder's input. It names the vector, and is its label in the graph.
        ("key", "<i8"),
        ("kind", "u1"),
        ("origin", "u1"),
        ("has_body", "?"),
        ("term_count", "<u4"),
        ("length", "<f4"),
        # The term of its callers, and a hash that its copies share.
        ("call_term", "<u4"),
        ("copy_key", "<u4"),
        # Where its details and then its text lie in the record's contents.
        ("details_start", "<u4"),
        ("text_start", "<u4"),
        ("text_end", "<u4"),
    ]
)

_new = tuple.__new__


class Record(NamedTuple):
    # Relative to the root, with forward slashes.
    path: str
    stamp: tuple[int, ...]
    digest: bytes = b""
    skipped: str = ""
    language: str = ""
    rows: bytes = b""
    vectors: bytes = b""
    terms: bytes = b""
    counts: bytes = b""
    contents: bytes = b""

    @property
    def size(self) -> int:
        """The number of units."""
        return len(self.rows) // ROW.itemsize

    def vectors_by_key(self) -> dict[int, bytes]:
        keys = np.frombuffer(self.rows, ROW)["key"].tolist()
        width = len(self.vectors) // max(1, len(keys))
        return {key: self.vectors[i * width : (i + 1) * width] for i, key in enumerate(keys)}


class Details(NamedTuple):
    """What a hit shows."""

    name: str
    container: str
    signature: str
    summary: str
    range: Span
    name_range: Span
    kind: str
    cell: tuple[int, int] | None
    # For a run of values: pairs of a name's term and its line, counted from the unit's first.
    members: bytes

    def member_line(self, term: int) -> int | None:
        lines = (line for name, line in struct.iter_unpack("<II", self.members) if name == term)
        return next(lines, None)


def unpack_details(data: bytes) -> Details:
    fields = marshal.loads(data)
    start, end, name_start, name_end = (
        _new(Position, fields[at : at + 4]) for at in (4, 8, 12, 16)
    )
    return _new(Details, (*fields[:4], Span(start, end), Span(name_start, name_end), *fields[20:]))


def vector_type(dimension: int) -> np.dtype[np.void]:
    """`vector` times `scale` is a unit vector, and that times `norm` is the model's vector."""
    return np.dtype([("vector", "i1", dimension), ("scale", "<f4"), ("norm", "<f4")])


def pack_vectors(vectors: NDArray[np.float32]) -> list[bytes]:
    vectors = np.nan_to_num(vectors)
    packed = np.empty(len(vectors), vector_type(vectors.shape[1]))
    values = quantise(vectors)
    packed["vector"] = values
    packed["scale"] = 1 / np.linalg.norm(values, axis=1).clip(min=1)
    # Rounded, so that the norm of a unit vector is exactly 1.
    packed["norm"] = np.linalg.norm(vectors, axis=1).round(4)
    each: list[bytes] = packed.view(f"V{packed.itemsize}").tolist()
    return each


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Whole numbers that fit in int8, in the direction of each vector."""
    peaks = np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-9)
    values: NDArray[np.float32] = np.rint(vectors * (127 / peaks))
    return values
