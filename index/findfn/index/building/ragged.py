"""A ragged array: rows of any length in one flat array, so that a step on all is one numpy call."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass
class Ragged:
    values: NDArray[Any]
    sizes: NDArray[np.intp]

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> Self:
        """From one string of 32-bit numbers for each row."""
        sizes = np.fromiter(map(len, packed), np.intp, len(packed)) // 4
        return cls(np.frombuffer(b"".join(packed), np.uint32), sizes)

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """The row that each value lies in."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Where each row starts, and where the last one ends."""
        return np.concatenate([[0], self.sizes.cumsum()])

    def where(self, kept: NDArray[np.bool_]) -> Self:
        places = np.flatnonzero(kept)
        return type(self)(self.values[places], np.diff(places.searchsorted(self.bounds)))

    def distinct(self) -> Self:
        """Each row without its repeats, in the order of first use."""
        # Sorted by value and then by place, a row's repeats follow its first use directly.
        ordered = self.values.astype(np.int64) << 32 | np.arange(len(self.values))
        ordered.sort()
        places = ordered & 0xFFFFFFFF
        pairs = ordered - places + self.owners[places]
        is_first = np.ones(len(places), bool)
        is_first[places[1:]] = pairs[1:] != pairs[:-1]
        return self.where(is_first)

    def expanded(self, starts: NDArray[Any], sizes: NDArray[Any], table: NDArray[Any]) -> Self:
        """Each value replaced by the stretch of `table` that has its start and size."""
        counts = sizes[self.values]
        before = np.concatenate([[0], counts.cumsum(dtype=np.intp)])
        places = (starts[self.values] - before[:-1]).repeat(counts) + np.arange(before[-1])
        return type(self)(table[places], np.diff(before[self.bounds]))

    def write_rows(self, matrix: NDArray[Any]) -> None:
        """Copy each row to the start of the matrix's row, cut to fit."""
        columns = np.arange(len(self.values)) - self.bounds[self.owners]
        fits = columns < matrix.shape[1]
        matrix[self.owners[fits], columns[fits]] = self.values[fits]
