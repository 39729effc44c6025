"""Which slots a query's `path`, `language` and `kind` filters let through."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from findfn.index.query import Query
from findfn.index.search.globs import Glob
from findfn.index.storage.catalog import Catalog, IndexedFile
from findfn.parsing.unit import KIND_NAMES


class Filters:
    """Remembers the last filters' verdict on each file, as they seldom change between searches."""

    def __init__(self, catalog: Catalog, roots: Sequence[Path]) -> None:
        self._catalog, self._roots = catalog, roots
        self._last: object = None
        self._verdicts: dict[str, bool] = {}
        self._mask: tuple[object, NDArray[np.bool_]] = (None, np.empty(0, bool))

    def allowed(self, query: Query) -> NDArray[np.bool_]:
        catalog = self._catalog
        if query.paths or query.languages:
            state = (query.paths, query.languages, catalog.version)
            if state != self._mask[0]:
                self._mask = (state, self._by_file(query))
            allowed = self._mask[1].copy()
        else:
            allowed = catalog["alive"].copy()
        for kinds in query.kinds:
            allowed &= np.array([kind in kinds for kind in KIND_NAMES])[catalog["kind"]]
        return allowed

    def _by_file(self, query: Query) -> NDArray[np.bool_]:
        entries = [e for e in self._catalog.files.values() if e.slots.stop > e.slots.start]
        paths = [entry.path for entry in entries]
        globs = {
            text: Glob(text.removeprefix("!"), self._roots, paths)
            for group in query.paths
            for text in group
        }
        state = (query.paths, [glob.lines for glob in globs.values()])
        if state != self._last:
            self._last, self._verdicts = state, {}

        def passes(entry: IndexedFile, group: Sequence[str]) -> bool:
            matched = [
                text[0] != "!" for text in group if globs[text].matches(entry.file, entry.path)
            ]
            return all(matched) and (bool(matched) or all(text[0] == "!" for text in group))

        allowed = np.zeros_like(self._catalog["alive"])
        for entry in entries:
            if all(entry.language in languages for languages in query.languages):
                if entry.file not in self._verdicts:
                    self._verdicts[entry.file] = all(passes(entry, group) for group in query.paths)
                if self._verdicts[entry.file]:
                    allowed[entry.slots] = True
        return allowed
