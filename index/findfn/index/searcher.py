"""Answer queries from the catalog, with hits that are true of the files as they are now."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from findfn.encoder.encoder import Encoder
from findfn.index.catalog import Catalog, IndexedFile
from findfn.index.filters import allowed_slots
from findfn.index.graph import Graph
from findfn.index.hit import Hit, Unit
from findfn.index.inbox import Inbox
from findfn.index.postings import Slots
from findfn.index.query import Query
from findfn.index.ranking import Ranker, Scores
from findfn.index.walk import stamp_of
from findfn.parsing.errors import FindfnError
from findfn.parsing.origin import Origin

_SETTLE_SECONDS = 1.0


class Searcher:
    def __init__(
        self, roots: Sequence[Path], encoder: Encoder, catalog: Catalog, graph: Graph, inbox: Inbox
    ) -> None:
        self._roots, self._encoder, self._catalog, self._inbox = roots, encoder, catalog, inbox
        self._ranker = Ranker(catalog, graph)

    def search(self, query: Query) -> list[Hit]:
        if not query.text:
            return []
        vector = self._encoder.embed_query(query.text)

        def rank() -> tuple[Slots, Scores]:
            return self._ranker.rank(
                query, vector, allowed_slots(self._catalog, query, self._roots)
            )

        return self._fresh_hits(rank, query.limit)

    def similar(
        self, file: str, line: int, column: int | None, unit: Unit, query: Query
    ) -> list[Hit]:
        """Methods like the innermost one at a position, within the query's filters."""
        catalog = self._catalog
        if (entry := catalog.files.get(file)) and self._is_stale(entry):
            self._inbox.changed([file])

        def rank() -> tuple[Slots, Scores]:
            slot = self._method_at(file, line, column, unit)
            allowed = allowed_slots(catalog, query, self._roots)
            # The functions around and inside it share its text, which is no likeness worth showing.
            start, end = catalog.details(slot).range
            for other in _slots(catalog.files[file]):
                span = catalog.details(other).range
                allowed[other] &= span.end <= start or span.start >= end
            vector = catalog.unit_vectors(np.array([slot]))[0]
            return self._ranker.neighbours(vector, allowed, Origin(int(catalog["origin"][slot])))

        return self._fresh_hits(rank, query.limit)

    def _method_at(self, file: str, line: int, column: int | None, unit: Unit) -> int:
        entry = self._catalog.files.get(file)
        if entry is None or entry.skipped:
            reason = entry.skipped if entry else "not yet read, ignored, or outside the workspace"
            raise FindfnError(f"{file} is not in the index: {reason}")
        spans = {slot: self._catalog.details(slot).range for slot in _slots(entry)}
        on_line = [slot for slot, span in spans.items() if span.start.line <= line <= span.end.line]
        if not on_line:
            raise FindfnError(f"there is no method at line {line + 1} of {entry.path}")

        def holds_column(slot: int) -> bool:
            start, end = ((point.line, getattr(point, unit)) for point in spans[slot])
            return column is None or start <= (line, column) <= end

        return max(on_line, key=lambda slot: (holds_column(slot), slot))

    def _fresh_hits(self, rank: Callable[[], tuple[Slots, Scores]], limit: int) -> list[Hit]:
        """A file that changed unannounced is read again. If that takes long, it is left out."""
        for _ in range(2):
            self._inbox.settle(_SETTLE_SECONDS)
            hits, stale = [], set()
            with self._catalog.lock:
                for slot, score in self._in_order(*rank()):
                    entry = self._catalog.owner(slot)
                    if entry.file in stale or self._is_stale(entry):
                        stale.add(entry.file)
                        continue
                    hits.append(Hit(entry.file, entry.language, score, self._catalog.details(slot)))
                    if len(hits) == limit:
                        break
            if not stale:
                break
            self._inbox.changed(stale)
        return hits

    def _in_order(self, slots: Slots, scores: Scores) -> Iterator[tuple[int, float]]:
        """Best first. Ties go by file and position."""
        order = np.argsort(-scores)
        ranked = zip(
            slots[order].tolist(), scores[order].astype(float).round(5).tolist(), strict=True
        )
        for _, tied in groupby(ranked, key=lambda pair: pair[1]):
            yield from sorted(tied, key=lambda pair: (self._catalog.owner(pair[0]).file, pair[0]))

    def _is_stale(self, entry: IndexedFile) -> bool:
        if self._inbox.is_urgent(entry.file):
            return True
        try:
            return not entry.is_buffer and stamp_of(os.lstat(entry.file)) != entry.stamp
        except OSError:
            return True


def _slots(entry: IndexedFile) -> range:
    return range(entry.slots.start, entry.slots.stop)
