"""One hnswlib index, with its labels and its file. It is not safe for two threads."""

import hashlib
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

import hnswlib
import numpy as np
from numpy.typing import NDArray

from findfn.index.catalog import Catalog

Keys = NDArray[np.int64]
Floats = NDArray[np.float32]

_LINKS = 16
_BUILD_EFFORT = 100
_BREADTH = 400
_RECENT_LABELS = 20_000


class Network:
    breadth = _BREADTH

    def __init__(self, index: hnswlib.Index) -> None:
        self._index = index
        # The first is sorted, and starts with a number that is no label.
        self._labels: Keys = np.sort(np.array([-1, *index.get_ids_list()], np.int64))
        self._recent: set[int] = set()

    @classmethod
    def blank(cls, catalog: Catalog) -> Self:
        index = hnswlib.Index("ip", catalog["vector"].shape[1])
        index.init_index(1, M=_LINKS, ef_construction=_BUILD_EFFORT)
        return cls(index)

    @classmethod
    def load(cls, folder: Path, dimension: int) -> Self | None:
        """A file's name is its checksum. hnswlib's loader would crash on damaged bytes."""
        for file in folder.glob("graph-*"):
            with suppress(OSError, RuntimeError):
                if file.name == _name_for(file):
                    index = hnswlib.Index("ip", dimension)
                    index.load_index(str(file))
                    return cls(index)
        return None

    def save(self, folder: Path) -> None:
        draft = folder / f"graph-draft-{uuid.uuid4().hex}"
        # A graph that cannot be saved is only rebuilt next time.
        with suppress(OSError):
            draft.touch(0o600)
            self._index.save_index(str(draft))
            saved = draft.replace(draft.with_name(_name_for(draft)))
            for other in set(folder.glob("graph-*")) - {saved}:
                other.unlink()

    def __len__(self) -> int:
        return len(self._labels) - 1 + len(self._recent)

    def suits(self, methods: int) -> bool:
        return len(self) <= 1.25 * methods + 200

    def has(self, keys: Keys) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = (
            self._labels[self._labels.searchsorted(keys, "right") - 1] == keys
        )
        return found | [key in self._recent for key in keys.tolist()]

    def add(self, keys: Keys, vectors: Floats, room: int) -> None:
        """Add those that are new. `room` is how many labels to expect."""
        rows = {keys.item(row): row for row in np.flatnonzero(~self.has(keys))}
        if not rows:
            return
        if len(self) + len(rows) > self._index.get_max_elements():
            self._index.resize_index(max(len(self), room) * 9 // 8 + len(rows))
        self._index.add_items(vectors[list(rows.values())], list(rows), 1)
        self._recent.update(rows)
        if len(self._recent) > _RECENT_LABELS:
            self._labels, self._recent = np.sort(np.append(self._labels, list(self._recent))), set()

    def nearest(self, vector: Floats, count: int) -> Keys | None:
        try:
            labels, _ = self._index.knn_query(vector, min(count, len(self)), 1)
        except RuntimeError:
            return None
        keys: Keys = labels[0].astype(np.int64)
        return keys


def _name_for(file: Path) -> str:
    with file.open("rb") as content:
        return f"graph-{hashlib.file_digest(content, 'sha256').hexdigest()[:32]}"
