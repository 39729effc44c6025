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

# Each one multiplies the work of matching.
_MAX_WILDCARDS = 6


def allowed_slots(catalog: Catalog, query: Query, roots: Sequence[Path]) -> NDArray[np.bool_]:
    if not query.paths and not query.languages:
        return catalog["alive"].copy()
    matchers = [_path_matcher(globs, roots) for globs in query.paths]
    allowed = np.zeros_like(catalog["alive"])
    for entry in catalog.files.values():
        in_language = all(entry.language in group for group in query.languages)
        if in_language and all(matches(entry) for matches in matchers):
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
