"""A segment: all that the index keeps of some files. It never changes."""

import marshal
import os
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from findfn.index.library import Home
from findfn.index.storage.array_file import ArrayFile, Arrays
from findfn.index.storage.contents import UNITS_IN_A_CHUNK, Details, unpack_unit
from findfn.index.storage.postings import Found, Postings
from findfn.index.storage.tables import joined, rows_of
from findfn.index.storage.vectors import Keys, Vectors


class FileVersion(NamedTuple):
    # From the segment's base, with forward slashes.
    path: str
    stamp: tuple[int, ...]
    digest: bytes
    # In nanoseconds. It orders two versions that a coarse clock gave one stamp.
    read_at: int
    skipped: str = ""
    language: str = ""
    units: int = 0
    content_bytes: int = 0


class Columns(NamedTuple):
    kind: NDArray[np.uint8]
    origin: NDArray[np.uint8]
    has_body: NDArray[np.bool_]
    # Its number of words.
    length: NDArray[np.float32]
    # The term that its callers hold, and a hash that its copies share.
    call_term: NDArray[np.uint32]
    copy_key: NDArray[np.uint32]
    # A hash of all that the rerankers read of it.
    passage_key: NDArray[np.int64]
    # Where its chunk lies in its file's contents.
    chunk_start: NDArray[np.uint32]
    chunk_end: NDArray[np.uint32]


@dataclass(eq=False)
class Segment:
    """A file's units are consecutive rows, and its contents consecutive bytes."""

    # What goes before a path to name its file: a folder with a final separator, or a scheme.
    base: str
    file_table: NDArray[np.uint8]
    columns: Columns
    vectors: Vectors
    terms: Postings
    keys: Postings
    contents: NDArray[np.uint8]
    # None until it is stored. Unsaved text never is.
    source: ArrayFile | None = None
    # For libraries' files, in place of `base`: where each is, by the last number of its stamp.
    homes: Mapping[int, Home] | None = None

    @classmethod
    def of(
        cls,
        base: str,
        versions: Sequence[FileVersion],
        columns: Columns,
        vectors: Vectors,
        terms: Postings,
        contents: NDArray[np.uint8],
    ) -> Self:
        table = np.frombuffer(marshal.dumps(list(map(tuple, versions)), 4), np.uint8)
        rows = np.arange(len(vectors.key))
        keys = Postings.build(_key_terms(vectors.key), rows, np.zeros(len(rows), np.uint8))
        return cls(base, table, columns, vectors, terms, keys, contents)

    @classmethod
    def without_units(cls, base: str, versions: Sequence[FileVersion], vectors: Vectors) -> Self:
        """For files that were skipped, or for vectors that belong to no file any more."""
        nothing = np.empty(0, np.uint8)
        terms = Postings.build(nothing, nothing, nothing)
        types = ("u1", "u1", "?", "f4", "u4", "u4", "i8", "u4", "u4")
        return cls.of(
            base, versions, Columns(*(np.empty(0, each) for each in types)), vectors, terms, nothing
        )

    @classmethod
    def load(cls, base: str, source: ArrayFile) -> Self:
        def parts(table: str) -> list[NDArray[Any]]:
            return [array for name, array in source.arrays.items() if name.startswith(f"{table}.")]

        tables = Columns(*parts("columns")), Vectors(*parts("vectors"))
        postings = Postings(*parts("terms")), Postings(*parts("keys"))
        table, contents = source.arrays["file_table"], source.arrays["contents"]
        return cls(base, table, *tables, *postings, contents, source)

    @classmethod
    def merge(cls, parts: Sequence[tuple[Self, NDArray[np.bool_]]]) -> Self:
        """Each segment comes with whether to keep each of its files."""
        versions: list[FileVersion] = []
        columns, vectors, terms, contents, size = [], [], [], [], 0
        for segment, is_kept in parts:
            rows = segment.for_each_row(is_kept)
            versions += compress(segment.versions, is_kept)
            columns.append(rows_of(segment.columns, rows))
            vectors.append(rows_of(segment.vectors, rows))
            terms.append((segment.terms, np.where(rows, rows.cumsum() + size - 1, -1).astype("i4")))
            contents.append(segment.contents[np.repeat(is_kept, np.diff(segment._content_starts))])
            size += int(rows.sum())
        merged = joined(columns), joined(vectors), Postings.merge(terms), np.concatenate(contents)
        return cls.of(parts[0][0].base, versions, *merged)

    def arrays(self) -> Arrays:
        tables = {
            name: getattr(self, name)._asdict() for name in ("columns", "vectors", "terms", "keys")
        }
        arrays = {f"{name}.{key}": array for name in tables for key, array in tables[name].items()}
        return {**arrays, "file_table": self.file_table, "contents": self.contents}

    def __len__(self) -> int:
        return len(self.vectors.key)

    @cached_property
    def versions(self) -> list[FileVersion]:
        return [tuple.__new__(FileVersion, row) for row in marshal.loads(self.file_table.data)]

    @cached_property
    def files(self) -> dict[str, int]:
        """The index of each file in `versions`, by its full name."""
        if self.homes:
            return {self.file_name(index): index for index in range(len(self.versions))}
        base = self.base
        return {base + row.path.replace("/", os.sep): at for at, row in enumerate(self.versions)}

    @cached_property
    def row_starts(self) -> list[int]:
        """Each file's first row, and the end of the last."""
        return list(accumulate((version.units for version in self.versions), initial=0))

    def file_name(self, index: int) -> str:
        base = home.base if (home := self.home_of(index)) else self.base
        return base + self.versions[index].path.replace("/", os.sep)

    def home_of(self, index: int) -> Home | None:
        return self.homes[self.versions[index].stamp[-1]] if self.homes else None

    def file_at(self, row: int) -> int:
        return bisect_right(self.row_starts, row) - 1

    def for_each_row(self, of_files: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return of_files.repeat(np.diff(self.row_starts))

    def unit(self, row: int) -> tuple[Details, bytes]:
        index, columns = self.file_at(row), self.columns
        start = self._content_starts[index]
        chunk = self.contents[
            start + columns.chunk_start.item(row) : start + columns.chunk_end.item(row)
        ]
        return unpack_unit(chunk.tobytes(), (row - self.row_starts[index]) % UNITS_IN_A_CHUNK)

    def find_keys(self, keys: Keys) -> Found:
        """The rows that have these vectors."""
        found = self.keys.find(_key_terms(keys))
        return rows_of(found, self.vectors.key[found.rows] == keys[found.asked])

    @cached_property
    def _content_starts(self) -> list[int]:
        return list(accumulate((version.content_bytes for version in self.versions), initial=0))


class Copy(NamedTuple):
    """One version of a file, where it lies."""

    segment: Segment
    place: int

    @property
    def version(self) -> FileVersion:
        return self.segment.versions[self.place]

    @property
    def rows(self) -> slice:
        return slice(*self.segment.row_starts[self.place : self.place + 2])


def _key_terms(keys: Keys) -> NDArray[np.uint32]:
    return (keys >> 31).astype(np.uint32)
