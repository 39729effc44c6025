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
    def side_by_side(cls, parts: Sequence[Self]) -> Self:
        """Each row holds that row of every part in turn."""
        whole = cls(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.sizes for part in parts]),
        )
        rows = np.arange(len(whole.sizes)).reshape(len(parts), -1).T
        return whole.take(rows.ravel()).joined(np.full(len(rows), len(parts)))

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

    def take(self, rows: NDArray[np.intp]) -> Self:
        return self._stretches(self.values, self.bounds.take(rows), self.sizes.take(rows))

    def first(self, most: int | NDArray[np.intp]) -> Self:
        """Each row cut to this size."""
        if (self.sizes <= most).all():
            return self
        return self._stretches(self.values, self.bounds[:-1], np.minimum(self.sizes, most))

    def joined(self, counts: NDArray[np.intp]) -> Self:
        """Each run of so many rows as one row."""
        return type(self)(self.values, np.diff(self.bounds.take(counts.cumsum()), prepend=0))

    def expanded(self, starts: NDArray[Any], sizes: NDArray[Any], table: NDArray[Any]) -> Self:
        """Each value replaced by the stretch of `table` that has its start and size."""
        values = self.values.astype(np.intp)
        return self._stretches(table, starts.take(values), sizes.take(values)).joined(self.sizes)

    def write_rows(self, matrix: NDArray[Any]) -> None:
        """Copy each row to the start of the matrix's row, cut to fit."""
        fitting = self.first(matrix.shape[1])
        matrix[np.arange(matrix.shape[1]) < fitting.sizes[:, None]] = fitting.values

    @classmethod
    def _stretches(cls, table: NDArray[Any], starts: NDArray[Any], sizes: NDArray[Any]) -> Self:
        rows = cls(table, sizes)
        places = (starts - rows.bounds[:-1]).repeat(sizes)
        places += np.arange(len(places))
        rows.values = table.take(places)
        return rows
