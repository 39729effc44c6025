"""The first stage: candidates from the graph and from BM25, scored by both."""

from typing import NamedTuple, Self

import numpy as np

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.storage.contents import Details
from findfn.index.storage.segment import Columns
from findfn.index.storage.tables import distinct
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, IndexedFile, Mask, View
from findfn.index.vectors.graph import Graph
from findfn.index.vectors.neighbours import best, best_of_each, near

# BM25 is scaled so that the best candidate has 1, then added to the cosine at this weight.
_LEXICAL_WEIGHT = 0.35
_UNWANTED_FACTOR = 0.5


class Candidates(NamedTuple):
    """The first stage's best, with all that later stages read of them fetched once."""

    ids: Ids
    scores: Floats
    details: tuple[Details, ...]
    texts: tuple[bytes, ...]
    files: list[IndexedFile]
    columns: Columns

    @classmethod
    def of(cls, view: View, ids: Ids, scores: Floats) -> Self:
        details, texts = zip(*map(view.unit, ids.tolist()), strict=True)
        files = list(map(view.owner, ids.tolist()))
        return cls(ids, scores, details, texts, files, view.columns(ids))

    def best_related(self, is_related: Mask) -> Floats:
        """For each row of a square matrix: how far the best candidate it marks leads the worst."""
        leads: Floats = (is_related * (self.scores - self.scores.min())).max(1)
        return leads


class FirstStage:
    """Each ranker gives ids and their scores, in no order. `wanted` marks the origins asked for."""

    def __init__(self, view: View, graph: Graph, allowed: Mask, wanted: Mask) -> None:
        self._view, self._graph, self._allowed, self._wanted = view, graph, allowed, wanted

    def semantic(self, vector: Floats) -> tuple[Ids, Floats]:
        ids, scores = near(self._view, self._graph, vector, self._allowed, self._wanted)
        scores = self._weigh(ids, scores)
        kept = best(np.arange(len(ids)), scores)
        return ids[kept], scores[kept]

    def lexical(self, analysed: AnalysedQuery, pinned: Ids) -> tuple[Ids, Floats]:
        # The cube root narrows BM25 to a cosine's spread, so that `_weigh` demotes both alike.
        scores = analysed.lexical.scores
        ids = distinct(self.by_scores(scores)[0], pinned)
        return ids, self._weigh(ids, np.cbrt(scores[ids] / scores[ids].max(initial=1e-9)))

    def fused(self, analysed: AnalysedQuery, pinned: Ids) -> tuple[Ids, Floats]:
        ids = distinct(self.lexical(analysed, pinned)[0], self.semantic(analysed.vector)[0])
        return ids, self.fuse(analysed, ids)

    def fuse(self, analysed: AnalysedQuery, ids: Ids) -> Floats:
        lexical = analysed.lexical.scores[ids]
        lexical /= self._weigh(ids, lexical).max(initial=1e-9)
        cosines = self._view.vectors(ids).cosines(analysed.vector)
        return self._weigh(ids, cosines + _LEXICAL_WEIGHT * lexical)

    def by_scores(self, scores: Floats) -> tuple[Ids, Floats]:
        """With a score for every unit."""
        ids = best_of_each(scores, (scores > 0) & self._allowed, self._wanted)
        ids = best(ids, self._weigh(ids, scores[ids]))
        return ids, self._weigh(ids, scores[ids])

    def _weigh(self, ids: Ids, scores: Floats) -> Floats:
        """Lower the scores of unwanted code, negative ones too."""
        return np.where(self._wanted[ids], scores, scores - np.abs(scores) * (1 - _UNWANTED_FACTOR))
