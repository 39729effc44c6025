"""From a query to its shortlist: the best candidates, each with its evidence."""

import re
from typing import NamedTuple

import numpy as np

from findfn.encoder.reranker import bundled_rerankers
from findfn.index.model import Model
from findfn.index.reranking.cosines import reranker_cosines
from findfn.index.reranking.stored import StoredVectors
from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import Candidates, FirstStage
from findfn.index.search.evidence.gather import gather
from findfn.index.search.evidence.matching import Matches
from findfn.index.search.order import Ranking
from findfn.index.search.reports.evidence import report_evidence
from findfn.index.search.reports.report import Report
from findfn.index.search.scoring import guesser
from findfn.index.search.scoring.cascade import Cascade, Verdict
from findfn.index.search.scoring.scorer import flattened, with_gaps
from findfn.index.search.scoring.shortlist import Shortlist
from findfn.index.search.stopwatch import Stopwatch
from findfn.index.search.visibility import are_private
from findfn.index.storage.tables import distinct
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, View

SHORTLIST = 80
# How many of a report's candidates come from its whole text, its names and its quotes, and from
# each of its headline and its keywords.
_BY_TEXT, _BY_NAMES, _BY_QUOTES, _BY_QUERY = 60, 15, 8, 35
# Of the evidence for a report's headline and keywords, what counts beside its score.
_KEPT_OF_EACH = (
    "scores: cosine",
    "scores: words held",
    "scores: query words present",
    "word by word: name asked for",
    "word by word: place by idf",
    "the matcher: fit",
)
# Evidence that is the same for any query.
_KEPT_ONCE = re.compile(r"the unit: .*|its kind: is .*|.*: callers|.*: file's size")


class Shortlisted(NamedTuple):
    # The shortlist's units, in its order, with their best lines.
    head: Ranking
    shortlist: Shortlist
    # All that the first stage found.
    found: Ranking
    is_report: bool = False


class Shortlister:
    def __init__(
        self,
        view: View,
        model: Model,
        stored: StoredVectors,
        first: FirstStage,
        wanted: Mask,
        watch: Stopwatch,
    ) -> None:
        self._view, self._model, self._first = view, model, first
        self._stored, self._wanted, self._watch = stored, wanted, watch

    def of_description(self, text: str, pinned: Ids) -> Shortlisted | None:
        analysed = self._analysed(text)
        # The last is needed first, by the guesser.
        for reranker in reversed(bundled_rerankers()):
            reranker.expect(analysed.text)
        found = Ranking.of(self._view, *self._first.fused(analysed, pinned))
        self._watch.lap("first stage")
        if not len(found.ids):
            return None
        # The pinned come first whatever their score, so their order matters most.
        places = (~np.isin(found.ids, pinned)).argsort(stable=True)
        places = distinct(places[: min(len(pinned), SHORTLIST // 2)], np.arange(SHORTLIST))
        places = places[places < len(found.ids)]
        candidates = Candidates.of(self._view, found.ids[places], found.scores[places])
        return Shortlisted(*self._shortlist(analysed, candidates), found)

    def of_report(self, report: Report, pinned: Ids, cascade: Cascade) -> Shortlisted | None:
        """`cascade` is the one for descriptions. It scores the headline and the keywords as such."""
        if not report.has_known_words:
            return self.of_description(report.text.headline, pinned)
        view, first = self._view, self._first
        readings = {"headline": report.text.headline, "keywords": report.keywords}
        queries = {name: self._analysed(text) for name, text in readings.items()}
        for query in queries.values():
            guesser.expect(query.text)
        sources = [
            (first.by_scores(report.overall), _BY_TEXT),
            (first.by_scores(report.named), _BY_NAMES),
            (first.by_scores(report.quoted), _BY_QUOTES),
            *((first.fused(query, pinned), _BY_QUERY) for query in queries.values()),
        ]
        rankings = [(Ranking.of(view, *found), count) for found, count in sources]
        ids = np.array(list({at: 0 for r, n in rankings for at in r.ids[:n].tolist()}), np.intp)
        self._watch.lap("first stage")
        if not len(ids):
            return None

        candidates = Candidates.of(view, ids, report.overall[ids])
        groups = report_evidence(view, report, candidates, self._model.words.tokenizer)
        for name, query in queries.items():
            scored = candidates._replace(scores=first.fuse(query, ids))
            head, shortlist = self._shortlist(query, scored)
            columns = {"score": Verdict(shortlist, cascade).first_scores}
            columns |= {key.partition(": ")[2]: shortlist.evidence[key] for key in _KEPT_OF_EACH}
            groups[f"its {name}"] = with_gaps(columns, "score", "cosine")
        once = {k: v for k, v in shortlist.evidence.items() if _KEPT_ONCE.fullmatch(k)}
        shortlist = shortlist._replace(evidence=flattened(groups) | once)
        self._watch.lap("evidence")
        return Shortlisted(
            head, shortlist, rankings[0][0].followed_by(rankings[-1][0]), is_report=True
        )

    def _analysed(self, text: str) -> AnalysedQuery:
        analysed = AnalysedQuery.of(text, self._model, self._view)
        self._watch.lap("analysis")
        return analysed

    def _shortlist(
        self, analysed: AnalysedQuery, candidates: Candidates
    ) -> tuple[Ranking, Shortlist]:
        ids, words = candidates.ids, self._model.words
        matches = Matches(analysed, candidates.texts, words)

        def cosines(places: Ids) -> list[Floats]:
            return reranker_cosines(
                self._view, self._stored, words.tokenizer, analysed.text, ids[places]
            )

        evidence = gather(self._view, analysed, candidates, matches)
        # Not by id, which would let the order of indexing show in the rounding of scores.
        numbers: dict[str, int] = {}
        files = np.array([numbers.setdefault(each.file, len(numbers)) for each in candidates.files])
        facts = candidates.columns.kind, self._wanted[ids], files
        best_lines = dict(zip(ids.tolist(), matches.best_lines(), strict=True))
        is_private = are_private(self._view, candidates)
        self._watch.lap("evidence")
        head = Ranking(ids, candidates.scores, best_lines)
        return head, Shortlist(analysed.text, evidence, *facts, cosines, is_private)
