"""The index as its users see it: some folders, kept searchable in the background."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from findfn.base.errors import FindfnError
from findfn.base.pool import Pool
from findfn.encoder.folder import ModelFolder
from findfn.encoder.reranker import bundled_reranker
from findfn.index.files.explain import why_empty, why_left_out
from findfn.index.files.walk import is_within
from findfn.index.files.watcher import Watcher
from findfn.index.hit import ColumnUnit, Hit
from findfn.index.indexing.inbox import Inbox
from findfn.index.indexing.indexer import Indexer
from findfn.index.model import Model
from findfn.index.query import Query
from findfn.index.search.ranking import Ranker
from findfn.index.search.searcher import Searcher
from findfn.index.settings import Settings
from findfn.index.status import PathStatus, Status
from findfn.index.storage.cache import prune_unused_stores, store_folder, version_of
from findfn.index.storage.catalog import Catalog, IndexedFile
from findfn.index.storage.shelf import Shelf
from findfn.index.storage.store import Store
from findfn.index.vectors.graph import Graph
from findfn.parsing.unit import KIND_NAMES

_log = logging.getLogger(__name__)
# Kept for the next workspace, which opens whenever a setting or a folder changes.
_last_model: dict[tuple[Path, str], Model] = {}


@dataclass
class _Parts:
    catalog: Catalog
    graph: Graph
    indexer: Indexer
    searcher: Searcher


def is_too_wide(root: Path) -> bool:
    """A home folder, or anything above one, is no project."""
    return root == root.parent or Path.home().resolve().is_relative_to(root)


def _is_worth_searching(entry: IndexedFile) -> bool:
    """A rule that hides everything else does not keep an index from being empty."""
    return entry.slots.stop > entry.slots.start and os.path.basename(entry.file) != ".gitignore"


def _load(folder: ModelFolder) -> Model:
    key = folder.path, folder.fingerprint
    if (model := _last_model.get(key)) is None:
        model = Model(folder)
        model.embed_query("a trial run")
        _last_model.clear()
        _last_model[key] = model
    return model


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
        self._parts: _Parts | None = None
        # Why the folders gave nothing, as of which scan. Finding out walks them.
        self._emptiness = (-1, "")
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
        return self.searcher().search(query)

    def similar(
        self, file: str, line: int, column: int | None, unit: ColumnUnit, query: Query
    ) -> list[Hit]:
        return self.searcher().similar(file, line, column, unit, query)

    def wait_until_ready(self, seconds: float | None = None, with_graph: bool = False) -> bool:
        """False if the time ran out. Raises the error that stopped indexing, if one did."""
        is_idle = self.inbox.wait_until_idle(seconds, with_graph)
        self._raise_error()
        return is_idle

    def reread(self) -> None:
        """Read every file again, trusting no stamp."""
        files = list(self._parts.catalog.files) if self._parts else []
        self.inbox.changed([*map(str, self.roots), *files], urgent=False)

    @property
    def embedded(self) -> int:
        return self._parts.indexer.embedded if self._parts else 0

    def status(self) -> Status:
        # The state is read first, so the counts that come with `ready` are complete.
        state = "error" if self.inbox.error else "indexing" if self.inbox.is_busy else "ready"
        status = Status(state, self.inbox.error, embedded=self.embedded)
        if parts := self._parts:
            with parts.catalog.lock:
                status.skipped = dict(parts.catalog.skipped)
                status.files = len(parts.catalog.files) - len(status.skipped)
                status.methods, status.units = parts.catalog.methods, parts.catalog.units
                status.graph_pending = parts.graph.pending()
                is_empty = not any(map(_is_worth_searching, parts.catalog.files.values()))
            status.files_pending = len(parts.indexer.unfinished)
            if state == "ready" and is_empty:
                status.message = self._why_empty(status, parts.indexer.scans)
        return status

    def status_of(self, path: str) -> PathStatus:
        """Of a file or a folder. Links below the root are not resolved in `path`."""
        self.wait_until_ready()
        assert self._parts
        catalog = self._parts.catalog
        with catalog.lock:
            if reason := catalog.skipped.get(path):
                return PathStatus(reason=reason)
            entries = [
                entry
                for file, entry in catalog.files.items()
                if not entry.skipped and is_within(file, [path])
            ]
            kinds = Counter(kind for e in entries for kind in catalog["kind"][e.slots].tolist())
        if entries:
            return PathStatus("", len(entries), {KIND_NAMES[k]: kinds[k] for k in sorted(kinds)})
        return PathStatus(reason=self._why_left_out(path))

    def searcher(self) -> Searcher:
        """Waits for the model to load."""
        self._opened.wait()
        self._raise_error()
        assert self._parts
        return self._parts.searcher

    def _why_left_out(self, path: str) -> str:
        holders = filter(Path(path).is_relative_to, self.roots)
        root = max(holders, key=lambda root: len(root.parts), default=self.roots[0])
        if reason := why_left_out(root, path, self.settings.exclude):
            return reason
        return "none of its files is read" if os.path.isdir(path) else "not yet read"

    def _why_empty(self, status: Status, scans: int) -> str:
        if self._emptiness[0] != scans:
            reasons = (why_empty(root, self.settings.exclude) for root in self.roots)
            self._emptiness = scans, " ".join(reasons)
        reason = self._emptiness[1] or "No folder is open, and no open file holds any code."
        return f"{reason} Skipped: {status.reasons}." if status.skipped else reason

    def _raise_error(self) -> None:
        if self.inbox.error:
            raise FindfnError(self.inbox.error)

    def _run(self) -> None:
        watcher = Watcher(self.roots, self.inbox.suspect) if self._watch and self.roots else None
        try:
            self._parts = self._open(watcher)
            self._opened.set()
            self._parts.indexer.run()
        except FindfnError as error:
            self.inbox.close(str(error))
        except Exception as error:
            _log.exception("indexing stopped")
            self.inbox.close(f"indexing stopped: {error!r}")
        finally:
            self._opened.set()
            if watcher:
                watcher.close()

    def _open(self, watcher: Watcher | None) -> _Parts:
        folder = ModelFolder(self.settings.model)
        folder.verify()
        model = _load(folder)
        version = version_of(folder)
        stores = {root: Store(store_folder(root, version)) for root in self.roots}
        for store in stores.values():
            with suppress(OSError):
                os.utime(store.folder)
        prune_unused_stores()
        home = stores[self.roots[0]].folder if stores else None
        catalog = Catalog(folder.dimension, Shelf(home))
        graph = Graph(catalog, home)
        filled = graph if self._fill_graph else None
        pool = Pool(self.settings.workers, is_polite=self._watch)
        indexer = Indexer(
            stores, self.settings, version, self.inbox, catalog, filled, watcher, pool
        )
        ranker = Ranker(catalog, graph, model, bundled_reranker())
        return _Parts(catalog, graph, indexer, Searcher(self.roots, ranker, catalog, self.inbox))
