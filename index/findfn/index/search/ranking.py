"""Put methods in order for a query. The caller holds the catalog's lock."""

from typing import NamedTuple

import numpy as np

from findfn.encoder.reranker import Reranker
from findfn.index.model import Model
from findfn.index.query import Query
from findfn.index.search.analysis import Reading
from findfn.index.search.candidates import FirstStage
from findfn.index.search.evidence import Columns, gather, gather_final
from findfn.index.search.matching import Matches
from findfn.index.search.naming import Named, find_named
from findfn.index.search.scorer import bundled_scorer
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.postings import Slots
from findfn.index.storage.text import body_words
from findfn.index.vectors.graph import Graph
from findfn.index.vectors.neighbours import Mask, Scores
from findfn.parsing.origin import Origin
from findfn.parsing.unit import Kind

SHORTLIST = 80
FINALISTS = 12
# In the scorer's log-odds. The fitting queries never ask for tests, so this cannot be learned.
_UNWANTED_PENALTY = 6


class Ranking(NamedTuple):
    """Best first."""

    slots: Slots
    scores: Scores
    # The line that matches best, counted from the method's first, by slot.
    best_lines: dict[int, int]


class Shortlist(NamedTuple):
    slots: Slots
    evidence: Columns
    matches: Matches


class Ranker:
    def __init__(self, catalog: Catalog, graph: Graph, model: Model, reranker: Reranker) -> None:
        self._reranker = reranker
        self._catalog, self._graph, self._model = catalog, graph, model

    def rank(self, query: Query, allowed: Mask) -> Ranking:
        wanted = self._wanted(query.asks_for, query.asks_only_for)
        first = FirstStage(self._catalog, self._graph, allowed, wanted)
        if query.ranker == "semantic":
            ranked = self._in_order(*first.semantic(self._model.embed_query(query.subject)))
            return self._copies_last(ranked)
        reading = Reading.of(query.subject, self._model, self._catalog)
        named = find_named(self._catalog, query.text, allowed)
        if query.ranker == "lexical":
            ranked = self._in_order(*first.lexical(reading, named.slots))
        else:
            ranked = self._rescore(
                reading, self._in_order(*first.fused(reading, named.slots)), wanted
            )
        # Plain words are as likely a topic as a name, so they lift no test above product code.
        if not (reading.is_identifier and len(reading.words) > 1):
            named = named._replace(slots=named.slots[wanted[named.slots]])
        return self._copies_last(self._names_first(ranked, named))

    def prepare(self, query: Query) -> None:
        if query.ranker == "hybrid":
            self._reranker.expect(query.subject)

    def similar(self, slot: int, allowed: Mask) -> Ranking:
        wanted = self._wanted(Origin(int(self._catalog["origin"][slot])))
        vector = self._catalog.vectors(np.array([slot]))[0]
        return self._in_order(
            *FirstStage(self._catalog, self._graph, allowed, wanted).semantic(vector)
        )

    def shortlist_for_fitting(self, query: Query) -> Shortlist:
        wanted = self._wanted(Origin.PRODUCT)
        first = FirstStage(self._catalog, self._graph, self._catalog["alive"], wanted)
        reading = Reading.of(query.subject, self._model, self._catalog)
        named = find_named(self._catalog, query.text, self._catalog["alive"])
        return self._shortlist(reading, self._in_order(*first.fused(reading, named.slots)))

    def passage(self, slot: int) -> tuple[int, ...]:
        method = self._catalog.details(slot)
        words = body_words(self._catalog.text(slot), self._model.words.tokenizer)
        return self._reranker.passages.method(method.container, method.name, method.summary, words)

    def _shortlist(self, reading: Reading, ranked: Ranking) -> Shortlist:
        slots, scores = ranked.slots[:SHORTLIST], ranked.scores[:SHORTLIST]
        matches = Matches(reading, [self._catalog.text(slot) for slot in slots], self._model.words)
        return Shortlist(slots, gather(self._catalog, reading, slots, scores, matches), matches)

    def _rescore(self, reading: Reading, ranked: Ranking, wanted: Mask) -> Ranking:
        if not len(ranked.slots):
            return ranked
        self._reranker.expect(reading.text)
        slots, evidence, matches = self._shortlist(reading, ranked)
        scores = bundled_scorer("shortlist")(evidence)
        penalties = _UNWANTED_PENALTY * ~wanted[slots]
        order = (penalties - scores).argsort(stable=True)
        top, others = order[:FINALISTS], order[FINALISTS:]
        cosines = self._reranker.cosines(reading.text, map(self.passage, slots[top]))
        final = gather_final(
            {name: column[top] for name, column in evidence.items()}, scores[top], cosines
        )
        return Ranking(
            np.concatenate([slots[top], slots[others], ranked.slots[SHORTLIST:]]),
            _stacked(
                bundled_scorer("finalists")(final) - penalties[top],
                (scores - penalties)[others],
                ranked.scores[SHORTLIST:],
            ),
            dict(zip(slots.tolist(), matches.best_lines(), strict=True)),
        )

    def _names_first(self, ranked: Ranking, named: Named) -> Ranking:
        slots = np.union1d(ranked.slots, named.slots)
        scores = np.full(len(slots), ranked.scores.min(initial=0))
        scores[slots.searchsorted(ranked.slots)] = ranked.scores
        for tier in (named.slots, np.intersect1d(named.slots, named.as_typed)):
            scores[slots.searchsorted(tier)] += _span(scores)
        lines = dict(ranked.best_lines)
        for slot in named.slots[self._catalog["kind"][named.slots] != Kind.METHOD].tolist():
            if (line := self._catalog.details(slot).member_line(named.term)) is not None:
                lines[slot] = line
        return self._in_order(slots, scores)._replace(best_lines=lines)

    def _copies_last(self, ranked: Ranking) -> Ranking:
        """Of the methods with one name and one body, only the best keeps its place."""
        is_copy = np.ones(len(ranked.slots), bool)
        is_copy[np.unique(self._catalog["copy_key"][ranked.slots], return_index=True)[1]] = False
        scores = np.where(is_copy, ranked.scores - _span(ranked.scores), ranked.scores)
        order = is_copy.argsort(stable=True)
        return Ranking(ranked.slots[order], scores[order], ranked.best_lines)

    def _wanted(self, also: Origin, only: Origin = Origin.PRODUCT) -> Mask:
        origins = self._catalog["origin"]
        wanted: Mask = origins & only.value != 0 if only else origins & (0xFF ^ also.value) == 0
        return wanted

    def _in_order(self, slots: Slots, scores: Scores) -> Ranking:
        """Ties go by file and position, so that the order in which files were read never shows."""
        scores = scores.round(5)
        order = np.lexsort((slots, -scores))
        ordered = scores[order]
        is_tied = np.zeros(len(slots), bool)
        is_tied[1:] = ordered[1:] == ordered[:-1]
        is_tied[:-1] |= is_tied[1:]
        order[is_tied] = sorted(
            order[is_tied].tolist(),
            key=lambda at: (-scores.item(at), self._catalog.owner(slots.item(at)).file),
        )
        return Ranking(slots[order], scores[order], {})


def _stacked(*tiers: Scores) -> Scores:
    """Join the scores of several stages, with each tier below the one before."""
    joined = tiers[0]
    for tier in filter(len, tiers[1:]):
        joined = np.concatenate([joined, tier - tier.max() + joined.min() - 1])
    return joined.astype(np.float32)


def _span(scores: Scores) -> np.float32:
    """Enough to move any of these scores past all the others."""
    return np.float32(scores.max(initial=0) - scores.min(initial=0) + 1)
