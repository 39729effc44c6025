"""Which units a query's filters let through."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from findfn.index.library import Library
from findfn.index.query import Query
from findfn.index.search.globs import Glob
from findfn.index.storage.segment import Segment
from findfn.index.storage.view import Mask, View
from findfn.parsing.origin import Origin
from findfn.parsing.unit import KIND_NAMES


class Filters:
    """Remembers the last filters' verdict on each segment, as they seldom change between searches."""

    def __init__(self, roots: Mapping[Path, str]) -> None:
        """Each root has the name that an editor shows before its paths, if it has one."""
        self._roots = list(roots)
        # Inner roots come first.
        self._prefixes = sorted(
            ((os.path.join(root, ""), name) for root, name in roots.items()), reverse=True
        )
        self._last: object = None
        self._verdicts = WeakKeyDictionary[Segment, Mask]()

    def allowed(self, view: View, query: Query) -> Mask:
        allowed = view.alive.copy()
        if query.paths or query.languages:
            allowed &= np.concatenate([np.empty(0, bool), *self._by_file(view, query)])
        if query.scope == "libraries":
            allowed &= view.origin & Origin.LIBRARY.value != 0
        for kinds in query.kinds:
            allowed &= np.array([kind in kinds for kind in KIND_NAMES])[view.kind]
        return allowed

    def _by_file(self, view: View, query: Query) -> Iterator[Mask]:
        def paths() -> Iterator[str]:
            for each in view.files():
                yield from self._paths(each.file, each.version.path, each.library)

        texts = {text for group in query.paths for text in group}
        globs = {text: Glob(text.removeprefix("!"), self._roots, paths) for text in sorted(texts)}
        state = (query.paths, query.languages, [glob.lines for glob in globs.values()])
        if state != self._last:
            self._last, self._verdicts = state, WeakKeyDictionary()

        def passes(file: str, paths: Sequence[str], group: Sequence[str]) -> bool:
            matched = [text[0] != "!" for text in group if globs[text].matches(file, paths)]
            return all(matched) and (bool(matched) or all(text[0] == "!" for text in group))

        def passes_all(segment: Segment, index: int) -> bool:
            file, home = segment.file_name(index), segment.home_of(index)
            paths = self._paths(file, segment.versions[index].path, home.library if home else None)
            return all(passes(file, paths, group) for group in query.paths)

        for segment in view.segments:
            if segment not in self._verdicts:
                verdicts = [
                    all(version.language in names for names in query.languages)
                    and (not query.paths or passes_all(segment, index))
                    for index, version in enumerate(segment.versions)
                ]
                self._verdicts[segment] = segment.for_each_row(np.array(verdicts, bool))
            yield self._verdicts[segment]

    def _paths(self, file: str, stored_path: str, library: Library | None) -> list[str]:
        """Globs start at the root or its name, though a repository's paths start at its top."""
        if library:
            return [stored_path, f"{library.name}/{stored_path}"]
        for prefix, name in self._prefixes:
            if file.startswith(prefix):
                path = file[len(prefix) :].replace(os.sep, "/")
                return [path, f"{name}/{path}"] if name else [path]
        return [stored_path]
