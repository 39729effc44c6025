"""Put the parts of one workspace together."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from findfn.base.pool import Pool
from findfn.encoder.folder import ModelFolder
from findfn.index.building import BUILDER
from findfn.index.building.jobs import Recipe
from findfn.index.files.walk import top_of
from findfn.index.files.watcher import Watcher
from findfn.index.indexing.inbox import Inbox
from findfn.index.indexing.indexer import Indexer
from findfn.index.indexing.scanner import Scanner
from findfn.index.model import Model
from findfn.index.search.ranking import Ranker
from findfn.index.search.searcher import Searcher
from findfn.index.settings import Settings
from findfn.index.storage.cache import open_store, prune_unused_stores, version_of
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.store import Store
from findfn.index.vectors.graph import Graph
from findfn.parsing.origin import Origin, origin_of_path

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
                if in_background:
                    _adopt_unchecked(store, roots, catalog)
            model = loading.result()

        # In `examples/shop`, being an example sets no unit apart.
        usual = Origin.PRODUCT
        for root, top in tops.items():
            usual |= origin_of_path((root / "any").relative_to(top).as_posix())
        name = f"graph-{xxh3_64_hexdigest(os.fsencode(os.pathsep.join(sorted(map(str, roots)))))}"
        file = stores[0].folder / name if stores else None
        threads = 1 if in_background else settings.workers
        self.graph = graph = Graph(catalog, folder.dimension, file, usual, threads)
        self.searcher = Searcher(
            roots, lambda view: Ranker(view, graph, model, usual), catalog, inbox
        )
        scanner = Scanner(tops, settings, inbox.wait_for_searches)
        pool = Pool(settings.workers, is_polite=in_background, preload=BUILDER)
        self.indexer = Indexer(
            stores, scanner, recipe, pool, inbox, catalog, graph if fill_graph else None, watcher
        )


def _adopt_unchecked(store: Store, roots: Sequence[Path], catalog: Catalog) -> None:
    """So that a search need not wait for the first scan. It checks each of its hits anyway."""
    prefixes = tuple(os.path.join(root, "") for root in roots)
    files = {file for segment in store.segments() for file in segment.files}
    catalog.update(dict(store.copies({file for file in files if file.startswith(prefixes)})))


def _load(folder: ModelFolder) -> Model:
    folder.verify()
    key = folder.path, folder.fingerprint
    if (model := _last_model.get(key)) is None:
        model = Model(folder)
        model.embed_query("a trial run")
        _last_model.clear()
        _last_model[key] = model
    return model
