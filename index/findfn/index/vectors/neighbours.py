"""The methods nearest to a vector: from the graph where it helps, and by exact scan elsewhere."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.catalog import Catalog
from findfn.index.storage.postings import Slots
from findfn.index.vectors.graph import Graph

Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]

# No fewer than a request's largest limit.
CANDIDATES = 200
# Below this share of all slots, picking vectors out costs less than scanning them all.
_FEW = 1 / 8
# When fewer of the methods are preferred, the graph gives too many others.
_SHARE_FOR_THE_GRAPH = 1 / 2
_WORTH_A_THREAD = 50_000
_SAMPLE_STEP = 16


def near(
    catalog: Catalog, graph: Graph, vector: Scores, allowed: Mask, preferred: Mask
) -> tuple[Slots, Scores]:
    """Allowed slots with their similarities, among them the nearest `CANDIDATES` preferred ones."""
    slots = _without_scan(catalog, graph, vector, allowed, preferred)
    if slots is not None:
        return slots, catalog.similarities(slots, vector)
    scores = _scan(catalog, vector)
    slots = best_of_each(scores, allowed, preferred)
    return slots, scores[slots]


def best(slots: Slots, scores: Scores, count: int = CANDIDATES) -> Slots:
    """The slots with the top scores. Ties at the cut all stay, so numbering decides nothing."""
    return slots if len(slots) <= count else slots[scores >= np.partition(scores, -count)[-count]]


def best_of_each(scores: Scores, among: Mask, preferred: Mask) -> Slots:
    """With a score for every slot: the `best` of the preferred ones, and of the others."""
    return np.concatenate([_best_of(scores, among & kind) for kind in (preferred, ~preferred)])


def _best_of(scores: Scores, among: Mask) -> Slots:
    # What the best of a sample reach, the best of all reach too.
    sample = scores[::_SAMPLE_STEP][among[::_SAMPLE_STEP]]
    if len(sample) > CANDIDATES:
        among = among & (scores >= np.partition(sample, -CANDIDATES)[-CANDIDATES])
    slots = np.flatnonzero(among)
    return best(slots, scores[slots])


def _scan(catalog: Catalog, vector: Scores) -> Scores:
    half = len(catalog["alive"]) // 2
    if half < _WORTH_A_THREAD:
        return catalog.similarities(slice(None), vector)
    with ThreadPoolExecutor(1, "findfn-scan") as thread:
        second = thread.submit(catalog.similarities, slice(half, None), vector)
        return np.concatenate([catalog.similarities(slice(half), vector), second.result()])


def _without_scan(
    catalog: Catalog, graph: Graph, vector: Scores, allowed: Mask, preferred: Mask
) -> Slots | None:
    """None if a scan of every slot is the quicker way."""
    few = _FEW * len(allowed)
    if not vector.any():
        return np.empty(0, np.intp)
    if np.count_nonzero(allowed) <= few:
        return np.flatnonzero(allowed)
    preferred = preferred & allowed
    preferred = preferred if preferred.any() else allowed
    share = int(np.count_nonzero(preferred)) / catalog.units
    outside = allowed & ~catalog["in_graph"]
    if share < _SHARE_FOR_THE_GRAPH or np.count_nonzero(outside) >= few:
        return None
    count = round(graph.breadth / share)
    if (keys := graph.nearest(vector, count)) is None:
        return None
    slots = catalog.slots_of(keys)
    if count < len(graph) and np.count_nonzero(preferred[slots]) < CANDIDATES:
        return None
    return np.concatenate([slots[allowed[slots] & ~outside[slots]], np.flatnonzero(outside)])
