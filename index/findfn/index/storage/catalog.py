"""Which copy of each file this process searches."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

import numpy as np

from findfn.index.storage.segment import Copy, Segment
from findfn.index.storage.view import Mask, Part, View
from findfn.parsing.origin import typescript_sources

_SCRIPTS = ("js", "jsx", "mjs", "cjs")


class Catalog:
    """Any thread may call it."""

    def __init__(self, on_loss: Callable[[Collection[str]], None]) -> None:
        """`on_loss` is told of the files whose segment was damaged while it was in use."""
        self._on_loss = on_loss
        self._lock = threading.RLock()
        self._copies: dict[str, Copy] = {}
        self._skipped: dict[str, str] = {}
        self._unreadable: set[str] = set()
        # For each segment: which of its files are live, and which were compiled from another.
        self._marks: dict[Segment, tuple[Mask, Mask]] = {}
        self._parts: dict[Segment, Part] = {}
        self._view: View | None = None
        # What is searched until the first scan has ended.
        self.presumed: View | None = None

    def files(self) -> list[str]:
        with self._lock:
            return list(self._copies.keys() | self._skipped.keys())

    def unreadable(self) -> list[str]:
        with self._lock:
            return list(self._unreadable)

    def copy_of(self, file: str) -> Copy | None:
        return self._copies.get(file)

    def census(self) -> tuple[int, dict[str, str]]:
        """How many files are searched, and the reason for each that is skipped."""
        with self._lock:
            return len(self._copies) - len(self._skipped.keys() & self._copies.keys()), dict(
                self._skipped
            )

    def view(self) -> View:
        if (view := self.presumed) and all(s.source and s.source.is_intact for s in view.segments):
            return view
        with self._lock:
            for segment in [s for s in self._marks if s.source and not s.source.is_intact]:
                lost = [f for f, index in segment.files.items() if self._marks[segment][0][index]]
                self.update({}, lost)
                self._on_loss(lost)
            if self._view is None:
                for segment in self._marks.keys() - self._parts.keys():
                    live, compiled = self._marks[segment]
                    self._parts[segment] = Part.of(segment, live.copy(), compiled)
                self._view = View([self._parts[segment] for segment in self._marks])
            return self._view

    def update(
        self,
        copies: Mapping[str, Copy],
        removed: Collection[str] = (),
        unread: Mapping[str, str] = {},
    ) -> None:
        """A view has all of this change or none of it. `unread` has the reason for each file."""
        with self._lock:
            changed = {*copies, *removed, *unread}
            for file in self._skipped.keys() & changed:
                del self._skipped[file]
            touched = set()
            for file in self._copies.keys() & changed:
                segment, index = self._copies.pop(file)
                self._marks[segment][0][index] = False
                touched.add(segment)
            skipped, places = dict(unread), defaultdict[Segment, list[int]](list)
            for file, (segment, index) in copies.items():
                places[segment].append(index)
                if why := segment.versions[index].skipped:
                    skipped[file] = why
            self._skipped |= skipped
            self._unreadable -= changed & self._unreadable
            self._unreadable.update(file for file, why in skipped.items() if why == "unreadable")
            for segment, indexes in places.items():
                if segment not in self._marks:
                    size = len(segment.versions)
                    self._marks[segment] = np.zeros(size, bool), np.zeros(size, bool)
                self._marks[segment][0][indexes] = True
                touched.add(segment)
            self._copies.update(copies)
            for segment in touched | self._mark_compiled_scripts(changed):
                self._view = None
                self._parts.pop(segment, None)
                if not self._marks[segment][0].any():
                    del self._marks[segment]

    def _mark_compiled_scripts(self, changed: Collection[str]) -> set[Segment]:
        """`a.js` is generated for as long as `a.ts` lies beside it."""
        stems = {file.rpartition(".")[0] for file in changed if file.lower().endswith(("s", "sx"))}
        touched = set()
        for script in (f"{stem}.{end}" for stem in stems for end in _SCRIPTS):
            if copy := self._copies.get(script):
                segment, index = copy
                self._marks[segment][1][index] = any(
                    map(self._copies.__contains__, typescript_sources(script))
                )
                touched.add(segment)
        return touched
