"""One hnswlib index, with its labels and its file. It is not safe for two threads."""

import hashlib
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

import hnswlib
import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.catalog import Catalog
from findfn.index.vectors.projection import Floats, Frame

Keys = NDArray[np.int64]

_LINKS = 16
_BUILD_EFFORT = 200
_RECENT_LABELS = 20_000
# A graph that is begun with more methods than this has a `Frame`.
_LARGE = 40_000
_SAMPLE = 20_000
# A search asks for the least number of neighbours, or for one in so many, whichever is more.
_LEAST_BREADTH, _LEAST_FRAMED_BREADTH = 400, 800
_LABELS_FOR_A_NEIGHBOUR = 400


class Network:
    def __init__(self, index: hnswlib.Index, frame: Frame | None) -> None:
        self._index, self._frame = index, frame
        # The first is sorted, and starts with a number that is no label.
        self._labels: Keys = np.sort(np.array([-1, *index.get_ids_list()], np.int64))
        self._recent: set[int] = set()

    @classmethod
    def blank(cls, catalog: Catalog) -> Self:
        frame = None
        if catalog.units > _LARGE:
            slots = np.flatnonzero(catalog["alive"])
            frame = Frame.fit(catalog.vectors(slots[:: len(slots) // _SAMPLE + 1]))
        index = _index_for(catalog["vector"].shape[1], frame)
        index.init_index(1, M=_LINKS, ef_construction=_BUILD_EFFORT)
        return cls(index, frame)

    @classmethod
    def load(cls, folder: Path, dimension: int) -> Self | None:
        """A file's name is its checksum. hnswlib's loader would crash on damaged bytes."""
        for file in folder.glob("graph-" + "[0-9a-f]" * 32):
            with suppress(OSError, RuntimeError):
                beside = file.with_suffix(".frame")
                data = beside.read_bytes() if beside.exists() else b""
                if file.name == _name_for(file, data):
                    frame = Frame.from_bytes(data, dimension) if data else None
                    index = _index_for(dimension, frame)
                    index.load_index(str(file))
                    return cls(index, frame)
        return None

    def save(self, folder: Path) -> None:
        draft = folder / f"graph-draft-{uuid.uuid4().hex}"
        data = self._frame.to_bytes() if self._frame else b""
        # A graph that cannot be saved is only rebuilt next time.
        with suppress(OSError):
            draft.touch(0o600)
            self._index.save_index(str(draft))
            saved = draft.with_name(_name_for(draft, data))
            if data:
                saved.with_suffix(".frame").touch(0o600)
                saved.with_suffix(".frame").write_bytes(data)
            draft.replace(saved)
            for other in folder.glob("graph-*"):
                if other.stem != saved.name:
                    other.unlink()

    def __len__(self) -> int:
        return len(self._labels) - 1 + len(self._recent)

    @property
    def breadth(self) -> int:
        least = _LEAST_FRAMED_BREADTH if self._frame else _LEAST_BREADTH
        return max(least, len(self) // _LABELS_FOR_A_NEIGHBOUR)

    def suits(self, methods: int) -> bool:
        is_outgrown = self._frame is None and methods > 1.5 * _LARGE
        return len(self) <= 1.25 * methods + 200 and not is_outgrown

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
        new = vectors[list(rows.values())]
        self._index.add_items(self._frame.methods(new) if self._frame else new, list(rows), 1)
        self._recent.update(rows)
        if len(self._recent) > _RECENT_LABELS:
            self._labels, self._recent = np.sort(np.append(self._labels, list(self._recent))), set()

    def nearest(self, vector: Floats, count: int) -> Keys | None:
        vector = self._frame.query(vector) if self._frame else vector
        try:
            labels, _ = self._index.knn_query(vector, min(count, len(self)), 1)
        except RuntimeError:
            return None
        # Sorted keys are quicker to look up, and the caller scores them again.
        return np.sort(labels[0].astype(np.int64))


def _index_for(dimension: int, frame: Frame | None) -> hnswlib.Index:
    return hnswlib.Index("ip", len(frame.centre) if frame else dimension)


def _name_for(file: Path, frame: bytes) -> str:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, lambda: hashlib.sha256(frame))
    return f"graph-{digest.hexdigest()[:32]}"
