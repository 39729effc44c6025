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
# One neighbour from the graph costs about as much as scanning this many vectors.
_GRAPH_COST = 8


def near(catalog: Catalog, graph: Graph, vector: Scores, allowed: Mask, preferred: Mask) -> Slots:
    """Allowed slots, among them the nearest `CANDIDATES` preferred ones."""
    if not vector.any():
        return np.empty(0, np.intp)
    in_graph = allowed & catalog["in_graph"]
    found = _from_graph(catalog, graph, vector, in_graph, in_graph & preferred)
    return np.concatenate([found, np.flatnonzero(allowed & ~in_graph)])


def best(slots: Slots, scores: Scores, count: int = CANDIDATES) -> Slots:
    """The slots with the top scores. Ties at the cut all stay, so numbering decides nothing."""
    return slots if len(slots) <= count else slots[scores >= np.partition(scores, -count)[-count]]


def _from_graph(
    catalog: Catalog, graph: Graph, vector: Scores, allowed: Mask, preferred: Mask
) -> Slots:
    """Ask for more until enough are preferred, or until scanning them all is cheaper."""
    total = np.count_nonzero(allowed)
    preferred = preferred if preferred.any() else allowed
    wanted = min(CANDIDATES, int(np.count_nonzero(preferred)))
    count = 2 * CANDIDATES
    while total * _GRAPH_COST > len(graph) and (keys := graph.nearest(vector, count)) is not None:
        slots = catalog.slots_of(keys)
        if np.count_nonzero(preferred[slots]) >= wanted or count >= len(graph):
            return slots[allowed[slots]]
        count *= 3
        if count * _GRAPH_COST > total:
            break
    return np.flatnonzero(allowed)
