"""Which units a query's `path`, `language` and `kind` filters let through."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from findfn.index.query import Query
from findfn.index.search.globs import Glob
from findfn.index.storage.segment import Segment
from findfn.index.storage.view import Mask, View
from findfn.parsing.unit import KIND_NAMES


class Filters:
    """Remembers the last filters' verdict on each segment, as they seldom change between searches."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        # Inner roots come first.
        self._prefixes = sorted((os.path.join(root, "") for root in roots), reverse=True)
        self._last: object = None
        self._verdicts = WeakKeyDictionary[Segment, Mask]()

    def allowed(self, view: View, query: Query) -> Mask:
        allowed = view.alive.copy()
        if query.paths or query.languages:
            allowed &= np.concatenate([np.empty(0, bool), *self._by_file(view, query)])
        for kinds in query.kinds:
            allowed &= np.array([kind in kinds for kind in KIND_NAMES])[view.kind]
        return allowed

    def _by_file(self, view: View, query: Query) -> Iterator[Mask]:
        def paths() -> Iterator[str]:
            return (self._path(each.file, each.version.path) for each in view.files())

        texts = {text for group in query.paths for text in group}
        globs = {text: Glob(text.removeprefix("!"), self._roots, paths) for text in sorted(texts)}
        state = (query.paths, query.languages, [glob.lines for glob in globs.values()])
        if state != self._last:
            self._last, self._verdicts = state, WeakKeyDictionary()

        def passes(file: str, path: str, group: Sequence[str]) -> bool:
            matched = [text[0] != "!" for text in group if globs[text].matches(file, path)]
            return all(matched) and (bool(matched) or all(text[0] == "!" for text in group))

        for segment in view.segments:
            if segment not in self._verdicts:
                verdicts = [
                    all(version.language in names for names in query.languages)
                    and all(passes(file, self._path(file, version.path), g) for g in query.paths)
                    for file, version in zip(segment.files, segment.versions, strict=True)
                ]
                self._verdicts[segment] = segment.for_each_row(np.array(verdicts, bool))
            yield self._verdicts[segment]

    def _path(self, file: str, stored_path: str) -> str:
        """Globs start at the root, though a repository's paths start at its top."""
        prefix = next(filter(file.startswith, self._prefixes), None)
        return file[len(prefix) :].replace(os.sep, "/") if prefix else stored_path
