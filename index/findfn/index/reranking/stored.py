"""The vectors that were made ahead, in files beside the segments, by `Columns.passage_key`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.folder import BUNDLED_RERANKERS, ModelFolder
from findfn.index.reranking.passages import Directions
from findfn.index.storage.array_file import ArrayFile, delete, open_arrays, write_arrays
from findfn.index.storage.tables import joined, rows_of
from findfn.index.storage.vectors import Keys
from findfn.index.storage.view import Ids, Mask


class Rows(NamedTuple):
    key: Keys
    directions: Directions
    # What it cost to make.
    seconds: NDArray[np.float32]


class StoredVectors:
    """Any thread may read. One thread writes."""

    def __init__(self, folders: Sequence[Path], owner: str) -> None:
        """It reads all that the `folders` have, and writes to the first, under the name `owner`."""
        self._folders, self._owner = folders, owner
        self._files: dict[Path, ArrayFile] | None = None

    def refresh(self) -> dict[Path, ArrayFile]:
        known, paths = self._files or {}, list[Path]()
        for folder in self._folders:
            with suppress(OSError):
                names = (name for name in os.listdir(folder) if name.startswith(_prefix()))
                paths += (folder / name for name in names if name.endswith(".npy"))
        files = (known[p] if p in known and known[p].is_intact else open_arrays(p) for p in paths)
        self._files = {file.path: file for file in files if file}
        return self._files

    def find(self, keys: Keys) -> dict[int, Directions]:
        """By place in `keys`."""
        found: dict[int, Directions] = {}
        for rows in self._tables():
            places, has = _places(rows, keys)
            found |= zip(np.flatnonzero(has).tolist(), rows.directions[places[has]], strict=True)
        return found

    def costs(self, keys: Keys) -> NDArray[np.float32]:
        """In seconds, or NaN where there is no vector."""
        costs = np.full(len(keys), np.nan, np.float32)
        for rows in self._tables():
            places, has = _places(rows, keys)
            costs[has] = rows.seconds[places[has]]
        return costs

    def add(self, rows: Rows) -> None:
        distinct = rows_of(rows, np.unique(rows.key, return_index=True)[1])
        write_arrays(self._folders[0], f"{_prefix()}{self._owner}", distinct._asdict())
        self.refresh()

    def compact(self, wanted: Keys, spare: int) -> None:
        """Join this owner's files. Of the vectors that are not `wanted`, keep the `spare` newest."""
        files = sorted(self.refresh().items(), reverse=True)
        own = {path: file for path, file in files if path.name.startswith(_prefix() + self._owner)}
        if len(own) > 1:
            rows = joined([Rows(*file.arrays.values()) for file in own.values()])
            is_kept = np.isin(rows.key, wanted)
            is_kept[np.flatnonzero(~is_kept)[:spare]] = True
            if is_kept.any():
                self.add(rows_of(rows, is_kept))
            delete(own)
            self.refresh()

    def _tables(self) -> list[Rows]:
        files = self.refresh() if self._files is None else self._files
        return [Rows(*file.arrays.values()) for file in files.values() if file.is_intact]


def _places(rows: Rows, keys: Keys) -> tuple[Ids, Mask]:
    places = rows.key.searchsorted(keys).clip(max=len(rows.key) - 1)
    return places, rows.key[places] == keys


@cache
def _prefix() -> str:
    models = "".join(ModelFolder(path).fingerprint[:6] for path in BUNDLED_RERANKERS)
    return f"passages-{models}-"
