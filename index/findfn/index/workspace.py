"""The index as its users see it: some folders, kept searchable in the background."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from findfn.base.errors import FindfnError
from findfn.base.pool import Pool
from findfn.encoder.folder import BUNDLED, ModelError
from findfn.index.excerpts import Excerpts
from findfn.index.files.explain import why_empty, why_left_out
from findfn.index.files.walk import is_within, walk
from findfn.index.files.watcher import Watcher
from findfn.index.hit import ColumnUnit, Hit
from findfn.index.indexing.inbox import Inbox
from findfn.index.machinery import Machinery
from findfn.index.query import Query
from findfn.index.search.searcher import NotIndexedError, Searcher
from findfn.index.search.warming import warm_up
from findfn.index.settings import Settings
from findfn.index.status import PathStatus, Status
from findfn.index.storage.view import IndexedFile, View
from findfn.parsing.unit import KIND_NAMES

_log = logging.getLogger(__name__)
_SCAN_SECONDS = 2


def _is_worth_searching(entry: IndexedFile) -> bool:
    """A rule that hides everything else does not keep an index from being empty."""
    return bool(entry.ids) and os.path.basename(entry.file) != ".gitignore"


class Workspace:
    """Safe to call from any thread. Paths are absolute, with links resolved.

    Report changes to `inbox`. With no roots, the buffers given to it are all there is to search.
    One that is to `watch` runs in the background, and its workers give way to other programs.
    """

    def __init__(
        self,
        roots: Sequence[Path],
        settings: Settings,
        watch: bool = False,
        fill_graph: bool = False,
        on_stir: Callable[[], object] = lambda: None,
    ) -> None:
        self.roots, self.settings = list(dict.fromkeys(roots)), settings
        self.inbox = Inbox(on_stir)
        self._watch, self._fill_graph = watch, fill_graph
        self._parts: Machinery | None = None
        # Why the folders gave nothing, as of which scan. Finding out walks them.
        self._emptiness = (-1, "")
        self._wrong_setting = ""
        self._opened = threading.Event()
        self._thread = threading.Thread(target=self._run, name="findfn-indexer", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, seconds: float = 5) -> None:
        self.inbox.close()
        self._thread.join(seconds)

    def search(self, query: Query) -> list[Hit]:
        return self._listed(partial(self._surveyed(query, query.scope).search, query))

    def similar(
        self, file: str, line: int, column: int | None, unit: ColumnUnit, query: Query
    ) -> list[Hit]:
        # The unit to start from may be the workspace's, wherever its like is sought.
        searcher = self._surveyed(query, "all")
        try:
            return self._listed(partial(searcher.similar, file, line, column, unit, query))
        except NotIndexedError:
            unknown = "not yet read, ignored, or outside the workspace"
            reason = self._machinery().catalog.census()[1].get(file, unknown)
            raise FindfnError(f"{file} is not in the index: {reason}") from None

    def excerpts(self, query: Query) -> Excerpts:
        """Gives the source of the hits that were just found for this query."""
        view = self.searcher(query.scope).corpus.view()
        return Excerpts(view, self.inbox.buffers, query.subject)

    def wait_until_ready(self, seconds: float | None = None, with_graph: bool = False) -> bool:
        """False if the time ran out. Raises the error that stopped indexing, if one did."""
        is_idle = self.inbox.wait_until_idle(seconds, with_graph)
        self._raise_error()
        return is_idle

    def wait_for_libraries(self, seconds: float | None = None) -> bool:
        """Have them indexed. False if the time ran out."""
        libraries = self._machinery().libraries
        libraries.ask()
        return libraries.wait_until_ready(seconds)

    def embed_ahead(self) -> Iterator[int]:
        """Make now the rerankers' vectors that a server makes at idle. Gives how many are left."""
        parts = self._machinery()
        for _ in parts.ahead.steps(parts.catalog.view, partial(Pool, self.settings.workers)):
            yield parts.ahead.pending or 0

    def reread(self) -> None:
        """Read every file again, trusting no stamp."""
        files = self._parts.catalog.files() if self._parts else []
        self.inbox.changed([*map(str, self.roots), *files], urgent=False)

    @property
    def embedded(self) -> int:
        if not (parts := self._parts):
            return 0
        libraries = parts.opened_libraries
        return parts.indexer.embedded + (libraries.embedded if libraries else 0)

    def status(self) -> Status:
        # The state is read first, so the counts that come with `ready` are complete.
        state = "error" if self.inbox.error else "indexing" if self.inbox.is_busy else "ready"
        status = Status(state, self.inbox.error, self._wrong_setting)
        if parts := self._parts:
            if (libraries := parts.opened_libraries) and libraries.is_asked_for:
                status.libraries = libraries.status()
            status.embedded = self.embedded
            status.files, status.skipped = parts.catalog.census()
            view = parts.catalog.view()
            status.methods = sum(part.methods for part in view.parts)
            status.units, status.graph_pending = view.units, parts.graph.pending(view)
            ahead = parts.ahead.pending
            is_planned = ahead is not None or not (self._watch and self._fill_graph)
            status.idle_pending = status.graph_pending + (
                (ahead or 0) if is_planned else view.units
            )
            status.files_pending = len(parts.indexer.unfinished)
            if state == "ready" and not any(map(_is_worth_searching, view.files())):
                status.message = self._why_empty(status, parts.indexer.scans)
        return status

    def status_of(self, path: str) -> PathStatus:
        """Of a file or a folder. Links below the root are not resolved in `path`."""
        self.wait_until_ready()
        if reason := self.status().skipped.get(path):
            return PathStatus(reason=reason)
        view = self.view()
        entries = [e for e in view.files() if not e.version.skipped and is_within(e.file, [path])]
        kinds = Counter(kind for e in entries for kind in view.kind[e.ids].tolist())
        if entries:
            return PathStatus("", len(entries), {KIND_NAMES[k]: kinds[k] for k in sorted(kinds)})
        return PathStatus(reason=self._why_left_out(path))

    def view(self) -> View:
        """All that is indexed at this moment."""
        return self._machinery().catalog.view()

    def searcher(self, scope: str = "workspace") -> Searcher:
        return self._machinery().searcher(scope)

    def prepare(self, query: Query) -> None:
        """Load in the background what a first search would wait for."""
        if query.text and query.ranker == "hybrid":
            warm_up(query.subject)

    def _surveyed(self, query: Query, scope: str) -> Searcher:
        """The searcher of `scope`, or the workspace's if the query wants no libraries."""
        if not query.wants_libraries:
            return self.searcher()
        libraries = self._machinery().libraries
        libraries.ask()
        libraries.survey()
        return self.searcher(scope)

    def _machinery(self) -> Machinery:
        """Waits for the model to load."""
        self._opened.wait()
        self._raise_error()
        assert self._parts
        return self._parts

    def _listed(self, find: Callable[[], list[Hit]]) -> list[Hit]:
        """Until the first scan ends, the index may hold files that are now ignored or excluded."""
        was_scanned = self.inbox.is_scanned
        hits = find()
        if was_scanned or not hits:
            return hits
        files = {hit.file for hit in hits if not hit.library}
        listed = {
            file
            for root in self.roots
            for file in walk(root, files, self.settings.of(root).exclude).files
        }
        if left_out := files - listed - self.inbox.buffers.keys():
            self.inbox.wait_for_scan(_SCAN_SECONDS)
            kept = files - left_out
            hits = [
                hit for hit in find() if self.inbox.is_scanned or hit.library or hit.file in kept
            ]
        return hits

    def _why_left_out(self, path: str) -> str:
        holders = filter(Path(path).is_relative_to, self.roots)
        root = max(holders, key=lambda root: len(root.parts), default=self.roots[0])
        if reason := why_left_out(root, path, self.settings.of(root).exclude):
            return reason
        return "none of its files is read" if os.path.isdir(path) else "not yet read"

    def _why_empty(self, status: Status, scans: int) -> str:
        if self._emptiness[0] != scans:
            reasons = (why_empty(root, self.settings.of(root).exclude) for root in self.roots)
            self._emptiness = scans, " ".join(reasons)
        reason = self._emptiness[1] or "No folder is open, and no open file holds any code."
        return f"{reason} Skipped: {status.reasons}." if status.skipped else reason

    def _raise_error(self) -> None:
        if self.inbox.error:
            raise FindfnError(self.inbox.error)

    def _run(self) -> None:
        watcher = Watcher(self.roots, self.inbox.suspect) if self._watch and self.roots else None
        try:
            self._parts = Machinery(
                self.roots, self.settings, self.inbox, watcher, self._watch, self._fill_graph
            )
            self._opened.set()
            if self._watch and self._fill_graph:
                work = self._parts.embed_ahead_at_idle
                threading.Thread(target=work, name="findfn-ahead", daemon=True).start()
            self._parts.indexer.run()
        except FindfnError as error:
            if isinstance(error, ModelError) and error.args[0] == self.settings.model != BUNDLED:
                self._wrong_setting = "model"
            self.inbox.close(str(error))
        except Exception as error:
            _log.exception("indexing stopped")
            self.inbox.close(f"indexing stopped: {error!r}")
        finally:
            self._opened.set()
            if self._parts and self._parts.opened_libraries:
                self._parts.opened_libraries.close()
            if watcher:
                watcher.close()
