"""The first stage: candidates from the graph and from BM25, scored by both."""

import numpy as np

from findfn.index.search.analysis import Reading
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.postings import Slots
from findfn.index.vectors.graph import Graph
from findfn.index.vectors.neighbours import Mask, Scores, best, best_of_each, near

# BM25 is scaled so that the best candidate has 1, then added to the cosine at this weight.
_LEXICAL_WEIGHT = 0.35
_UNWANTED_FACTOR = 0.5


class FirstStage:
    """Each method gives slots and their scores, in no order. `wanted` marks the origins asked for."""

    def __init__(self, catalog: Catalog, graph: Graph, allowed: Mask, wanted: Mask) -> None:
        self._catalog, self._graph, self._allowed, self._wanted = catalog, graph, allowed, wanted

    def semantic(self, vector: Scores) -> tuple[Slots, Scores]:
        slots, scores = near(self._catalog, self._graph, vector, self._allowed, self._wanted)
        scores = self._weigh(slots, scores)
        kept = best(np.arange(len(slots)), scores)
        return slots[kept], scores[kept]

    def lexical(self, reading: Reading, named: Slots) -> tuple[Slots, Scores]:
        # BM25 spreads wider than a cosine does. Its cube root is lowered alike by `_weigh`.
        scores = reading.lexical.scores
        slots = best_of_each(scores, (scores > 0) & self._allowed, self._wanted)
        slots = np.union1d(best(slots, self._weigh(slots, scores[slots])), named)
        return slots, self._weigh(slots, np.cbrt(scores[slots] / scores[slots].max(initial=1e-9)))

    def fused(self, reading: Reading, named: Slots) -> tuple[Slots, Scores]:
        slots = np.union1d(self.lexical(reading, named)[0], self.semantic(reading.vector)[0])
        lexical = reading.lexical.scores[slots]
        lexical /= self._weigh(slots, lexical).max(initial=1e-9)
        cosines = self._catalog.cosines(slots, reading.vector)
        return slots, self._weigh(slots, cosines + _LEXICAL_WEIGHT * lexical)

    def _weigh(self, slots: Slots, scores: Scores) -> Scores:
        """Lower the scores of unwanted code, negative ones too."""
        return np.where(
            self._wanted[slots], scores, scores - np.abs(scores) * (1 - _UNWANTED_FACTOR)
        )
