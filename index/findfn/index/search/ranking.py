"""Put units in order for a query."""

from collections.abc import Callable

import numpy as np

from findfn.index.model import Model
from findfn.index.query import Query
from findfn.index.reranking.stored import StoredVectors
from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import FirstStage
from findfn.index.search.order import Ranking
from findfn.index.search.pins.phrases import Source
from findfn.index.search.pins.pins import Pins
from findfn.index.search.plain import Plain
from findfn.index.search.reports.report import Report
from findfn.index.search.scoring.cascade import Verdict
from findfn.index.search.scoring.explaining import reasons_for
from findfn.index.search.scoring.weights import bundled_weights
from findfn.index.search.shortlisting import Shortlisted, Shortlister
from findfn.index.search.stopwatch import Stopwatch
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, View
from findfn.index.vectors.graph import Graph
from findfn.parsing.origin import Origin

_NONE = np.empty(0, np.intp)


class Ranker:
    def __init__(
        self,
        view: View,
        graph: Graph,
        model: Model,
        stored: StoredVectors,
        usual: Origin,
        source: Source,
        documented: Callable[[], View],
    ) -> None:
        """The `usual` origins count as product code. `documented` adds the indexed libraries."""
        self._view, self._graph, self._model, self._stored = view, graph, model, stored
        self._usual, self._source, self._documented = usual | Origin.LIBRARY, source, documented

    def rank(self, query: Query, allowed: Mask, watch: Stopwatch) -> Ranking:
        view = self._view
        if not allowed.any():
            return Ranking(_NONE, np.empty(0, np.float32))
        wanted = self._wanted(query.asks_for, query.asks_only_for)
        pins = Pins(view, allowed, wanted, self._model.words.tokenizer, self._source)
        found = [] if query.ranker == "semantic" else pins.of(query)
        pinned = np.array([unit for pin in found for unit in pin.units], np.intp)
        watch.lap("pins")
        if query.ranker != "hybrid":
            ranked = self.plain(query, allowed, pinned).judged(query.explain)
            watch.lap("first stage")
        elif shortlisted := self.shortlisted(query, allowed, pinned, watch):
            ranked = self._scored(query, shortlisted, watch)
        else:
            return Ranking(_NONE, np.empty(0, np.float32))
        return ranked.pinned_first(view, found).copies_last(view, found)

    def similar(self, unit_id: int, allowed: Mask, explain: bool) -> Ranking:
        wanted = self._wanted(Origin(int(self._view.origin[unit_id])))
        vector = self._view.vectors(np.array([unit_id])).floats()[0]
        first = FirstStage(self._view, self._graph, allowed, wanted)
        ranked = Ranking.of(self._view, *first.semantic(vector))
        return self._by_vector(ranked, vector).judged(explain)

    def shortlisted(
        self, query: Query, allowed: Mask, pinned: Ids, watch: Stopwatch
    ) -> Shortlisted | None:
        """None if the first stage finds nothing."""
        wanted = self._wanted(query.asks_for, query.asks_only_for)
        first = FirstStage(self._view, self._graph, allowed, wanted)
        shortlister = Shortlister(self._view, self._model, self._stored, first, wanted, watch)
        if not query.is_long:
            return shortlister.of_description(query.subject, pinned)
        report = Report(query.text, self._view, wanted & allowed)
        return shortlister.of_report(report, pinned, bundled_weights().descriptions)

    def plain(self, query: Query, allowed: Mask, pinned: Ids) -> Plain:
        view, wanted = self._view, self._wanted(query.asks_for, query.asks_only_for)
        first = FirstStage(view, self._graph, allowed, wanted)
        text = (
            Report(query.text, view, wanted & allowed).keywords if query.is_long else query.subject
        )
        if query.ranker == "semantic":
            vector = self._model.embed_query(text)
            return self._by_vector(Ranking.of(view, *first.semantic(vector)), vector)
        analysed = AnalysedQuery.of(text, self._model, view)
        if query.ranker == "codehow":
            from findfn.index.search.apis import apis_for
            from findfn.index.search.codehow import codehow

            apis = apis_for(self._documented(), analysed.words, query.languages)
            return codehow(view, analysed, apis, first, pinned)
        ranked, lexical = Ranking.of(view, *first.lexical(analysed, pinned)), analysed.lexical
        return Plain("lexical", ranked, lexical.normalised(lexical.scores[ranked.ids]))

    def _scored(self, query: Query, shortlisted: Shortlisted, watch: Stopwatch) -> Ranking:
        head, shortlist, found, is_report = shortlisted
        cascade = bundled_weights().reports if is_report else bundled_weights().descriptions
        verdict = Verdict(shortlist, cascade)
        ids, order = head.ids.tolist(), (-verdict.scores).argsort(stable=True)
        watch.lap("scorers and rerankers")
        confidences = dict(zip(ids, verdict.confidences.tolist(), strict=True))
        reasons = dict(zip(ids, reasons_for(verdict), strict=True)) if query.explain else {}
        ranked = Ranking(
            head.ids[order], verdict.scores[order], head.best_lines, confidences, reasons
        )
        return ranked.followed_by(found)

    def _by_vector(self, ranked: Ranking, vector: Floats) -> Plain:
        fits = self._view.vectors(ranked.ids).cosines(vector)
        return Plain("semantic", ranked, fits)

    def _wanted(self, also: Origin, only: Origin = Origin.PRODUCT) -> Mask:
        """The units that have an origin in `only`, or else none but the usual ones and `also`."""
        origins = self._view.origin
        wanted: Mask = (
            origins & only.value != 0
            if only
            else origins & (0xFF ^ (also | self._usual).value) == 0
        )
        return wanted
