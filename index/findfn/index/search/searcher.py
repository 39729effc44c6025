"""Answer queries from the catalog, with hits that are true of the files as they are now."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.index.files.stamps import Stamp, stamp_of
from findfn.index.hit import ColumnUnit, Hit
from findfn.index.indexing.inbox import Inbox
from findfn.index.query import Query
from findfn.index.search.evidence import Columns
from findfn.index.search.filters import Filters
from findfn.index.search.ranking import Ranker, Ranking
from findfn.index.storage.catalog import Catalog, IndexedFile
from findfn.parsing.unit import Position

_SETTLE_SECONDS = 1.0
_MOST_ROUNDS = 3
_LONG_METHOD_LINES = 15


class Searcher:
    def __init__(
        self, roots: Sequence[Path], ranker: Ranker, catalog: Catalog, inbox: Inbox
    ) -> None:
        self._ranker, self._catalog, self._inbox = ranker, catalog, inbox
        self._allowed = Filters(catalog, roots).allowed

    def search(self, query: Query) -> list[Hit]:
        if not query.text:
            return []
        return self._fresh_hits(lambda: self._ranker.rank(query, self._allowed(query)), query.limit)

    def prepare(self, query: Query) -> None:
        """Load in the background what a first search would wait for."""
        if query.text:
            self._ranker.prepare(query)

    def shortlist(self, query: Query) -> tuple[list[Hit], Columns, list[tuple[int, ...]]]:
        """The candidates, their evidence and their passages, for fitting the ranker's weights."""
        with self._catalog.lock:
            slots, columns, matches = self._ranker.shortlist_for_fitting(query)
            hits = [
                self._hit(slot, 0, line)
                for slot, line in zip(slots, matches.best_lines(), strict=True)
            ]
            return hits, columns, [self._ranker.passage(slot) for slot in slots]

    def similar(
        self, file: str, line: int, column: int | None, unit: ColumnUnit, query: Query
    ) -> list[Hit]:
        """Units like the innermost one at a position, within the query's filters."""
        catalog = self._catalog
        if (entry := catalog.files.get(file)) and self._is_stale(entry):
            self._inbox.changed([file])

        def rank() -> Ranking:
            slot = self._unit_at(file, line, column, unit)
            allowed = self._allowed(query)
            # The units around and inside it share its text, which is no likeness worth showing.
            start, end = catalog.details(slot).range
            for other in _slots(catalog.files[file]):
                span = catalog.details(other).range
                allowed[other] &= span.end <= start or span.start >= end
            return self._ranker.similar(slot, allowed)

        return self._fresh_hits(rank, query.limit)

    def _unit_at(self, file: str, line: int, column: int | None, unit: ColumnUnit) -> int:
        entry = self._catalog.files.get(file)
        if entry is None or entry.skipped:
            reason = entry.skipped if entry else "not yet read, ignored, or outside the workspace"
            raise FindfnError(f"{file} is not in the index: {reason}")
        spans = {slot: self._catalog.details(slot).range for slot in _slots(entry)}
        on_line = [slot for slot, span in spans.items() if span.start.line <= line <= span.end.line]
        if not on_line:
            raise FindfnError(f"there is no code at line {line + 1} of {entry.path}")

        def holds_column(slot: int) -> bool:
            start, end = ((point.line, getattr(point, unit)) for point in spans[slot])
            return column is None or start <= (line, column) <= end

        def depth(slot: int) -> tuple[bool, Position, int, int]:
            start, end = spans[slot]
            return holds_column(slot), start, -end.line, -end.utf8

        return max(on_line, key=depth)

    def _fresh_hits(self, rank: Callable[[], Ranking], limit: int) -> list[Hit]:
        """A file that changed unannounced is read again. If that takes long, it is left out."""
        # Each stale file's indexed stamp, and its ctime when it was found so. Some files never hold
        # still, so any version from then on will do.
        wanted: dict[str, tuple[Stamp, float]] = {}

        def is_recent(entry: IndexedFile) -> bool:
            old, ctime = wanted.get(entry.file, (entry.stamp, 0))
            return not entry.is_buffer and entry.stamp != old and entry.stamp[2] >= ctime

        for _ in range(_MOST_ROUNDS):
            self._inbox.settle(_SETTLE_SECONDS)
            hits, stale = [], dict[str, Stamp]()
            with self._catalog.lock:
                slots, scores, best_lines = rank()
                for slot, score in zip(slots.tolist(), scores.tolist(), strict=True):
                    entry = self._catalog.owner(slot)
                    if entry.file in stale or (self._is_stale(entry) and not is_recent(entry)):
                        stale[entry.file] = entry.stamp
                        continue
                    hits.append(self._hit(slot, score, best_lines.get(slot)))
                    if len(hits) == limit:
                        break
            if not (new := stale.keys() - wanted.keys()):
                break
            wanted |= {file: (stale[file], _ctime(file)) for file in new}
            self._inbox.changed(new)
        return hits

    def _hit(self, slot: int, score: float, best_line: int | None) -> Hit:
        entry, unit = self._catalog.owner(slot), self._catalog.details(slot)
        first, last = unit.range.start.line, unit.range.end.line
        if unit.kind == "method":
            line = first + best_line if best_line and last - first >= _LONG_METHOD_LINES else None
        else:
            line = min(first + best_line, last) if best_line is not None and last > first else None
        return Hit(entry.file, entry.language, round(score, 5), unit, line)

    def _is_stale(self, entry: IndexedFile) -> bool:
        if self._inbox.is_urgent(entry.file):
            return True
        try:
            return not entry.is_buffer and stamp_of(os.lstat(entry.file)) != entry.stamp
        except OSError:
            return True


def _ctime(file: str) -> float:
    try:
        return os.lstat(file).st_ctime_ns
    except OSError:
        return math.inf


def _slots(entry: IndexedFile) -> range:
    return range(entry.slots.start, entry.slots.stop)
