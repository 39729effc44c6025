"""The hnswlib graph over the catalog's vectors.

A label is a hash of the encoder's input, so it always means the same vector and a saved graph
suits any state of the workspace. Nothing is deleted: a search passes over labels that the catalog
no longer has, and the graph is rebuilt when they become many.
"""

import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.catalog import Catalog
from findfn.index.storage.postings import Slots
from findfn.index.vectors.hnsw import Network

# A save waits for the slice in hand.
_SLICE = 8
_CHECKED_AT_ONCE = 4096
# A long fill is saved as it goes, so that short sessions add up.
_SAVED_EVERY = 50_000


class Graph:
    """The catalog's writer thread calls `work`, and a search holds the catalog's lock."""

    def __init__(self, catalog: Catalog, folder: Path | None) -> None:
        self._catalog, self._folder = catalog, folder
        self._network: Network | None = None
        self._lock = threading.Lock()
        self._unsaved = 0
        self._seen_version = -1
        # Pending slots whose labels have not been looked up, and those found missing.
        self._unchecked: Slots = np.empty(0, np.intp)
        self._missing: Slots = np.empty(0, np.intp)

    def __len__(self) -> int:
        return len(self._network) if self._network is not None else 0

    @property
    def breadth(self) -> int:
        """How many neighbours to ask for, for the best 200 to be among them."""
        return self._network.breadth if self._network is not None else 0

    def pending(self) -> int:
        return int(np.count_nonzero(self._is_pending()))

    def nearest(self, vector: NDArray[np.float32], count: int) -> NDArray[np.int64] | None:
        """The keys of the nearest vectors, or None if the graph cannot give them at once."""
        if self._network is None or not self._lock.acquire(blocking=False):
            return None
        try:
            return self._network.nearest(vector, count)
        finally:
            self._lock.release()

    def work(self) -> bool:
        """Do one slice of loading, filling or saving. False when nothing is left to do."""
        catalog = self._catalog
        catalog.wait_for_readers()
        if self._network is None and self._folder:
            self._network = Network.load(self._folder, catalog["vector"].shape[1])
        if self._network is None or not self._network.suits(catalog.units):
            network = Network.blank(catalog)
            with catalog.lock:
                catalog["in_graph"][:] = False
                self._network, self._seen_version = network, -1
        if self._seen_version != catalog.version:
            self._seen_version = catalog.version
            self._unchecked, self._missing = np.flatnonzero(self._is_pending()), self._missing[:0]

        has_work = bool(len(self._missing) or len(self._unchecked))
        if len(self._missing):
            self._add(self._network, self._missing[:_SLICE])
            self._missing = self._missing[_SLICE:]
        elif len(self._unchecked):
            slots, self._unchecked = np.split(self._unchecked, [_CHECKED_AT_ONCE])
            is_there = self._network.has(catalog["key"][slots])
            catalog["in_graph"][slots] = is_there
            self._missing = slots[~is_there]
        if self._unsaved > (max(_SAVED_EVERY, len(self) // 4) if has_work else len(self) // 100):
            self._unsaved = 0
            if self._folder:
                self._network.save(self._folder)
        return has_work

    def _is_pending(self) -> NDArray[np.bool_]:
        """Slots that belong in the graph and are not in it. Unsaved buffers never do."""
        catalog = self._catalog
        pending: NDArray[np.bool_] = catalog["alive"] & ~catalog["in_graph"] & ~catalog["is_buffer"]
        return pending

    def _add(self, network: Network, slots: Slots) -> None:
        catalog, before = self._catalog, len(network)
        with self._lock:
            network.add(catalog["key"][slots], catalog.vectors(slots), room=catalog.units)
        self._unsaved += len(network) - before
        catalog["in_graph"][slots] = True
