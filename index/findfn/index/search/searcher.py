"""Answer queries, with hits that are true of the files as they are now."""

import math
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from findfn.base.errors import FindfnError
from findfn.index.files.stamps import Stamp, stamp_of
from findfn.index.hit import ColumnUnit, Hit
from findfn.index.query import Query
from findfn.index.search.cascade import Shortlist
from findfn.index.search.filters import Filters
from findfn.index.search.ranking import Ranker, Ranking
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.view import IndexedFile, View
from findfn.parsing.unit import Position

_SETTLE_SECONDS = 1.0
_MOST_ROUNDS = 3
_UNLIKELY = 0.25
_LONG_METHOD_LINES = 15


class Indexing(Protocol):
    """What a search needs of the indexer."""

    # Held during a search, so that background work can give way.
    @property
    def searching(self) -> AbstractContextManager[object]: ...

    def is_urgent(self, file: str) -> bool: ...

    def changed(self, paths: Collection[str]) -> None: ...

    def settle(self, seconds: float) -> None: ...


class Searcher:
    def __init__(
        self,
        roots: Mapping[Path, str],
        ranker: Callable[[View], Ranker],
        catalog: Catalog,
        indexing: Indexing,
    ) -> None:
        self._ranker, self._catalog, self._indexing = ranker, catalog, indexing
        self._allowed = Filters(roots).allowed

    def search(self, query: Query) -> list[Hit]:
        def rank(view: View) -> Ranking:
            return self._ranker(view).rank(query, self._allowed(view, query))

        return self._fresh_hits(rank, query.limit, query.subject) if query.text else []

    def shortlist(self, query: Query) -> tuple[list[Hit], Shortlist]:
        """The candidates and their evidence, for fitting the ranker's weights."""
        ranked, shortlist = self._ranker(view := self._catalog.view()).shortlist_for_fitting(query)
        return [_hit(view, at, 0, ranked.best_lines[at]) for at in ranked.ids.tolist()], shortlist

    def similar(
        self, file: str, line: int, column: int | None, columns: ColumnUnit, query: Query
    ) -> list[Hit]:
        """Units like the innermost one at a position, within the query's filters."""
        if (entry := self._catalog.view().file(file)) and self._is_stale(entry):
            self._indexing.changed([file])

        def rank(view: View) -> Ranking:
            if (entry := view.file(file)) is None or entry.version.skipped:
                unknown = "not yet read, ignored, or outside the workspace"
                reason = self._catalog.census()[1].get(file, unknown)
                raise FindfnError(f"{file} is not in the index: {reason}")
            unit_id = _unit_at(view, entry, line, column, columns)
            allowed = self._allowed(view, query)
            # The units around and inside it share its text, so they would always come first.
            start, end = view.details(unit_id).range
            for other in entry.ids:
                span = view.details(other).range
                allowed[other] &= span.end <= start or span.start >= end
            return self._ranker(view).similar(unit_id, allowed)

        return self._fresh_hits(rank, query.limit)

    def _fresh_hits(self, rank: Callable[[View], Ranking], limit: int, text: str = "") -> list[Hit]:
        """A file that changed unannounced is read again. If that takes long, it is left out."""
        # For each stale file: the stamp in the index, and its ctime when this search found it stale.
        # Some files change all the time, so any version read after that moment is accepted.
        wanted: dict[str, tuple[Stamp, float]] = {}

        def is_recent(entry: IndexedFile) -> bool:
            stamp = entry.version.stamp
            old, ctime = wanted.get(entry.file, (stamp, 0))
            return not entry.is_buffer and stamp != old and stamp[2] >= ctime

        # Taking a view detects damaged segments, so that `settle` waits for their files.
        self._catalog.view()
        for _ in range(_MOST_ROUNDS):
            self._indexing.settle(_SETTLE_SECONDS)
            hits, stale = [], dict[str, Stamp]()
            with self._indexing.searching:
                ids, scores, best_lines = rank(view := self._catalog.view())
                for unit_id, score in zip(ids.tolist(), scores.tolist(), strict=True):
                    entry = view.owner(unit_id)
                    if entry.file in stale or (self._is_stale(entry) and not is_recent(entry)):
                        stale[entry.file] = entry.version.stamp
                        continue
                    hit = _hit(view, unit_id, score, best_lines.get(unit_id))
                    confidence = self._ranker(view).confidence(unit_id, text) if text else score
                    hits.append(replace(hit, confidence=round(min(max(confidence, 0), 1), 3)))
                    if len(hits) == limit:
                        break
            if not (new := stale.keys() - wanted.keys()):
                break
            wanted |= {file: (stale[file], _ctime(file)) for file in new}
            self._indexing.changed(new)
        if text and all(hit.confidence < _UNLIKELY for hit in hits):
            return [replace(hit, no_close_match=True) for hit in hits]
        return hits

    def _is_stale(self, entry: IndexedFile) -> bool:
        if self._indexing.is_urgent(entry.file):
            return True
        try:
            return not entry.is_buffer and stamp_of(os.lstat(entry.file)) != entry.version.stamp
        except OSError:
            return True


def _unit_at(
    view: View, entry: IndexedFile, line: int, column: int | None, columns: ColumnUnit
) -> int:
    spans = {unit_id: view.details(unit_id).range for unit_id in entry.ids}
    on_line = [at for at, span in spans.items() if span.start.line <= line <= span.end.line]
    if not on_line:
        raise FindfnError(f"there is no code at line {line + 1} of {entry.version.path}")

    def depth(unit_id: int) -> tuple[bool, Position, int, int]:
        start, end = spans[unit_id]
        first, last = ((point.line, getattr(point, columns)) for point in (start, end))
        return column is None or first <= (line, column) <= last, start, -end.line, -end.utf8

    return max(on_line, key=depth)


def _hit(view: View, unit_id: int, score: float, best_line: int | None) -> Hit:
    entry, unit = view.owner(unit_id), view.details(unit_id)
    first, last = unit.range.start.line, unit.range.end.line
    if unit.kind == "method":
        line = first + best_line if best_line and last - first >= _LONG_METHOD_LINES else None
    else:
        line = min(first + best_line, last) if best_line is not None and last > first else None
    return Hit(entry.file, entry.version.language, round(score, 5), unit, line)


def _ctime(file: str) -> float:
    try:
        return os.lstat(file).st_ctime_ns
    except OSError:
        return math.inf
