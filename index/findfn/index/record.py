"""Everything that the index keeps of one file, packed to be stored and loaded in bulk."""

import marshal
import zlib
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.terms import call_term, file_terms
from findfn.parsing.method import Method, Position, Span
from findfn.parsing.origin import Origin

ROW = np.dtype(
    [
        # A hash of the encoder's input. It names the vector, and is its label in the graph.
        ("key", "<i8"),
        ("origin", "u1"),
        ("has_body", "?"),
        ("term_count", "<u4"),
        ("length", "<f4"),
        # The term of its callers, and a hash that its copies share.
        ("call_term", "<u4"),
        ("copy_key", "<u4"),
        ("details_start", "<u4"),
        ("text_start", "<u4"),
        ("text_size", "<u4"),
    ]
)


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
    details: bytes = b""
    text: bytes = b""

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


def pack_methods(
    path: str,
    methods: Sequence[Method],
    keys: Sequence[int],
    texts: Sequence[bytes],
    origin: Origin,
) -> dict[str, bytes]:
    """The fields of a record that describe its methods, but for the vectors."""
    details = [
        marshal.dumps(
            (m.name, m.container, m.signature, m.summary, *chain(*m.range, *m.name_range)), 4
        )
        for m in methods
    ]
    terms = file_terms(path, methods)
    rows = np.zeros(len(methods), ROW)
    rows["key"] = keys
    rows["origin"] = [origin | Origin.TEST if m.is_test else origin for m in methods]
    rows["has_body"] = [m.has_body for m in methods]
    rows["term_count"], rows["length"] = terms.sizes, terms.lengths
    rows["call_term"] = [call_term(m.name) for m in methods]
    rows["copy_key"] = [zlib.crc32(b"".join([m.name.encode(), *m.code.split()])) for m in methods]
    rows["details_start"] = _starts(details)
    rows["text_start"], rows["text_size"] = _starts(texts), list(map(len, texts))
    return {
        "rows": rows.tobytes(),
        "terms": terms.terms.tobytes(),
        "counts": terms.counts.tobytes(),
        "details": b"".join(details),
        "text": b"".join(texts),
    }


def _starts(pieces: Sequence[bytes]) -> list[int]:
    return list(accumulate(map(len, pieces), initial=0))[:-1]


def unpack_details(details: bytes, start: int) -> Details:
    name, container, signature, summary, *numbers = marshal.loads(memoryview(details)[start:])
    points = [Position(*numbers[at : at + 4]) for at in range(0, 16, 4)]
    return Details(name, container, signature, summary, Span(*points[:2]), Span(*points[2:]))


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Only the direction is kept, so no scale is stored."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    quantised: NDArray[np.int8] = np.nan_to_num(vectors * (127 / peaks)).round().astype(np.int8)
    return quantised
