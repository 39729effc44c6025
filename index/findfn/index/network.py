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
_RECENT_LABELS = 20_000
# hnswlib holds floats, at four times the catalog's memory. Past this many methods, it gets only the
# share of each vector that varies most, and is asked for more neighbours to make up for that.
_NARROW_FROM = 200_000
_NARROW_SHARE = 5 / 8
_BREADTH, _NARROW_BREADTH = 400, 1200
_SAMPLE = 20_000


class Network:
    def __init__(self, index: hnswlib.Index, axes: Floats | None) -> None:
        self._index, self._axes = index, axes
        self.breadth = _BREADTH if axes is None else _NARROW_BREADTH
        # The first is sorted, and starts with a number that is no label.
        self._labels: Keys = np.sort(np.array([-1, *index.get_ids_list()], np.int64))
        self._recent: set[int] = set()

    @classmethod
    def blank(cls, catalog: Catalog) -> Self:
        axes = _principal_axes(catalog) if catalog.methods > _NARROW_FROM else None
        index = _index_for(catalog["vector"].shape[1], axes)
        index.init_index(1, M=_LINKS, ef_construction=_BUILD_EFFORT)
        return cls(index, axes)

    @classmethod
    def load(cls, folder: Path, dimension: int) -> Self | None:
        """A file's name is its checksum. hnswlib's loader would crash on damaged bytes."""
        for file in folder.glob("graph-" + "[0-9a-f]" * 32):
            with suppress(OSError, RuntimeError):
                beside = file.with_suffix(".axes")
                data = beside.read_bytes() if beside.exists() else b""
                if file.name == _name_for(file, data):
                    axes = np.frombuffer(data, np.float32).reshape(dimension, -1) if data else None
                    index = _index_for(dimension, axes)
                    index.load_index(str(file))
                    return cls(index, axes)
        return None

    def save(self, folder: Path) -> None:
        draft = folder / f"graph-draft-{uuid.uuid4().hex}"
        data = b"" if self._axes is None else self._axes.tobytes()
        # A graph that cannot be saved is only rebuilt next time.
        with suppress(OSError):
            draft.touch(0o600)
            self._index.save_index(str(draft))
            saved = draft.with_name(_name_for(draft, data))
            if data:
                saved.with_suffix(".axes").touch(0o600)
                saved.with_suffix(".axes").write_bytes(data)
            draft.replace(saved)
            for other in folder.glob("graph-*"):
                if other.stem != saved.name:
                    other.unlink()

    def __len__(self) -> int:
        return len(self._labels) - 1 + len(self._recent)

    def suits(self, methods: int) -> bool:
        is_too_wide = self._axes is None and methods > 1.5 * _NARROW_FROM
        return len(self) <= 1.25 * methods + 200 and not is_too_wide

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
        self._index.add_items(self._narrowed(vectors[list(rows.values())]), list(rows), 1)
        self._recent.update(rows)
        if len(self._recent) > _RECENT_LABELS:
            self._labels, self._recent = np.sort(np.append(self._labels, list(self._recent))), set()

    def nearest(self, vector: Floats, count: int) -> Keys | None:
        try:
            labels, _ = self._index.knn_query(self._narrowed(vector), min(count, len(self)), 1)
        except RuntimeError:
            return None
        keys: Keys = labels[0].astype(np.int64)
        return keys

    def _narrowed(self, vectors: Floats) -> Floats:
        return vectors if self._axes is None else vectors @ self._axes


def _index_for(dimension: int, axes: Floats | None) -> hnswlib.Index:
    return hnswlib.Index("ip", dimension if axes is None else axes.shape[1])


def _principal_axes(catalog: Catalog) -> Floats:
    slots = np.flatnonzero(catalog["alive"])
    sample = catalog.vectors(slots[:: len(slots) // _SAMPLE + 1])
    axes: Floats = np.linalg.eigh(sample.T @ sample).eigenvectors
    return axes[:, -round(_NARROW_SHARE * len(axes)) :].copy()


def _name_for(file: Path, axes: bytes) -> str:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, lambda: hashlib.sha256(axes))
    return f"graph-{digest.hexdigest()[:32]}"
