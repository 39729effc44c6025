"""Order methods for a query: candidates from the graph and from BM25, scored by both."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.index.catalog import Catalog
from findfn.index.graph import Graph
from findfn.index.postings import Slots
from findfn.index.query import Query
from findfn.index.terms import name_term, word_term
from findfn.parsing.origin import Origin
from findfn.parsing.words import content_words, split_words

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

_CANDIDATES = 200
_BM25_SATURATION = 1.5
_BM25_LENGTH_EFFECT = 0.6
# BM25 is scaled so that the best candidate has 1, then added to the cosine at this weight.
_LEXICAL_WEIGHT = 0.4
_EXACT_NAME_BONUS = 1.0
_UNASKED_ORIGIN_FACTOR = 0.5
_NO_BODY_FACTOR = 0.85


class Ranker:
    """The caller holds the catalog's lock."""

    def __init__(self, catalog: Catalog, graph: Graph) -> None:
        self._catalog, self._graph = catalog, graph

    def rank(self, query: Query, vector: Scores, allowed: Mask) -> tuple[Slots, Scores]:
        """Candidate slots and their scores, in no order."""
        priors = self._priors(query.asks_for)
        if query.ranker == "semantic":
            return self.neighbours(vector, allowed, query.asks_for)
        lexical = self._bm25(query.text) * allowed
        named = self._catalog.terms.find(name_term(query.text))[0]
        named = named[allowed[named]]
        slots = np.union1d(_best(np.flatnonzero(lexical), lexical * priors), named)
        if query.ranker == "hybrid" and vector.any():
            slots = np.union1d(slots, self._near(vector, allowed, priors))
        best_lexical = (lexical[slots] * priors[slots]).max(initial=1e-9)
        scores = lexical[slots] / best_lexical
        if query.ranker == "hybrid":
            scores = self._catalog.cosines(slots, vector) + _LEXICAL_WEIGHT * scores
        else:
            # BM25 spreads wider than a cosine does, which would weaken the priors.
            scores = np.cbrt(scores)
        scores += _EXACT_NAME_BONUS * np.isin(slots, named)
        return slots, _weigh(scores, priors[slots])

    def neighbours(self, vector: Scores, allowed: Mask, asks_for: Origin) -> tuple[Slots, Scores]:
        priors = self._priors(asks_for)
        slots = self._near(vector, allowed, priors) if vector.any() else np.empty(0, np.intp)
        return slots, _weigh(self._catalog.cosines(slots, vector), priors[slots])

    def _priors(self, asks_for: Origin) -> Scores:
        unasked = (self._catalog["origin"] & (0xFF ^ asks_for.value)) != 0
        priors = np.where(unasked, np.float32(_UNASKED_ORIGIN_FACTOR), np.float32(1))
        priors[~self._catalog["has_body"]] *= _NO_BODY_FACTOR
        return priors

    def _near(self, vector: Scores, allowed: Mask, priors: Scores) -> Slots:
        """The graph's neighbours, and an exact scan of what the graph does not hold."""
        catalog = self._catalog
        in_graph = allowed & catalog["in_graph"]
        found = self._from_graph(vector, in_graph, in_graph & (priors > _UNASKED_ORIGIN_FACTOR))
        slots = np.union1d(found, np.flatnonzero(allowed & ~in_graph))
        scores = np.zeros(len(allowed), np.float32)
        scores[slots] = _weigh(catalog.cosines(slots, vector), priors[slots])
        return _best(slots, scores)

    def _from_graph(self, vector: Scores, allowed: Mask, preferred: Mask) -> Slots:
        """Ask for more until enough are preferred. Past some point, scanning them all is cheaper."""
        total = int(np.count_nonzero(allowed))
        wanted = min(_CANDIDATES, int(np.count_nonzero(preferred)) or total)
        count = 2 * _CANDIDATES
        while (
            total * 8 > len(self._graph)
            and (keys := self._graph.nearest(vector, count)) is not None
        ):
            slots = self._catalog.slots_of(keys)
            slots = slots[allowed[slots]]
            enough = np.count_nonzero(preferred[slots]) if preferred.any() else len(slots)
            if enough >= wanted or count >= len(self._graph):
                return slots
            count *= 3
            if count * 8 > total:
                break
        return np.flatnonzero(allowed)

    def _bm25(self, text: str) -> Scores:
        catalog = self._catalog
        alive, lengths = catalog["alive"], catalog["length"]
        scores = np.zeros(len(alive), np.float32)
        average = float(lengths.sum(where=alive, dtype=np.float64)) / max(1, catalog.methods)
        for term in dict.fromkeys(map(word_term, content_words(text) or split_words(text))):
            slots, counts = catalog.terms.find(term)
            holders = np.count_nonzero(alive[slots])
            if holders:
                rarity = math.log(1 + (catalog.methods - holders + 0.5) / (holders + 0.5))
                size = 1 - _BM25_LENGTH_EFFECT + _BM25_LENGTH_EFFECT * lengths[slots] / average
                scores[slots] += rarity * counts / (counts + _BM25_SATURATION * size)
        return scores


def _weigh(scores: NDArray[Any], priors: Scores) -> Scores:
    """A low prior lowers a score, a negative one too."""
    weighed: Scores = scores - np.abs(scores) * (1 - priors)
    return weighed


def _best(slots: Slots, scores: Scores) -> Slots:
    """The top candidates. Ties at the cut all stay, so slot numbers never decide a result."""
    if len(slots) <= _CANDIDATES:
        return slots
    best: Slots = slots[scores[slots] >= np.partition(scores[slots], -_CANDIDATES)[-_CANDIDATES]]
    return best
