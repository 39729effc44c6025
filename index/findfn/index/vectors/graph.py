"""The HNSW graph over the product code's vectors, which is what a search wants by default.

A label is a hash of the encoder's input, so it always means the same vector and a saved graph
suits any state of the workspace. Nothing is deleted: a search passes over labels that the catalog
no longer has, and the graph is rebuilt when they become many. What a full graph has no room for is
found by its signs.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from findfn.encoder.folder import ModelFolder
from findfn.index.storage.array_file import open_arrays
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.segment import Segment
from findfn.index.storage.tables import rows_of
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, Part, View
from findfn.index.vectors import hnsw
from findfn.index.vectors.hnsw import HnswIndex
from findfn.index.vectors.signs import Signs, signs_of
from findfn.parsing.origin import Origin

_log = logging.getLogger(__name__)
# A save waits for the slice in hand.
_SLICE = 8
# A long fill is saved as it goes, so that short sessions add up.
_SAVED_EVERY = 20_000
_LOCK_SECONDS = 0.02


class Graph:
    """One thread calls `work`. Any thread may call the rest."""

    def __init__(
        self, catalog: Catalog, model: ModelFolder, file: Path | None, usual: Origin, threads: int
    ) -> None:
        """Its files' names start with `file`. The `usual` origins count as product code."""
        self._catalog, self._model, self._file, self._threads = catalog, model, file, threads
        self._unusual = np.uint8(0xFF ^ usual)
        self._index: HnswIndex | None = None
        # The rows of each segment that are known to be in the index.
        self._covered = WeakKeyDictionary[Segment, Mask]()
        self.signs = WeakKeyDictionary[Segment, Signs]()
        self._lock = threading.Lock()
        self._unsaved = 0
        self._loading = self._load()
        self._view: View | None = None
        self._filling: Iterator[bool] = iter(())

    def __len__(self) -> int:
        return len(self._index) if self._index is not None else 0

    def covered(self, view: View) -> Mask:
        """The units that `nearest` can give, dead ones too."""
        return np.concatenate([np.empty(0, bool), *map(self._covered_rows, view.segments)])

    def pending(self, view: View) -> int:
        lacking, room = 0, hnsw.CAPACITY - len(self)
        # Editors ask many times a second, and a large workspace soon fills the room.
        for part in view.parts:
            if lacking < room:
                lacking += int(np.count_nonzero(self._pending_rows(part)))
        return max(min(lacking, room), sum(map(len, self._unsigned(view))))

    def nearest(self, view: View, vector: Floats, count: int) -> Ids | None:
        """The units with the nearest vectors, or None if the graph cannot give them at once."""
        if self._index is None or not self._lock.acquire(timeout=_LOCK_SECONDS):
            return None
        try:
            keys = self._index.nearest(vector, count)
        finally:
            self._lock.release()
        if keys is None:
            return None
        found = (
            segment.find_keys(keys).rows + start
            for segment, start in zip(view.segments, view.starts, strict=False)
            if self._covered_rows(segment).any()
        )
        ids: Ids = np.concatenate([np.empty(0, np.intp), *found])
        return ids.compress(view.alive[ids])

    def work(self) -> bool:
        """Do one slice of loading, filling or saving. False when nothing is left to do."""
        if (view := self._catalog.view()) is not self._view:
            if segment := next(self._unsigned(view), None):
                self.signs[segment] = signs_of(segment.vectors.values)
                return True
            if next(self._loading, False) is None:
                return True
            self._view, self._filling = view, self._fill(view)
        has_work = next(self._filling, False)
        if self._unsaved > (_SAVED_EVERY if has_work else len(self) // 100):
            self._unsaved = 0
            if self._file and self._index is not None:
                # A graph that cannot be saved is only rebuilt next time.
                with suppress(OSError):
                    self._index.save(self._file.parent, self._file.name)
                    _log.info("saved a graph of %d vectors", len(self))
        return has_work

    def _load(self) -> Iterator[None]:
        paths = self._file.parent.glob(f"{self._file.name}-*.npy") if self._file else ()
        if file := next(filter(None, map(open_arrays, sorted(paths, reverse=True))), None):
            self._index = yield from HnswIndex.load(file, self._catalog.view)

    def _fill(self, view: View) -> Iterator[bool]:
        size = sum(int(np.count_nonzero(self._member_rows(part))) for part in view.parts)
        if (index := self._index) is not None:
            yield from self._mark_covered(view, index)
        held = int(np.count_nonzero(self.covered(view) & view.alive))
        if index is None or not index.suits(size if index.room else held):
            self._covered.clear()
            index = self._index = HnswIndex.blank(self._model.dimension)
        step = _SLICE if self._threads == 1 else 32 * _SLICE
        for part in view.parts:
            rows = np.flatnonzero(self._pending_rows(part))
            while len(rows):
                if not index.room:
                    return
                some, rows = np.split(rows, [min(step, index.room)])
                with self._lock:
                    self._unsaved += index.add(
                        rows_of(part.segment.vectors, some), size, self._threads
                    )
                covered = self._covered[part.segment] = self._covered_rows(part.segment)
                covered[some] = True
                yield True

    def _mark_covered(self, view: View, index: HnswIndex) -> Iterator[bool]:
        for part in view.parts:
            is_settled = not index.room and part.segment in self._covered
            if not is_settled and len(rows := np.flatnonzero(self._pending_rows(part))):
                covered = self._covered[part.segment] = self._covered_rows(part.segment)
                covered[rows] = index.has(part.segment.vectors.key[rows])
                yield True

    def _unsigned(self, view: View) -> Iterator[Segment]:
        # Other models' vectors may differ in length, or all lie to one side.
        if view.units > hnsw.CAPACITY and self._model.architecture == "conn":
            yield from (each for each in view.segments if len(each) and each not in self.signs)

    def _covered_rows(self, segment: Segment) -> Mask:
        covered = self._covered.get(segment)
        return np.zeros(len(segment), bool) if covered is None else covered

    def _member_rows(self, part: Part) -> Mask:
        """Unsaved buffers never belong in the graph."""
        members: Mask = part.alive & (part.origin & self._unusual == 0) & bool(part.segment.source)
        return members

    def _pending_rows(self, part: Part) -> Mask:
        return self._member_rows(part) & ~self._covered_rows(part.segment)
