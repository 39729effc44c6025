"""The hnswlib graph over the catalog's vectors.

A label is a hash of the encoder's input, so it always means the same vector and a saved graph
suits any state of the workspace. Nothing is deleted: a search passes over labels that the catalog
no longer has, and the graph is rebuilt when they become many.
"""

import hashlib
import uuid
from contextlib import suppress
from pathlib import Path

import hnswlib
import numpy as np
from numpy.typing import NDArray

from findfn.index.catalog import Catalog
from findfn.index.postings import Slots

# Small enough that a search never waits long for the lock.
_SLICE = 8
_LINKS = 16
_BUILD_EFFORT = 100


class Graph:
    """The catalog's writer thread calls `work`, and a search holds the catalog's lock.

    Filling takes that lock too, which also leaves every core to a search while one runs.
    """

    def __init__(self, catalog: Catalog, folder: Path | None) -> None:
        self._catalog, self._folder = catalog, folder
        self._index: hnswlib.Index | None = None
        self._labels: set[int] = set()
        self._unsaved = 0
        self._seen_version = -1

    def pending(self) -> Slots:
        """Slots that belong in the graph and are not in it. Unsaved buffers never do."""
        catalog = self._catalog
        return np.flatnonzero(catalog["alive"] & ~catalog["in_graph"] & ~catalog["is_buffer"])

    def nearest(self, vector: NDArray[np.float32], count: int) -> NDArray[np.int64] | None:
        """The keys of the nearest vectors, or None if the graph cannot give them."""
        if self._index is None:
            return None
        try:
            labels, _ = self._index.knn_query(vector, min(count, len(self._labels)), 1)
        except RuntimeError:
            return None
        keys: NDArray[np.int64] = labels[0].astype(np.int64)
        return keys

    def __len__(self) -> int:
        return len(self._labels)

    def work(self) -> bool:
        """Do one slice of loading, filling or saving. False when nothing is left to do."""
        catalog = self._catalog
        if self._index is None:
            self._replace(self._load())
        if self._seen_version != catalog.version:
            self._seen_version = catalog.version
            slots = self.pending()
            catalog["in_graph"][slots] = [k in self._labels for k in catalog["key"][slots].tolist()]
            if (
                len(self._labels)
                > 1.25 * np.count_nonzero(catalog["in_graph"] & catalog["alive"]) + 200
            ):
                self._replace(None)
        slots = self.pending()[:_SLICE]
        if len(slots):
            self._add(slots)
        elif self._unsaved * 100 > len(self._labels):
            self._save()
        return len(slots) > 0

    def _add(self, slots: Slots) -> None:
        assert self._index
        keys = self._catalog["key"][slots].tolist()
        new = {key: slot for key, slot in zip(keys, slots, strict=True) if key not in self._labels}
        if new:
            vectors = self._catalog.unit_vectors(np.array(list(new.values())))
            with self._catalog.lock:
                if len(self._labels) + len(new) > self._index.get_max_elements():
                    self._index.resize_index(
                        max(len(self._labels), self._catalog.methods) * 9 // 8 + _SLICE
                    )
                self._index.add_items(vectors, list(new), 1)
                self._labels.update(new)
            self._unsaved += len(new)
        self._catalog["in_graph"][slots] = True

    def _replace(self, index: hnswlib.Index | None) -> None:
        if index is None:
            index = self._blank()
            index.init_index(_SLICE, M=_LINKS, ef_construction=_BUILD_EFFORT)
        labels = set(index.get_ids_list())
        with self._catalog.lock:
            self._catalog["in_graph"][:] = False
            self._index, self._labels = index, labels

    def _blank(self) -> hnswlib.Index:
        return hnswlib.Index("ip", self._catalog["vector"].shape[1])

    def _load(self) -> hnswlib.Index | None:
        """A file's name is its checksum. hnswlib's loader would crash on damaged bytes."""
        for file in self._folder.glob("graph-*") if self._folder else ():
            with suppress(OSError, RuntimeError):
                if file.name == _name_for(file):
                    index = self._blank()
                    index.load_index(str(file))
                    return index
        return None

    def _save(self) -> None:
        self._unsaved = 0
        if self._folder is None or self._index is None:
            return
        draft = self._folder / f"graph-draft-{uuid.uuid4().hex}"
        # A graph that cannot be saved is only rebuilt next time.
        with suppress(OSError):
            draft.touch(0o600)
            self._index.save_index(str(draft))
            saved = draft.replace(draft.with_name(_name_for(draft)))
            for other in set(self._folder.glob("graph-*")) - {saved}:
                other.unlink()


def _name_for(file: Path) -> str:
    with file.open("rb") as content:
        return f"graph-{hashlib.file_digest(content, 'sha256').hexdigest()[:32]}"
