"""The methods nearest to a vector: from the graph where it helps, and by exact scan elsewhere."""

import numpy as np
from numpy.typing import NDArray

from findfn.index.catalog import Catalog
from findfn.index.graph import Graph
from findfn.index.postings import Slots

Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]

# No fewer than a request's largest limit.
CANDIDATES = 200
# Below this share of all slots, picking vectors out costs less than scanning them all.
_FEW = 1 / 8
_SAMPLE_STEP = 16


def near(catalog: Catalog, graph: Graph, vector: Scores, allowed: Mask, preferred: Mask) -> Slots:
    """Allowed slots, among them the nearest `CANDIDATES` preferred ones."""
    if not vector.any():
        return np.empty(0, np.intp)
    few = _FEW * len(allowed)
    if np.count_nonzero(allowed) < few:
        return np.flatnonzero(allowed)
    preferred = preferred & allowed
    outside = allowed & ~catalog["in_graph"]
    if np.count_nonzero(outside) < few:
        found = _from_graph(catalog, graph, vector, preferred if preferred.any() else allowed)
        if found is not None:
            return np.concatenate([found[allowed[found] & ~outside[found]], outside.nonzero()[0]])
    scores = catalog.similarities(slice(None), vector)
    return best_of_each(scores, allowed, preferred)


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


def _from_graph(catalog: Catalog, graph: Graph, vector: Scores, preferred: Mask) -> Slots | None:
    """None if the graph would not give enough preferred slots sooner than a scan."""
    total = int(np.count_nonzero(preferred))
    count = graph.breadth * catalog.methods // total
    if count > 2 * graph.breadth or (keys := graph.nearest(vector, count)) is None:
        return None
    slots = catalog.slots_of(keys)
    is_enough = count >= len(graph) or np.count_nonzero(preferred[slots]) >= CANDIDATES
    return slots if is_enough else None
