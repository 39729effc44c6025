"""Which slots a query's `path` and `language` filters let through."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pathspec import GitIgnoreSpec

from findfn.index.catalog import Catalog, IndexedFile
from findfn.index.query import Query
from findfn.index.walk import is_within
from findfn.parsing.errors import FindfnError
from findfn.parsing.file_types import type_names

# Each one multiplies the work of matching.
_MAX_WILDCARDS = 6


class Filters:
    """Remembers the last filters' verdict on each file, as they seldom change between searches."""

    def __init__(self, catalog: Catalog, roots: Sequence[Path]) -> None:
        self._catalog, self._roots = catalog, roots
        self._last: object = None
        self._verdicts: dict[str, bool] = {}
        self._mask: tuple[object, NDArray[np.bool_]] = (None, np.empty(0, bool))

    def allowed(self, query: Query) -> NDArray[np.bool_]:
        catalog = self._catalog
        if not query.paths and not query.languages:
            return catalog["alive"].copy()
        state = (query.paths, query.languages, catalog.version)
        if state != self._mask[0]:
            self._mask = (state, self._work_out(query))
        return self._mask[1].copy()

    def _work_out(self, query: Query) -> NDArray[np.bool_]:
        matchers = [_path_matcher(globs, self._roots) for globs in query.paths]
        if query.paths != self._last:
            self._last, self._verdicts = query.paths, {}
        languages = set(type_names()).intersection(*query.languages)
        allowed = np.zeros_like(self._catalog["alive"])
        for file, entry in self._catalog.files.items():
            if entry.language in languages and entry.slots.stop > entry.slots.start:
                if file not in self._verdicts:
                    self._verdicts[file] = all(matches(entry) for matches in matchers)
                if self._verdicts[file]:
                    allowed[entry.slots] = True
        return allowed


def _path_matcher(globs: Sequence[str], roots: Sequence[Path]) -> Callable[[IndexedFile], bool]:
    """A glob reads as a line of `.gitignore` does. A path to a folder or file is also itself."""
    if any(len(re.findall(r"\*+", glob)) > _MAX_WILDCARDS for glob in globs):
        raise FindfnError(f"path has more than {_MAX_WILDCARDS} wildcards")
    lines = [re.sub(r"^(!?)\./", r"\1/", glob.replace(os.sep, "/")) for glob in globs]
    if all(line.startswith("!") for line in lines):
        lines.insert(0, "*")
    try:
        spec = GitIgnoreSpec.from_lines(sorted(lines, key=lambda line: line.startswith("!")))
        places = {os.path.realpath(root / glob) for root in roots for glob in globs}
    except (ValueError, re.error) as error:
        raise FindfnError(f"path is not a valid glob: {error}") from error

    def matches(entry: IndexedFile) -> bool:
        verdict = spec.check_file(entry.path).include
        return is_within(entry.file, places) if verdict is None else verdict

    return matches
