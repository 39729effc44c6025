"""An inverted index: for each term, the rows that hold it and how often."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

_COUNT_BITS = 6
# Up to this many, as a query has, slices are quicker than an index for each posting.
_FEW_TERMS = 32
MAX_COUNT = (1 << _COUNT_BITS) - 1


class Found(NamedTuple):
    """One entry for each posting."""

    rows: Rows
    counts: NDArray[np.uint8]
    # The place of its term among those that were asked for.
    asked: NDArray[np.intp]


class Postings(NamedTuple):
    # Sorted. The postings of `terms[i]` lie from `starts[i]` to `starts[i + 1]`.
    terms: NDArray[np.uint32]
    starts: NDArray[np.uint32]
    rows: NDArray[np.unsignedinteger]
    counts: NDArray[np.uint8]

    @classmethod
    def build(cls, terms: NDArray[Any], rows: NDArray[Any], counts: NDArray[np.uint8]) -> Self:
        # As one integer each, they sort several times faster.
        packed = terms.astype(np.uint64)
        packed <<= 32
        packed |= rows.astype(np.uint32) << _COUNT_BITS | counts
        packed.sort()
        terms, rest = (packed >> 32).astype(np.uint32), packed.astype(np.uint32)
        is_first = np.ones(len(terms) + 1, bool)
        is_first[1:-1] = terms[1:] != terms[:-1]
        starts = np.flatnonzero(is_first).astype(np.uint32)
        rows = (rest >> _COUNT_BITS).astype(np.min_scalar_type(int(rows.max(initial=0))))
        return cls(terms[starts[:-1]], starts, rows, (rest & MAX_COUNT).astype(np.uint8))

    @classmethod
    def merge(cls, parts: Sequence[tuple[Self, NDArray[np.int32]]]) -> Self:
        """Each part comes with the new number of each of its rows. A negative one drops it."""
        kept = []
        for postings, new_rows in parts:
            rows = new_rows.take(postings.rows)
            terms = postings.terms.repeat(np.diff(postings.starts))
            places = rows >= 0 if new_rows.min(initial=0) < 0 else slice(None)
            kept.append([column[places] for column in (terms, rows, postings.counts)])
        return cls.build(*map(np.concatenate, zip(*kept, strict=True)))

    def spans(self, terms: NDArray[np.uint32]) -> tuple[Rows, Rows]:
        """Where each term's postings start, and how many it has."""
        places = self.terms.searchsorted(terms)
        is_held = self.terms.take(places, mode="clip") == terms if len(self.terms) else False
        starts = self.starts.take(places).astype(np.intp)
        return starts, self.starts.take(places + is_held) - starts

    def find(self, terms: NDArray[np.uint32]) -> Found:
        starts, sizes = self.spans(terms)
        asked = np.arange(len(terms)).repeat(sizes)
        if 0 < len(terms) <= _FEW_TERMS:
            spans = list(map(slice, starts.tolist(), (starts + sizes).tolist()))
            rows = np.concatenate([self.rows[span] for span in spans], dtype=np.intp)
            return Found(rows, np.concatenate([self.counts[span] for span in spans]), asked)
        places = (starts - (sizes.cumsum() - sizes)).repeat(sizes)
        places += np.arange(len(places))
        return Found(self.rows[places].astype(np.intp), self.counts[places], asked)
