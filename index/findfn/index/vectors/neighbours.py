"""The units nearest to a vector: from the graph where it can serve, and by exact scan elsewhere."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, View
from findfn.index.vectors.graph import Graph

# No fewer than a request's largest limit.
CANDIDATES = 200
# Below this share of all units, or this many, picking vectors out costs less than a scan.
_FEW_SHARE, _FEW = 1 / 8, 1000
# When a filter wants less of the graph, it gives too many others.
_SHARE_FOR_THE_GRAPH = 1 / 2
_WORTH_A_THREAD = 100_000
_SAMPLE_STEP = 16


def near(
    view: View, graph: Graph, vector: Floats, allowed: Mask, preferred: Mask
) -> tuple[Ids, Floats]:
    """Allowed units with their similarities, among them the nearest `CANDIDATES` preferred ones."""
    if not vector.any():
        return np.empty(0, np.intp), np.empty(0, np.float32)
    few = max(_FEW, _FEW_SHARE * len(allowed))
    ids = _through_graph(view, graph, vector, allowed, preferred & allowed, few)
    if ids is None and np.count_nonzero(allowed) <= few:
        ids = np.flatnonzero(allowed)
    if ids is not None:
        return ids, view.vectors(ids).similarities(vector)
    scores = _scan(view, vector)
    ids = best_of_each(scores, allowed, preferred)
    return ids, scores[ids]


def best(ids: Ids, scores: Floats, count: int = CANDIDATES) -> Ids:
    """The units with the top scores. Ties at the cut all stay, so numbering decides nothing."""
    return ids if len(ids) <= count else ids[scores >= np.partition(scores, -count)[-count]]


def best_of_each(scores: Floats, among: Mask, preferred: Mask) -> Ids:
    """With a score for every unit: the `best` of the preferred ones, and of the others."""
    return np.concatenate([_best_of(scores, among & kind) for kind in (preferred, ~preferred)])


def _best_of(scores: Floats, among: Mask) -> Ids:
    # The 200th best score of a sample is at most that of all, so it is a safe first cut.
    sample = scores[::_SAMPLE_STEP][among[::_SAMPLE_STEP]]
    if len(sample) > CANDIDATES:
        among = among & (scores >= np.partition(sample, -CANDIDATES)[-CANDIDATES])
    ids = np.flatnonzero(among)
    return best(ids, scores[ids])


def _scan(view: View, vector: Floats) -> Floats:
    with ThreadPoolExecutor(2, "findfn-scan") as threads:
        each = threads.map if view.units > _WORTH_A_THREAD else map
        return np.concatenate(list(each(lambda s: s.vectors.similarities(vector), view.segments)))


def _through_graph(
    view: View, graph: Graph, vector: Floats, allowed: Mask, preferred: Mask, few: float
) -> Ids | None:
    """The graph's answers, and the wanted units that it lacks. None if it cannot serve."""
    covered = graph.covered(view) & view.alive
    wanted_inside = int(np.count_nonzero(preferred & covered))
    share = wanted_inside / max(1, int(np.count_nonzero(covered)))
    # With so few preferred units, others have to fill the list.
    outside = (preferred if wanted_inside >= CANDIDATES else allowed) & ~covered
    if share < _SHARE_FOR_THE_GRAPH or np.count_nonzero(outside) > few:
        return None
    count = round(graph.breadth / share)
    if (keys := graph.nearest(vector, count)) is None:
        return None
    ids = view.find_keys(keys).rows
    if count < len(graph) and np.count_nonzero(preferred[ids]) < CANDIDATES:
        return None
    return np.concatenate([ids[allowed[ids] & ~outside[ids]], np.flatnonzero(outside)])
