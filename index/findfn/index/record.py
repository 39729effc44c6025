"""Everything that the index keeps of one file, packed to be stored and loaded in bulk."""

import marshal
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.terms import MAX_COUNT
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
        ("details_start", "<u4"),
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
    methods: Sequence[Method], keys: Sequence[int], terms: Sequence[dict[int, int]], origin: Origin
) -> dict[str, bytes]:
    """The fields of a record that describe its methods, but for the vectors."""
    details = [
        marshal.dumps(
            (m.name, m.container, m.signature, m.summary, *chain(*m.range, *m.name_range)), 4
        )
        for m in methods
    ]
    starts = accumulate(map(len, details), initial=0)
    rows = [
        (
            key,
            origin | Origin.TEST if m.is_test else origin,
            m.has_body,
            len(t),
            sum(t.values()),
            start,
        )
        for m, key, t, start in zip(methods, keys, terms, starts, strict=False)
    ]
    counts = np.fromiter(chain.from_iterable(map(dict.values, terms)), np.int64)
    return {
        "rows": np.array(rows, ROW).tobytes(),
        "terms": np.fromiter(chain.from_iterable(terms), "<u4").tobytes(),
        "counts": counts.clip(max=MAX_COUNT).astype(np.uint8).tobytes(),
        "details": b"".join(details),
    }


def unpack_details(details: bytes, start: int) -> Details:
    name, container, signature, summary, *numbers = marshal.loads(memoryview(details)[start:])
    points = [Position(*numbers[at : at + 4]) for at in range(0, 16, 4)]
    return Details(name, container, signature, summary, Span(*points[:2]), Span(*points[2:]))


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Only the direction is kept, so no scale is stored."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    quantised: NDArray[np.int8] = np.nan_to_num(vectors * (127 / peaks)).round().astype(np.int8)
    return quantised
