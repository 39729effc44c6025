"""Walk in another process while a command imports its libraries, which takes about as long."""

import logging
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from findfn.base.pool import Crash, Pool

if TYPE_CHECKING:
    from findfn.index.files.walk import Listing, Tree

_Walked = tuple["Tree", "Listing"]
# Each root with its `exclude`.
_Roots = Mapping[Path, tuple[str, ...]]
_started: list[tuple[_Roots, Future[list[_Walked | Crash]]]] = []


@contextmanager
def walk_ahead(roots: _Roots) -> Iterator[None]:
    level = logging.getLogger("findfn").level
    with closing(Pool(1, preload="findfn.index.files.walk")) as pool:
        _started.append((roots, pool.submit(partial(_walk, roots, level), list(roots))))
        yield


def walked_ahead(roots: _Roots) -> dict[Path, _Walked]:
    """Waits for the walk of these roots, if one was started. It is given out once."""
    if not _started or _started[-1][0] != roots:
        return {}
    roots, walking = _started.pop()
    results = zip(roots, walking.result(), strict=True)
    return {root: walked for root, walked in results if not isinstance(walked, Crash)}


def _walk(roots: _Roots, log_level: int, some: list[Path]) -> list[_Walked]:
    from findfn.index.files.walk import Tree

    logging.getLogger("findfn").setLevel(log_level)
    trees = [Tree(root, roots, roots[root]) for root in some]
    return [(tree, tree.walk()) for tree in trees]
