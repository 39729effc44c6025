"""The searchable index: one slot for each method, in columns."""

import math
import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import simsimd
from numpy.typing import NDArray

from findfn.index.storage.postings import Postings, Slots
from findfn.index.storage.record import ROW, Details, Record, quantise, unpack_details, vector_type
from findfn.index.storage.shelf import Shelf, Shelved
from findfn.parsing.origin import Origin, typescript_sources
from findfn.parsing.unit import Kind

_ROW_FIELDS = ROW.names or ()


@dataclass(slots=True)
class IndexedFile:
    file: str
    path: str
    stamp: tuple[int, ...]
    digest: bytes
    skipped: str
    language: str
    contents: Shelved
    slots: slice
    is_buffer: bool


_fields = attrgetter(*IndexedFile.__slots__)


class Image(NamedTuple):
    """All that a catalog holds. Its columns may be longer than `size`."""

    entries: list[IndexedFile]
    size: int
    columns: dict[str, NDArray[Any]]
    terms: Postings
    keys: Postings


class Catalog:
    """One thread writes. Readers hold `lock`, which the writer takes only to publish a change.

    Slots are appended. A replaced file's slots stay, dead, until enough have died to compact.
    """

    def __init__(self, dimension: int, shelf: Shelf) -> None:
        self.lock = threading.RLock()
        self.files: dict[str, IndexedFile] = {}
        self.skipped: dict[str, str] = {}
        self.terms = Postings()
        self.units = 0
        # Rises with each change, for those who cache something derived from the catalog.
        self.version = 0
        self._size = self._words = 0
        self.shelf = shelf
        self._keys = Postings()
        self._owners: list[IndexedFile] = []
        self._vector_type = vector_type(dimension)
        self._vector_fields = self._vector_type.names or ()
        self._columns: dict[str, NDArray[Any]] = {
            **{name: np.empty(0, ROW[name]) for name in _ROW_FIELDS},
            **{name: np.empty(0, self._vector_type[name]) for name in self._vector_fields},
            "own_origin": np.empty(0, np.uint8),
            "alive": np.empty(0, bool),
            "is_buffer": np.empty(0, bool),
            "in_graph": np.empty(0, bool),
        }

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self._size]

    @property
    def average_length(self) -> float:
        return max(1.0, self._words / max(1, self.units))

    @property
    def methods(self) -> int:
        return int(np.count_nonzero(self["alive"] & (self["kind"] == Kind.METHOD)))

    def owner(self, slot: int) -> IndexedFile:
        return self._owners[slot]

    def details(self, slot: int) -> Details:
        return unpack_details(self._contents(slot, "details_start", "text_start"))

    def text(self, slot: int) -> bytes:
        return self._contents(slot, "text_start", "text_end")

    def vectors(self, slots: Slots) -> NDArray[np.float32]:
        scales = self["scale"][slots] * self["norm"][slots]
        vectors: NDArray[np.float32] = self["vector"][slots] * scales[:, None]
        return vectors

    def cosines(self, slots: Slots | slice, query: NDArray[np.float32]) -> NDArray[np.float32]:
        vectors, direction = self["vector"][slots], quantise(query)
        if not len(vectors):
            return np.zeros(0, np.float32)
        # In whole numbers, so a vector scores the same in any company. Not with `out=`, for which
        # simsimd 6.5 loses a reference to None on each call, until Python 3.11 aborts.
        cosines = np.asarray(
            simsimd.cdist(direction.astype(np.int8)[None], vectors, "dot", out_dtype="float32")
        )
        cosines *= self["scale"][slots]
        cosines /= max(1, math.sqrt(direction @ direction))
        return cosines.ravel()

    def similarities(self, slots: Slots | slice, query: NDArray[np.float32]) -> NDArray[np.float32]:
        """The model's own measure: dot products, which for most models are cosines."""
        scores = self.cosines(slots, query)
        scores *= self["norm"][slots]
        scores *= math.sqrt(query @ query)
        return scores

    def wait_for_readers(self) -> None:
        """For background work to call between steps, so that a search has every core."""
        with self.lock:
            pass

    def slots_of(self, keys: NDArray[np.int64]) -> Slots:
        """The live slots that have these vectors, which are distinct."""
        slots, asked = self._keys.find_any(keys >> 31)
        live: Slots = slots[self["alive"][slots] & (self["key"][slots] == keys[asked])]
        return live

    def vectors_of(self, file: str) -> dict[int, bytes]:
        """As a record packs them, by key."""
        if file not in self.files:
            return {}
        slots = self.files[file].slots
        packed = np.empty(slots.stop - slots.start, self._vector_type)
        for name in self._vector_fields:
            packed[name] = self[name][slots]
        return dict(zip(self["key"][slots].tolist(), map(np.void.tobytes, packed), strict=True))

    def update(
        self, records: Mapping[str, Record], removed: Collection[str] = (), is_buffer: bool = False
    ) -> None:
        rows = np.frombuffer(b"".join(r.rows for r in records.values()), ROW)
        slots = np.arange(self._size, self._size + len(rows))
        self._write_columns(rows, b"".join(r.vectors for r in records.values()), is_buffer)
        terms = self.terms.added(
            np.frombuffer(b"".join(r.terms for r in records.values()), "<u4"),
            slots.astype(np.uint32).repeat(rows["term_count"]),
            np.frombuffer(b"".join(r.counts for r in records.values()), np.uint8),
        )
        keys = self._keys.added(rows["key"] >> 31, slots, np.zeros(len(rows), np.uint8))
        contents = [r.contents for r in records.values()]
        # Unsaved text never reaches the disk.
        shelved = contents if is_buffer else self.shelf.put(contents)
        with self.lock:
            for file in self.files.keys() & {*records, *removed}:
                self._remove(file)
            for (file, r), kept in zip(records.items(), shelved, strict=True):
                span = slice(self._size, self._size + r.size)
                entry = self.files[file] = IndexedFile(
                    file, r.path, r.stamp, r.digest, r.skipped, r.language, kept, span, is_buffer
                )
                if r.skipped:
                    self.skipped[file] = r.skipped
                self._owners += [entry] * (span.stop - span.start)
                self._size = span.stop
            self.terms, self._keys = terms, keys
            self.units += len(rows)
            self._words += int(rows["length"].sum(dtype=np.float64))
            self._finish_change([*records, *removed])

    def image(self) -> Image:
        """Later changes alter nothing in it that `adopt` reads."""
        entries = [IndexedFile(*_fields(e)) for e in self.files.values() if not e.skipped]
        return Image(entries, self._size, dict(self._columns), self.terms, self._keys)

    def adopt(self, image: Image, is_current: Callable[[IndexedFile], bool]) -> None:
        """Fill an empty catalog with an image's current files."""
        files = {entry.file: entry for entry in filter(is_current, image.entries)}
        if not files:
            return
        # Nothing reads the owner of a dead slot.
        owners, alive = [image.entries[0]] * image.size, bytearray(image.size)
        for entry in files.values():
            size = entry.slots.stop - entry.slots.start
            owners[entry.slots], alive[entry.slots] = [entry] * size, b"\1" * size
        with self.lock:
            self.files, self._owners = files, owners
            _, self._size, self._columns, self.terms, self._keys = image
            self["alive"][:], self["in_graph"][:] = np.frombuffer(alive, bool), False
            self.units = alive.count(1)
            self._words = int(self["length"].sum(where=self["alive"], dtype=np.float64))
            self._finish_change(files)

    def _finish_change(self, files: Collection[str]) -> None:
        self._mark_compiled_scripts(files)
        self.version += 1
        if self._size > 1.3 * self.units + 100:
            self._compact()

    def _contents(self, slot: int, start: str, end: str) -> bytes:
        part = slice(self._columns[start].item(slot), self._columns[end].item(slot))
        return self._owners[slot].contents[part]

    def _remove(self, file: str) -> None:
        self.skipped.pop(file, None)
        entry = self.files.pop(file)
        entry.contents = b""
        self["alive"][entry.slots] = False
        self.units -= entry.slots.stop - entry.slots.start
        self._words -= int(self["length"][entry.slots].sum(dtype=np.float64))

    def _write_columns(self, rows: NDArray[Any], vector_bytes: bytes, is_buffer: bool) -> None:
        """Fill the slots past the end, which no reader sees yet."""
        vectors = np.frombuffer(vector_bytes, self._vector_type)
        values = {
            **{name: rows[name] for name in _ROW_FIELDS},
            **{name: vectors[name] for name in self._vector_fields},
            "own_origin": rows["origin"],
            "alive": True,
            "is_buffer": is_buffer,
            "in_graph": False,
        }
        end = self._size + len(rows)
        for name, column in self._columns.items():
            if end > len(column):
                # Spare room costs no memory until it is written.
                grown = np.empty((end * 3, *column.shape[1:]), column.dtype)
                grown[: self._size] = column[: self._size]
                column = self._columns[name] = grown
            column[self._size : end] = values[name]

    def _mark_compiled_scripts(self, changed: Collection[str]) -> None:
        """`a.js` is generated for as long as `a.ts` lies beside it."""
        stems = {file.rpartition(".")[0] for file in changed if file.lower().endswith(("s", "sx"))}
        for script in (f"{stem}.{end}" for stem in stems for end in ("js", "jsx", "mjs", "cjs")):
            if entry := self.files.get(script):
                compiled = any(source in self.files for source in typescript_sources(script))
                origin = self["own_origin"][entry.slots]
                self["origin"][entry.slots] = origin | (Origin.GENERATED.value if compiled else 0)

    def _compact(self) -> None:
        alive = self["alive"].copy()
        before = np.concatenate([[0], alive.cumsum()])
        new_slots = np.where(alive, before[:-1], -1)
        self.terms, self._keys = self.terms.renumbered(new_slots), self._keys.renumbered(new_slots)
        self._columns = {name: self[name][alive] for name in self._columns}
        self._owners = list(compress(self._owners, alive))
        for entry in self.files.values():
            entry.slots = slice(int(before[entry.slots.start]), int(before[entry.slots.stop]))
        self._size = self.units
