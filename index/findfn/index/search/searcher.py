"""Answer queries, with hits that are true of the files as they are now."""

import logging
import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from findfn.base.errors import FindfnError
from findfn.base.memory import release_when_quiet
from findfn.base.system import file_stamp
from findfn.index.corpus import Corpus
from findfn.index.files.stamps import Stamp
from findfn.index.hit import ColumnUnit, Hit
from findfn.index.query import Query
from findfn.index.search.filters import Filters
from findfn.index.search.hits import hits_at
from findfn.index.search.order import Ranking
from findfn.index.search.ranking import Ranker
from findfn.index.search.stopwatch import Stopwatch
from findfn.index.storage.view import IndexedFile, View
from findfn.parsing.unit import Position

_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 1.0
_MOST_ROUNDS = 3


class NotIndexedError(LookupError):
    pass


class Searcher:
    def __init__(
        self,
        roots: Mapping[Path, str],
        ranker: Callable[[View], Ranker],
        corpus: Corpus,
        searching: AbstractContextManager[object],
    ) -> None:
        """`searching` is held during a search, so that background work can give way."""
        self.ranker, self.corpus, self._searching = ranker, corpus, searching
        self._allowed = Filters(roots).allowed

    def search(self, query: Query) -> list[Hit]:
        if query.fallback and not self._allowed(self.corpus.view(), query).any():
            query = query.fallback

        def rank(view: View, watch: Stopwatch) -> Ranking:
            return self.ranker(view).rank(query, self._allowed(view, query), watch)

        return self._answer(rank, query) if query.text else []

    def similar(
        self, file: str, line: int, column: int | None, columns: ColumnUnit, query: Query
    ) -> list[Hit]:
        """Units like the innermost one at a position, within the query's filters."""
        if (entry := self.corpus.view().file(file)) and self.corpus.is_stale(entry):
            self.corpus.changed([entry])

        def rank(view: View, watch: Stopwatch) -> Ranking:
            if (entry := view.file(file)) is None or entry.version.skipped:
                raise NotIndexedError(file)
            unit_id = _unit_at(view, entry, line, column, columns)
            allowed = self._allowed(view, query)
            # The units around and inside it share its text, so they would always come first.
            start, end = view.details(unit_id).range
            for other in entry.ids:
                span = view.details(other).range
                allowed[other] &= span.end <= start or span.start >= end
            return self.ranker(view).similar(unit_id, allowed, query.explain)

        return self._answer(rank, query)

    def _answer(self, rank: Callable[[View, Stopwatch], Ranking], query: Query) -> list[Hit]:
        watch = Stopwatch()
        view, ranking, places = self._fresh(rank, query.limit, watch)
        hits = hits_at(view, ranking, places, watch.milliseconds if query.explain else None)
        release_when_quiet()
        _log.debug("searched: %s", watch)
        return hits

    def _fresh(
        self, rank: Callable[[View, Stopwatch], Ranking], limit: int, watch: Stopwatch
    ) -> tuple[View, Ranking, list[int]]:
        """With the places in the ranking to show.

        A file that changed unannounced is read again. If that takes long, it is left out.
        """
        # For each stale file: the stamp in the index, and its ctime when this search found it stale.
        # Some files change all the time, so any version read after that moment is accepted.
        wanted: dict[str, tuple[Stamp, float]] = {}

        def is_recent(entry: IndexedFile) -> bool:
            stamp = entry.version.stamp
            old, ctime = wanted.get(entry.file, (stamp, 0))
            return not (entry.is_buffer or entry.library) and stamp != old and stamp[2] >= ctime

        # Taking a view detects damaged segments, so that `settle` waits for their files.
        self.corpus.view()
        for _ in range(_MOST_ROUNDS):
            self.corpus.settle(_SETTLE_SECONDS)
            watch.lap("waiting for edits")
            places, stale = [], dict[str, IndexedFile]()
            with self._searching:
                ranking = rank(view := self.corpus.view(), watch)
                for place, unit_id in enumerate(ranking.ids.tolist()):
                    entry = view.owner(unit_id)
                    if entry.file in stale or (
                        self.corpus.is_stale(entry) and not is_recent(entry)
                    ):
                        stale[entry.file] = entry
                        continue
                    places.append(place)
                    if len(places) == limit:
                        break
            watch.lap("checking files")
            if not (new := stale.keys() - wanted.keys()):
                break
            wanted |= {file: (stale[file].version.stamp, _ctime(file)) for file in new}
            self.corpus.changed([stale[file] for file in new])
        return view, ranking, places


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


def _ctime(file: str) -> float:
    try:
        return file_stamp(file)[2]
    except OSError:
        return math.inf
