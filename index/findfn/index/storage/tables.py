"""A table is a named tuple of arrays that have a row for each unit."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Table = TypeVar("Table", bound=tuple[NDArray[Any], ...])


def rows_of(table: Table, rows: NDArray[Any] | slice) -> Table:
    return type(table)(*[column[rows] for column in table])


def joined(tables: Sequence[Table]) -> Table:
    """There must be at least one."""
    if len(tables) == 1:
        return tables[0]
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def distinct(*parts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Sorted. `np.unique` imports masked arrays, which a shell search would wait 12 ms for."""
    ids = np.sort(np.concatenate(parts))
    return np.concatenate([ids[:1], ids[1:][ids[1:] != ids[:-1]]])
