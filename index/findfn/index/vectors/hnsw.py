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
from findfn.index.vectors.projection import Projection

_LINKS = 16
_BUILD_EFFORT = 200
_RECENT_LABELS = 20_000
# A graph that is begun with more units than this has a `Projection`.
LARGE = 40_000
_SAMPLE = 20_000
_LOADED_AT_ONCE = 4096
# A search asks for the least number of neighbours, or for one in so many, whichever is more.
_LEAST_BREADTH, _LEAST_PROJECTED_BREADTH = 400, 800
_LABELS_FOR_A_NEIGHBOUR = 400


class HnswIndex:
    def __init__(self, index: hnswlib.Index, projection: Projection | None, labels: Keys) -> None:
        self._index, self.projection = index, projection
        # The first is sorted, and starts with a number that is no label.
        self._labels: Keys = np.sort(np.append(labels, -1))
        self._recent: set[int] = set()

    @classmethod
    def blank(cls, view: View, members: Mask, dimension: int) -> Self:
        projection, ids = None, np.flatnonzero(members)
        if len(ids) > LARGE:
            projection = Projection.fit(view.vectors(ids[:: len(ids) // _SAMPLE + 1]).floats())
        index = hnswlib.Index("ip", len(projection.centre) if projection else dimension)
        index.init_index(1, M=_LINKS, ef_construction=_BUILD_EFFORT)
        return cls(index, projection, np.empty(0, np.int64))

    @classmethod
    def load(cls, file: ArrayFile, view: Callable[[], View]) -> Generator[None, None, Self]:
        """In steps. A label whose unit is gone keeps its links, with a vector of zeros."""
        arrays = {name: array.copy() for name, array in file.arrays.items()}
        state = json.loads(arrays["settings"].tobytes())
        labels, links = arrays["labels"], arrays["links"]
        projection = (
            Projection(*(arrays[name] for name in Projection._fields)) if "axes" in arrays else None
        )
        # hnswlib's bottom layer has a record for each label.
        layout = [("links", "i1", links.shape[1]), ("vector", "f4", state["dim"]), ("label", "i8")]
        bottom, is_found = np.zeros(len(labels), layout), np.zeros(len(labels), bool)
        bottom["links"], bottom["label"] = links, labels
        for start in range(0, len(labels), _LOADED_AT_ONCE):
            found = (now := view()).find_keys(labels[start : start + _LOADED_AT_ONCE])
            if len(found.rows):
                vectors = now.vectors(found.rows).floats()
                bottom["vector"][start + found.asked] = _projected(vectors, projection)
                is_found[start + found.asked] = True
            yield
        state |= {
            "data_level0": bottom.view(np.int8),
            "label_lookup_external": labels.astype(np.uint64),
            "label_lookup_internal": np.arange(len(labels), dtype=np.uint32),
            "element_levels": arrays["levels"],
            "link_lists": arrays["upper_links"],
        }
        return cls(hnswlib.Index(state), projection, labels[is_found])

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
            **(self.projection._asdict() if self.projection else {}),
        }
        saved = write_arrays(folder, prefix, arrays)
        delete(file for file in folder.glob(f"{prefix}-*.npy") if file != saved)

    def __len__(self) -> int:
        count: int = self._index.element_count
        return count

    @property
    def breadth(self) -> int:
        """How many neighbours to ask for, for the best 200 to be among them."""
        least = _LEAST_PROJECTED_BREADTH if self.projection else _LEAST_BREADTH
        return max(least, len(self) // _LABELS_FOR_A_NEIGHBOUR)

    def suits(self, units: int) -> bool:
        is_outgrown = self.projection is None and units > 1.5 * LARGE
        return len(self) <= 1.25 * units + 200 and not is_outgrown

    def has(self, keys: Keys) -> Mask:
        found: Mask = self._labels[self._labels.searchsorted(keys, "right") - 1] == keys
        found[~found] = [key in self._recent for key in keys[~found].tolist()]
        return found

    def add(self, vectors: Vectors, room: int, threads: int) -> int:
        """Add those that are new, and count them. `room` is how many labels to expect."""
        keys, rows = np.unique(vectors.key, return_index=True)
        new = rows_of(vectors, np.sort(rows[~self.has(keys)]))
        if count := len(new.key):
            if len(self) + count > self._index.max_elements:
                self._index.resize_index(max(len(self), room) * 9 // 8 + count)
            self._index.add_items(_projected(new.floats(), self.projection), new.key, threads)
            self._recent.update(new.key.tolist())
        if len(self._recent) > _RECENT_LABELS:
            self._labels, self._recent = np.sort(np.append(self._labels, list(self._recent))), set()
        return count

    def nearest(self, vector: Floats, count: int) -> Keys | None:
        vector = self.projection.query(vector) if self.projection else vector
        try:
            labels, _ = self._index.knn_query(vector, min(count, len(self)), 1)
        except RuntimeError:
            return None
        # Sorted keys are quicker to look up, and the caller scores them again.
        return np.sort(labels[0].astype(np.int64))


def _projected(vectors: Floats, projection: Projection | None) -> Floats:
    return projection.units(vectors) if projection else vectors
