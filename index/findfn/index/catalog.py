"""The searchable index, in memory: one slot for each method, in columns."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.index.postings import Postings, Slots
from findfn.index.record import ROW, Details, Record, unpack_details
from findfn.parsing.origin import Origin, typescript_sources

_SCAN_ROWS = 1024
_ROW_FIELDS = ROW.names or ()


@dataclass(slots=True)
class IndexedFile:
    file: str
    path: str
    stamp: tuple[int, ...]
    skipped: str
    language: str
    details: bytes
    text: bytes
    slots: slice
    is_buffer: bool


class Catalog:
    """One thread writes. Readers hold `lock`, which the writer takes only to publish a change.

    Slots are appended. A replaced file's slots stay, dead, until enough have died to compact.
    """

    def __init__(self, dimension: int) -> None:
        self.lock = threading.RLock()
        self.files: dict[str, IndexedFile] = {}
        self.skipped: dict[str, str] = {}
        self.terms = Postings()
        self.methods = 0
        self.average_length = 1.0
        # Rises with each change, for those who cache something derived from the catalog.
        self.version = 0
        self._size = 0
        self._keys = Postings()
        self._owners: list[IndexedFile] = []
        self._columns: dict[str, NDArray[Any]] = {
            **{name: np.empty(0, ROW[name]) for name in _ROW_FIELDS},
            "vector": np.empty((0, dimension), np.int8),
            "scale": np.empty(0, np.float32),
            "own_origin": np.empty(0, np.uint8),
            "alive": np.empty(0, bool),
            "is_buffer": np.empty(0, bool),
            "in_graph": np.empty(0, bool),
        }

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: self._size]

    def owner(self, slot: int) -> IndexedFile:
        return self._owners[slot]

    def details(self, slot: int) -> Details:
        return unpack_details(self._owners[slot].details, self._columns["details_start"][slot])

    def text(self, slot: int) -> bytes:
        start = self._columns["text_start"][slot]
        return self._owners[slot].text[start : start + self._columns["text_size"][slot]]

    def unit_vectors(self, slots: Slots) -> NDArray[np.float32]:
        vectors: NDArray[np.float32] = self["vector"][slots] * self["scale"][slots, None]
        return vectors

    def cosines(self, slots: Slots, query: NDArray[np.float32]) -> NDArray[np.float32]:
        # In pieces that fit the processor's cache.
        pieces = np.split(slots, range(_SCAN_ROWS, len(slots), _SCAN_ROWS))
        products = [self["vector"][piece].astype(np.float32) @ query for piece in pieces]
        cosines: NDArray[np.float32] = np.concatenate(products) * self["scale"][slots]
        return cosines

    def slots_of(self, keys: NDArray[np.int64]) -> Slots:
        """The live slots that have these vectors."""
        slots = np.unique(self._keys.find_any(keys >> 31))
        live: Slots = slots[self["alive"][slots] & np.isin(self["key"][slots], keys)]
        return live

    def vectors_of(self, file: str) -> dict[int, bytes]:
        slots = self.files[file].slots if file in self.files else slice(0)
        return dict(
            zip(self["key"][slots].tolist(), map(bytes, self["vector"][slots]), strict=True)
        )

    def update(
        self, records: Mapping[str, Record], removed: Collection[str] = (), is_buffer: bool = False
    ) -> None:
        rows = np.frombuffer(b"".join(r.rows for r in records.values()), ROW)
        slots = np.arange(self._size, self._size + len(rows))
        self._write_columns(rows, b"".join(r.vectors for r in records.values()), is_buffer)
        terms = self.terms.added(
            np.frombuffer(b"".join(r.terms for r in records.values()), "<u4"),
            slots.repeat(rows["term_count"]),
            np.frombuffer(b"".join(r.counts for r in records.values()), np.uint8),
        )
        keys = self._keys.added(rows["key"] >> 31, slots, np.zeros(len(rows), np.uint8))
        with self.lock:
            for file in (*records, *removed):
                self.skipped.pop(file, None)
                if old := self.files.pop(file, None):
                    self["alive"][old.slots] = False
            for file, r in records.items():
                span = slice(self._size, self._size + len(r.rows) // ROW.itemsize)
                entry = IndexedFile(
                    file, r.path, r.stamp, r.skipped, r.language, r.details, r.text, span, is_buffer
                )
                self.files[file] = entry
                if r.skipped:
                    self.skipped[file] = r.skipped
                self._owners += [entry] * (span.stop - span.start)
                self._size = span.stop
            self.terms, self._keys = terms, keys
            self._mark_compiled_scripts([*records, *removed])
            self.methods = int(np.count_nonzero(self["alive"]))
            words = self["length"].sum(where=self["alive"], dtype=np.float64)
            self.average_length = max(1.0, float(words) / max(1, self.methods))
            self.version += 1
            if self._size > 1.3 * self.methods + 100:
                self._compact()

    def _write_columns(self, rows: NDArray[Any], vector_bytes: bytes, is_buffer: bool) -> None:
        """Fill the slots past the end, which no reader sees yet."""
        vectors = np.frombuffer(vector_bytes, np.int8).reshape(-1, self["vector"].shape[1])
        squares = np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32)
        values = {
            **{name: rows[name] for name in _ROW_FIELDS},
            "vector": vectors,
            "scale": 1 / np.sqrt(squares.clip(min=1)),
            "own_origin": rows["origin"],
            "alive": True,
            "is_buffer": is_buffer,
            "in_graph": False,
        }
        end = self._size + len(rows)
        for name, column in self._columns.items():
            if end > len(column):
                grown = np.empty((end * 3 // 2, *column.shape[1:]), column.dtype)
                grown[: self._size] = column[: self._size]
                column = self._columns[name] = grown
            column[self._size : end] = values[name]

    def _mark_compiled_scripts(self, changed: list[str]) -> None:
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
        self._size = self.methods
