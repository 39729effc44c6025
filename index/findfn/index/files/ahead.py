"""Walk in another process while this one imports its libraries, which takes about as long."""

import logging
import time
from collections.abc import Mapping
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from findfn.base.pool import Crash, Pool

if TYPE_CHECKING:
    from findfn.index.files.walk import Listing, Tree

_Walked = tuple["Tree", "Listing"]
# Each root with its `exclude`.
_Roots = Mapping[Path, tuple[str, ...]]
_FRESH_SECONDS = 5


class _Walk(NamedTuple):
    roots: _Roots
    started: float
    result: Future[list[_Walked | Crash]]


_walks: list[_Walk] = []


def walk_ahead(roots: _Roots) -> Pool:
    """The pool closes by itself when the walk is done."""
    pool, level = Pool(1, preload="findfn.index.files.walk"), logging.getLogger("findfn").level
    walk = _Walk(roots, time.time(), pool.submit(partial(_walk, roots, level), list(roots)))
    walk.result.add_done_callback(lambda _: pool.close())
    _walks[:] = [walk]
    return pool


def walked_ahead(roots: _Roots) -> tuple[float, dict[Path, _Walked]]:
    """When the walk of these roots began, and what it found. Now and nothing, if there was none."""
    now, walk = time.time(), _walks.pop() if _walks else None
    if not walk or walk.roots != roots or now - walk.started > _FRESH_SECONDS:
        return now, {}
    results = zip(walk.roots, walk.result.result(), strict=True)
    return walk.started, {root: each for root, each in results if not isinstance(each, Crash)}


def _walk(roots: _Roots, log_level: int, some: list[Path]) -> list[_Walked]:
    from findfn.index.files.walk import Tree

    logging.getLogger("findfn").setLevel(log_level)
    trees = [Tree(root, roots, roots[root]) for root in some]
    return [(tree, tree.walk()) for tree in trees]
