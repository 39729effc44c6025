"""One hnswlib index, with its labels and its file. It is not safe for two threads.

The file holds only the links. The vectors are in the segments already, and would triple its size.
"""

import json
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Self

import hnswlib
import numpy as np

from findfn.index.storage.array_file import ArrayFile, delete, write_arrays
from findfn.index.storage.tables import rows_of
from findfn.index.storage.vectors import Floats, Keys, Vectors
from findfn.index.storage.view import Mask, View

_LINKS = 16
_BUILD_EFFORT = 200
_RECENT_LABELS = 20_000
_LOADED_AT_ONCE = 2048
# hnswlib holds floats, which take four times the segments' memory, and cannot be mapped.
CAPACITY = 60_000


class HnswIndex:
    def __init__(self, index: hnswlib.Index, labels: Keys) -> None:
        self._index = index
        # The first is sorted, and starts with a number that is no label.
        self._labels: Keys = np.sort(np.append(labels, -1))
        self._recent: set[int] = set()

    @classmethod
    def blank(cls, dimension: int) -> Self:
        index = hnswlib.Index("ip", dimension)
        index.init_index(1, M=_LINKS, ef_construction=_BUILD_EFFORT)
        return cls(index, np.empty(0, np.int64))

    @classmethod
    def load(cls, file: ArrayFile, view: Callable[[], View]) -> Generator[None, None, Self]:
        """In steps. A label whose unit is gone keeps its links, with a vector of zeros."""
        arrays = {name: array.copy() for name, array in file.arrays.items()}
        state = json.loads(arrays["settings"].tobytes())
        labels, links = arrays["labels"], arrays["links"]
        # hnswlib's bottom layer has a record for each label.
        layout = [("links", "i1", links.shape[1]), ("vector", "f4", state["dim"]), ("label", "i8")]
        bottom, is_found = np.zeros(len(labels), layout), np.zeros(len(labels), bool)
        bottom["links"], bottom["label"] = links, labels
        for start in range(0, len(labels), _LOADED_AT_ONCE):
            found = (now := view()).find_keys(labels[start : start + _LOADED_AT_ONCE])
            if len(found.rows):
                bottom["vector"][start + found.asked] = now.vectors(found.rows).floats()
                is_found[start + found.asked] = True
            yield
        state |= {
            "data_level0": bottom.view(np.int8),
            "label_lookup_external": labels.astype(np.uint64),
            "label_lookup_internal": np.arange(len(labels), dtype=np.uint32),
            "element_levels": arrays["levels"],
            "link_lists": arrays["upper_links"],
        }
        return cls(hnswlib.Index(state), labels[is_found])

    def save(self, folder: Path, prefix: str) -> None:
        (state,) = self._index.__getstate__()
        bottom = state["data_level0"].reshape(len(self), -1)
        settings = {name: each for name, each in state.items() if not isinstance(each, np.ndarray)}
        arrays = {
            "settings": np.frombuffer(json.dumps(settings).encode(), np.uint8),
            "links": bottom[:, : state["offset_data"]],
            "labels": bottom[:, state["label_offset"] :].copy().view(np.int64).ravel(),
            "levels": state["element_levels"],
            "upper_links": state["link_lists"],
        }
        saved = write_arrays(folder, prefix, arrays)
        delete(file for file in folder.glob(f"{prefix}-*.npy") if file != saved)

    def __len__(self) -> int:
        count: int = self._index.element_count
        return count

    @property
    def room(self) -> int:
        return max(0, CAPACITY - len(self))

    def suits(self, units: int) -> bool:
        """False if too many of its labels are not among so many units."""
        return len(self) <= 1.25 * units + 200

    def has(self, keys: Keys) -> Mask:
        found: Mask = self._labels[self._labels.searchsorted(keys, "right") - 1] == keys
        found[~found] = [key in self._recent for key in keys[~found].tolist()]
        return found

    def add(self, vectors: Vectors, expected: int, threads: int) -> int:
        """Add those that are new, and count them. It grows for the `expected` labels at once."""
        keys, rows = np.unique(vectors.key, return_index=True)
        new = rows_of(vectors, np.sort(rows[~self.has(keys)]))
        if count := len(new.key):
            if len(self) + count > self._index.max_elements:
                self._index.resize_index(min(max(len(self), expected) * 9 // 8, CAPACITY) + count)
            self._index.add_items(new.floats(), new.key, threads)
            self._recent.update(new.key.tolist())
        if len(self._recent) > _RECENT_LABELS:
            self._labels, self._recent = np.sort(np.append(self._labels, list(self._recent))), set()
        return count

    def nearest(self, vector: Floats, count: int) -> Keys | None:
        try:
            labels, _ = self._index.knn_query(vector, min(count, len(self)), 1)
        except RuntimeError:
            return None
        # Sorted keys are quicker to look up, and the caller scores them again.
        return np.sort(labels[0].astype(np.int64))
