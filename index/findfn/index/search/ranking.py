"""Put units in order for a query."""

from typing import NamedTuple

import numpy as np

from findfn.encoder.reranker import bundled_reranker
from findfn.index.model import Model
from findfn.index.query import Query
from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import Candidates, FirstStage
from findfn.index.search.cascade import Shortlist, bundled_cascade
from findfn.index.search.evidence import gather
from findfn.index.search.matching import Matches
from findfn.index.search.naming import Named, find_named
from findfn.index.storage.text import body_words
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, View
from findfn.index.vectors.graph import Graph
from findfn.parsing.origin import Origin
from findfn.parsing.unit import Kind

SHORTLIST = 80


class Ranking(NamedTuple):
    """Best first."""

    ids: Ids
    scores: Floats
    # The line that matches best, counted from the unit's first, by id.
    best_lines: dict[int, int]


class Ranker:
    def __init__(self, view: View, graph: Graph, model: Model, usual: Origin) -> None:
        """The `usual` origins count as product code."""
        self._usual = usual
        self._view, self._graph, self._model = view, graph, model

    def rank(self, query: Query, allowed: Mask) -> Ranking:
        if not allowed.any():
            return Ranking(np.empty(0, np.intp), np.empty(0, np.float32), {})
        wanted = self._wanted(query.asks_for, query.asks_only_for)
        first = FirstStage(self._view, self._graph, allowed, wanted)
        if query.ranker == "semantic":
            ranked = self._in_order(*first.semantic(self._model.embed_query(query.subject)))
            return self._copies_last(ranked)
        analysed = AnalysedQuery.of(query.subject, self._model, self._view)
        named = find_named(self._view, query.text, allowed)
        if query.ranker == "lexical":
            ranked = self._in_order(*first.lexical(analysed, named.ids))
        else:
            bundled_reranker().expect(analysed.text)
            ranked = self._rescore(
                analysed, self._in_order(*first.fused(analysed, named.ids)), wanted
            )
        # Plain words may be a topic and not a name. So only a compound identifier lifts a test
        # above product code, and a query with spaces lifts only methods.
        if not (analysed.is_identifier and len(analysed.words) > 1):
            named = named._replace(ids=named.ids[wanted[named.ids]])
        if not analysed.is_identifier:
            named = named._replace(ids=named.ids[self._view.kind[named.ids] == Kind.METHOD])
        return self._copies_last(self._names_first(ranked, named))

    def similar(self, unit_id: int, allowed: Mask) -> Ranking:
        wanted = self._wanted(Origin(int(self._view.origin[unit_id])))
        vector = self._view.vectors(np.array([unit_id])).floats()[0]
        return self._in_order(
            *FirstStage(self._view, self._graph, allowed, wanted).semantic(vector)
        )

    def confidence(self, unit_id: int, text: str) -> float:
        return float(
            self._view.vectors(np.array([unit_id])).cosines(self._model.embed_query(text))[0]
        )

    def shortlist_for_fitting(self, query: Query) -> tuple[Ranking, Shortlist]:
        wanted = self._wanted(Origin.PRODUCT)
        first = FirstStage(self._view, self._graph, self._view.alive, wanted)
        analysed = AnalysedQuery.of(query.subject, self._model, self._view)
        named = find_named(self._view, query.text, self._view.alive)
        return self._shortlist(analysed, self._in_order(*first.fused(analysed, named.ids)), wanted)

    def _shortlist(
        self, analysed: AnalysedQuery, ranked: Ranking, wanted: Mask
    ) -> tuple[Ranking, Shortlist]:
        ids, scores = ranked.ids[:SHORTLIST], ranked.scores[:SHORTLIST]
        candidates = Candidates.of(self._view, ids, scores)
        matches = Matches(analysed, candidates.texts, self._model.words)

        def passage(place: int) -> tuple[int, ...]:
            unit = candidates.details[place]
            words = body_words(candidates.texts[place], self._model.words.tokenizer)
            return bundled_reranker().passages.method(
                unit.container, unit.name, unit.summary, words
            )

        evidence = gather(self._view, analysed, candidates, matches)
        best_lines = dict(zip(ids.tolist(), matches.best_lines(), strict=True))
        shortlist = Shortlist(analysed.text, evidence, self._view.kind[ids], wanted[ids], passage)
        return Ranking(ids, scores, best_lines), shortlist

    def _rescore(self, analysed: AnalysedQuery, ranked: Ranking, wanted: Mask) -> Ranking:
        if not len(ranked.ids):
            return ranked
        head, shortlist = self._shortlist(analysed, ranked, wanted)
        places, scores = zip(*bundled_cascade().tiers(shortlist), strict=True)
        ids = np.concatenate([head.ids[np.concatenate(places)], ranked.ids[SHORTLIST:]])
        return Ranking(ids, _stacked(*scores, ranked.scores[SHORTLIST:]), head.best_lines)

    def _names_first(self, ranked: Ranking, named: Named) -> Ranking:
        """Lift the named units above all others, and those spelled as typed above the rest."""
        ids = np.union1d(ranked.ids, named.ids)
        scores = np.full(len(ids), ranked.scores.min(initial=0))
        scores[ids.searchsorted(ranked.ids)] = ranked.scores
        for tier in (named.ids, np.intersect1d(named.ids, named.as_typed)):
            scores[ids.searchsorted(tier)] += _span(scores)
        lines = dict(ranked.best_lines)
        for unit_id in named.ids[self._view.kind[named.ids] != Kind.METHOD].tolist():
            if (line := self._view.details(unit_id).member_line(named.term)) is not None:
                lines[unit_id] = line
        return self._in_order(ids, scores)._replace(best_lines=lines)

    def _copies_last(self, ranked: Ranking) -> Ranking:
        """Of the units with one name and one body, only the best keeps its place."""
        is_copy = np.ones(len(ranked.ids), bool)
        is_copy[np.unique(self._view.columns(ranked.ids).copy_key, return_index=True)[1]] = False
        scores = np.where(is_copy, ranked.scores - _span(ranked.scores), ranked.scores)
        order = is_copy.argsort(stable=True)
        return Ranking(ranked.ids[order], scores[order], ranked.best_lines)

    def _wanted(self, also: Origin, only: Origin = Origin.PRODUCT) -> Mask:
        """The units that have an origin in `only`, or else none but the usual ones and `also`."""
        origins = self._view.origin
        wanted: Mask = (
            origins & only.value != 0
            if only
            else origins & (0xFF ^ (also | self._usual).value) == 0
        )
        return wanted

    def _in_order(self, ids: Ids, scores: Floats) -> Ranking:
        """Ties go by file and position, so that the order in which files were read never shows."""
        scores = scores.round(5)
        _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
        is_tied = sizes[group] > 1
        # Finding a unit's file is slow, so only tied units get a rank by file.
        files = [self._view.owner(unit_id).file for unit_id in ids[is_tied].tolist()]
        file_ranks = np.zeros(len(ids), np.intp)
        file_ranks[is_tied] = np.unique(files, return_inverse=True)[1]
        # The last key sorts first. Within a file, ids are in order of position.
        order = np.lexsort((ids, file_ranks, -scores))
        return Ranking(ids[order], scores[order], {})


def _stacked(*tiers: Floats) -> Floats:
    """Join the scores of several stages, with each tier below the one before."""
    joined = tiers[0]
    for tier in filter(len, tiers[1:]):
        joined = np.concatenate([joined, tier - tier.max() + joined.min() - 1])
    return joined.astype(np.float32)


def _span(scores: Floats) -> np.float32:
    """Enough to move any of these scores past all the others."""
    return np.float32(scores.max(initial=0) - scores.min(initial=0) + 1)
