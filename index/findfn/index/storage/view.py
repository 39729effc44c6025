"""The index at one moment. A search reads only this, so it needs no lock.

A unit's id is its row, counted through all of the view's segments.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.library import Library
from findfn.index.storage.contents import Details
from findfn.index.storage.postings import Found
from findfn.index.storage.segment import Columns, FileVersion, Segment
from findfn.index.storage.tables import Table, joined, rows_of
from findfn.index.storage.vectors import Keys, Vectors
from findfn.parsing.origin import Origin
from findfn.parsing.unit import Kind

Ids = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Part(NamedTuple):
    """A segment, and what of it this process uses."""

    segment: Segment
    live_files: Mask
    alive: Mask
    origin: NDArray[np.uint8]
    words: int
    methods: int

    @classmethod
    def of(cls, segment: Segment, live_files: Mask, compiled_files: Mask) -> "Part":
        alive, columns = segment.for_each_row(live_files), segment.columns
        origin = columns.origin | segment.for_each_row(compiled_files) * np.uint8(Origin.GENERATED)
        words = int(columns.length[alive].sum(dtype=np.float64))
        methods = int(np.count_nonzero(alive & (columns.kind == Kind.METHOD.value)))
        return cls(segment, live_files, alive, origin, words, methods)


class IndexedFile(NamedTuple):
    file: str
    version: FileVersion
    ids: range
    is_buffer: bool
    library: Library | None = None


class View:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.segments = [part.segment for part in parts]
        self.starts = list(accumulate(map(len, self.segments), initial=0))
        self.alive: Mask = np.concatenate([np.empty(0, bool), *(part.alive for part in parts)])
        self.units = int(np.count_nonzero(self.alive))
        self._owners: dict[tuple[int, int], IndexedFile] = {}
        self.average_length = max(1.0, sum(part.words for part in parts) / max(1, self.units))

    @property
    def is_intact(self) -> bool:
        """Whether no segment's file was damaged since it was opened."""
        return all(each.source.is_intact for each in self.segments if each.source)

    @cached_property
    def origin(self) -> NDArray[np.uint8]:
        return np.concatenate([np.empty(0, np.uint8), *(part.origin for part in self.parts)])

    @cached_property
    def kind(self) -> NDArray[np.uint8]:
        return np.concatenate([np.empty(0, np.uint8), *(s.columns.kind for s in self.segments)])

    @cached_property
    def length(self) -> NDArray[np.float32]:
        return np.concatenate([np.empty(0, np.float32), *(s.columns.length for s in self.segments)])

    @cached_property
    def file_number(self) -> Ids:
        """For each unit, a number that the units of its file share."""
        sizes = np.concatenate(
            [np.empty(0, np.intp), *(np.diff(s.row_starts) for s in self.segments)]
        )
        return np.arange(len(sizes)).repeat(sizes.astype(np.intp))

    def columns(self, ids: Ids) -> Columns:
        return self._gather(ids, lambda segment: segment.columns)

    def vectors(self, ids: Ids) -> Vectors:
        return self._gather(ids, lambda segment: segment.vectors)

    def details(self, unit: int) -> Details:
        return self.unit(unit)[0]

    def unit(self, unit: int) -> tuple[Details, bytes]:
        """Its details and its text."""
        number = bisect_right(self.starts, unit) - 1
        return self.segments[number].unit(int(unit) - self.starts[number])

    def owner(self, unit: int) -> IndexedFile:
        number = bisect_right(self.starts, unit) - 1
        place = number, self.segments[number].file_at(unit - self.starts[number])
        if (entry := self._owners.get(place)) is None:
            entry = self._owners[place] = self._file(*place)
        return entry

    def file(self, file: str) -> IndexedFile | None:
        for number, part in enumerate(self.parts):
            if (index := part.segment.files.get(file)) is not None and part.live_files[index]:
                return self._file(number, index)
        return None

    def files(self) -> Iterator[IndexedFile]:
        for number, part in enumerate(self.parts):
            for index in np.flatnonzero(part.live_files).tolist():
                yield self._file(number, index)

    def find(self, terms: Sequence[int] | NDArray[np.uint32]) -> Found:
        """The live units that hold any of these terms."""
        wanted = np.asarray(terms, np.uint32)
        return self._live(lambda segment: segment.terms.find(wanted))

    def costs(self, terms: NDArray[np.uint32]) -> Ids:
        """How many postings `find` would read for each term, those of dead units included."""
        return sum((s.terms.spans(terms)[1] for s in self.segments), np.zeros(len(terms), np.intp))

    def find_keys(self, keys: Keys) -> Found:
        """The live units that have any of these vectors."""
        return self._live(lambda segment: segment.find_keys(keys))

    def _live(self, find: Callable[[Segment], Found]) -> Found:
        parts = [Found(np.empty(0, np.intp), np.empty(0, np.uint8), np.empty(0, np.intp))]
        for segment, start in zip(self.segments, self.starts, strict=False):
            parts.append(found := find(segment))
            np.add(found.rows, start, out=found.rows)
        found = joined(parts)
        return found if self.units == len(self.alive) else rows_of(found, self.alive[found.rows])

    def _file(self, number: int, index: int) -> IndexedFile:
        segment, start = self.segments[number], self.starts[number]
        ids = range(start + segment.row_starts[index], start + segment.row_starts[index + 1])
        library = home.library if (home := segment.home_of(index)) else None
        return IndexedFile(
            segment.file_name(index), segment.versions[index], ids, not segment.source, library
        )

    def _gather(self, ids: Ids, table_of: Callable[[Segment], Table]) -> Table:
        """The view must have a segment."""
        order = ids.argsort()
        ordered = ids[order]
        bounds = pairwise(ordered.searchsorted(self.starts).tolist())
        tables = [
            rows_of(table_of(segment), ordered[first:last] - start)
            for segment, start, (first, last) in zip(
                self.segments, self.starts, bounds, strict=False
            )
            if first < last or not len(ids)
        ]
        return rows_of(joined(tables), order.argsort())
