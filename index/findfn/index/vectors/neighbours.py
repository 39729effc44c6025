"""The units nearest to a vector: from the graph, by their signs, or else by exact scan."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.segment import Segment
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, View
from findfn.index.vectors.graph import Graph
from findfn.index.vectors.signs import QuerySigns

Number = TypeVar("Number", bound=np.generic)

# No fewer than a request's largest limit.
CANDIDATES = 200
# Below this share of all units, or this many, picking vectors out costs less than a scan.
_FEW_SHARE, _FEW = 1 / 8, 1000
# When a filter wants less of the graph, it gives too many others.
_SHARE_FOR_THE_GRAPH = 1 / 2
# How many to take for the best 200 to be among them: from the graph, and by signs.
_GRAPH_BREADTH = 300
_LEAST_BY_SIGNS, _SHARE_BY_SIGNS = 2000, 1 / 250
_WORTH_A_THREAD = 100_000
_SAMPLE_STEP = 16


def near(
    view: View, graph: Graph, vector: Floats, allowed: Mask, preferred: Mask
) -> tuple[Ids, Floats]:
    """Allowed units with their similarities, among them the nearest `CANDIDATES` preferred ones."""
    if not vector.any():
        return np.empty(0, np.intp), np.empty(0, np.float32)
    first = preferred & allowed
    # With so few preferred units, others have to fill the list.
    are_few = np.count_nonzero(first) < CANDIDATES
    inside, outside = _through_graph(view, graph, vector, allowed, allowed if are_few else first)
    if (rest := _worth_scoring(view, graph, vector, outside)) is not None:
        ids = np.concatenate([inside, rest])
        if are_few:
            first &= outside
            first[ids] = True
            ids = np.flatnonzero(first)
        return ids, view.vectors(ids).similarities(vector)
    scores = _scan(view, lambda segment: segment.vectors.similarities(vector))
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


def _scan(view: View, score: Callable[[Segment], NDArray[Number]]) -> NDArray[Number]:
    with ThreadPoolExecutor(2, "findfn-scan") as threads:
        each = threads.map if view.units > _WORTH_A_THREAD else map
        return np.concatenate(list(each(score, view.segments)))


def _through_graph(
    view: View, graph: Graph, vector: Floats, allowed: Mask, wanted: Mask
) -> tuple[Ids, Mask]:
    """The graph's answers, and the units that are left to look among."""
    covered = graph.covered(view) & view.alive
    share = int(np.count_nonzero(wanted & covered)) / max(1, int(np.count_nonzero(covered)))
    if share >= _SHARE_FOR_THE_GRAPH:
        count = round(_GRAPH_BREADTH / share)
        if (ids := graph.nearest(view, vector, count)) is not None:
            outside = wanted & ~covered
            if count >= len(graph) or np.count_nonzero(wanted[ids]) >= CANDIDATES:
                return ids[allowed[ids] & ~outside[ids]], outside
    return np.empty(0, np.intp), wanted if graph.signs else allowed


def _worth_scoring(view: View, graph: Graph, vector: Floats, among: Mask) -> Ids | None:
    """All of a few units, or the nearest of many by their signs. None if a scan has to tell."""
    count = int(np.count_nonzero(among))
    breadth = max(_LEAST_BY_SIGNS, round(_SHARE_BY_SIGNS * count))
    unsigned = sum(len(segment) for segment in view.segments if segment not in graph.signs)
    if count <= 4 * breadth or unsigned > breadth // 2:
        return np.flatnonzero(among) if count <= max(_FEW, _FEW_SHARE * len(among)) else None
    query = QuerySigns(vector)

    def distances_in(segment: Segment) -> NDArray[np.uint16]:
        signs = graph.signs.get(segment)
        return np.zeros(len(segment), np.uint16) if signs is None else query.distances(signs)

    distances = _scan(view, distances_in)
    sample = distances[::_SAMPLE_STEP][among[::_SAMPLE_STEP]]
    # A sample gives a first cut with room to spare. All the ties at the last one stay.
    rough = np.bincount(sample).cumsum().searchsorted(2 * breadth / _SAMPLE_STEP)
    ids = np.flatnonzero(among & (distances <= int(rough)))
    return best(ids, -distances[ids].astype(np.float32), breadth)
