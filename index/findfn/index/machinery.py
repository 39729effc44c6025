"""Put the parts of one workspace together."""

import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from xxhash import xxh3_64_hexdigest

from findfn.base.memory import release_when_quiet
from findfn.base.pool import Pool
from findfn.encoder.folder import ModelFolder
from findfn.index.building import BUILDER
from findfn.index.building.jobs import Recipe
from findfn.index.corpus import Corpus, Joined
from findfn.index.files.walk import top_of
from findfn.index.files.watcher import Watcher
from findfn.index.indexing.inbox import Inbox
from findfn.index.indexing.indexer import Indexer
from findfn.index.indexing.own_code import OwnCode
from findfn.index.indexing.scanner import Scanner
from findfn.index.model import Model
from findfn.index.reranking.ahead import Ahead
from findfn.index.reranking.stored import StoredVectors
from findfn.index.search.ranking import Ranker
from findfn.index.search.searcher import Searcher
from findfn.index.search.warming import warm_up
from findfn.index.settings import Settings
from findfn.index.sources import indexed_bytes, searchable_text
from findfn.index.storage.cache import cache_limit, open_store, prune_unused_stores, version_of
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.store import FILES, Store
from findfn.index.storage.view import IndexedFile, Part, View
from findfn.index.vectors.graph import Graph
from findfn.parsing.origin import Origin, origin_of_path

if TYPE_CHECKING:
    from findfn.index.libraries.libraries import Libraries

_log = logging.getLogger(__name__)
_QUIET_SECONDS = 5
# Kept for the next workspace, which opens whenever a setting or a folder changes.
_last_model: dict[tuple[Path, str], Model] = {}


class Machinery:
    def __init__(
        self,
        roots: Sequence[Path],
        settings: Settings,
        inbox: Inbox,
        watcher: Watcher | None,
        in_background: bool,
        fill_graph: bool,
    ) -> None:
        # A wrong limit is reported now, and not after the indexing.
        cache_limit()
        folder = ModelFolder(settings.model)
        recipe = Recipe(settings.model, folder.dimension, version_of(folder))
        tops = {root: top_of(root) for root in roots}
        stores = [open_store(top, recipe.version) for top in dict.fromkeys(tops.values())]
        prune_unused_stores()
        self.catalog = catalog = Catalog(inbox.changed)
        with ThreadPoolExecutor(1, "findfn-model") as thread:
            loading = thread.submit(_load, folder)
            for store in stores:
                store.refresh()
                _log.info("opened %d segments in %s", len(store.segments()), store.folder)
            if in_background:
                catalog.presumed = View([p for s in stores for p in _presumed_parts(s, roots)])
                if catalog.presumed.units:
                    warm_up("a trial run")
            else:
                # While another process walks the folders.
                _ = [segment.files for store in stores for segment in store.segments()]
            model = loading.result()
        _log.info("loaded the model in %s", folder.path)

        # In `examples/shop`, being an example sets no unit apart.
        usual = Origin.PRODUCT
        for root, top in tops.items():
            usual |= origin_of_path((root / "any").relative_to(top).as_posix())
        name = xxh3_64_hexdigest(os.fsencode(os.pathsep.join(sorted(map(str, roots)))))
        self._stored = StoredVectors([store.folder for store in stores], name)
        self.ahead = Ahead(self._stored, usual, model.words.tokenizer)
        file = stores[0].folder / f"graph-{name}" if stores else None
        threads = 1 if in_background else settings.workers
        self.graph = graph = Graph(catalog, folder, file, usual, threads)
        self._roots, self._settings, self._inbox, self._recipe = roots, settings, inbox, recipe
        self._model, self._usual, self._own = model, usual, OwnCode(catalog, inbox)
        self._new_pool = partial(Pool, settings.workers, is_polite=in_background, preload=BUILDER)
        self._searchers: dict[str, Searcher] = {}
        self.opened_libraries: Libraries | None = None
        scanner = Scanner(tops, settings, inbox.wait_for_searches)
        pool = self._new_pool()
        self.indexer = Indexer(
            stores, scanner, recipe, pool, inbox, catalog, graph if fill_graph else None, watcher
        )

    @cached_property
    def libraries(self) -> "Libraries":
        # Imported here, so that a search of the workspace does not pay for it.
        from findfn.index.libraries.libraries import Libraries

        self.opened_libraries = Libraries(
            self._roots, self._settings, self._recipe, self._new_pool, self._inbox.on_stir
        )
        return self.opened_libraries

    def searcher(self, scope: str) -> Searcher:
        if scope not in self._searchers:
            corpus: Corpus = self._own
            if scope != "workspace":
                corpus = self.libraries if scope == "libraries" else Joined(corpus, self.libraries)
            names = {root: self._settings.of(root).name for root in self._roots}
            self._searchers[scope] = Searcher(names, self._ranker, corpus, self._inbox.searching)
        return self._searchers[scope]

    def embed_ahead_at_idle(self) -> None:
        """Until the inbox closes, with one worker that gives way to other programs."""
        inbox, seen = self._inbox, 0
        while seen := inbox.wait_for_rest(after=seen):
            if self.ahead.pending is None:
                self.ahead.plan(self.catalog.view())
            if inbox.stays_quiet(_QUIET_SECONDS):
                for _ in self.ahead.steps(self.catalog.view, partial(Pool, 1, is_polite=True)):
                    inbox.wait_for_searches()
                    release_when_quiet()
                    if not inbox.wait_for_rest():
                        return

    def _ranker(self, view: View) -> Ranker:
        return Ranker(
            view,
            self.graph,
            self._model,
            self._stored,
            self._usual,
            self._text_of,
            self._documented,
        )

    def _text_of(self, entry: IndexedFile) -> str:
        if entry.library:
            return searchable_text(self.libraries.read(entry))
        return searchable_text(indexed_bytes(entry, self._inbox.buffers))

    def _documented(self) -> View:
        self.libraries.survey()
        return self.searcher("all").corpus.view()


def _presumed_parts(store: Store, roots: Sequence[Path]) -> Iterator[Part]:
    """The newest copy of each file, so that a search need not wait for the first scan."""
    folders = (os.path.join(root, "") for root in roots)
    prefixes = tuple(
        folder.removeprefix(store.base).replace(os.sep, "/")
        for folder in folders
        if folder.startswith(store.base)
    )
    newer: set[str] = set()
    for segment in reversed(store.segments(FILES)):
        paths = [version.path for version in segment.versions]
        live = np.array([path.startswith(prefixes) and path not in newer for path in paths], bool)
        newer.update(paths)
        yield Part.of(segment, live, np.zeros_like(live))


def _load(folder: ModelFolder) -> Model:
    folder.verify()
    key = folder.path, folder.fingerprint
    if (model := _last_model.get(key)) is None:
        model = Model(folder)
        model.embed_query("a trial run")
        _last_model.clear()
        _last_model[key] = model
    return model
