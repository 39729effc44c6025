"""Evidence from the call graph. Calls are matched by name alone, which is right often enough."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import Candidates
from findfn.index.search.scoring.scorer import Evidence
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, View

# A name with more callers than this is too common to tell which unit they mean.
_MAX_CALLERS = 40


class _Edges(NamedTuple):
    """An entry for each call: the calling unit's id, and the called candidate's place."""

    callers: Ids
    callees: NDArray[np.intp]

    def best_callers(self, scores: Floats, candidates: int) -> Floats:
        """With a score for every unit: for each candidate, that of its best caller."""
        best = np.zeros(candidates, np.float32)
        np.maximum.at(best, self.callees, scores[self.callers])
        return best


def call_evidence(view: View, analysed: AnalysedQuery, candidates: Candidates) -> Evidence:
    lexical, ids, names = analysed.lexical, candidates.ids, candidates.columns.call_term
    counts, to_them = calls_to(view, candidates)
    callers, callees = to_them

    held = lexical.held[ids]
    np.bitwise_or.at(held, callees, lexical.held[callers])

    # Whether the row's candidate calls the column's.
    calls = np.zeros((len(ids), len(ids)), bool)
    places, edges = np.nonzero(ids[:, None] == callers)
    calls[places, callees[edges]] = True
    return {
        "callers": np.log1p(counts),
        "callers' best bm25": lexical.normalised(to_them.best_callers(lexical.scores, len(ids))),
        "words held with callers": lexical.coverage(held),
        "best candidate that calls it": candidates.best_related(calls.T),
        "best candidate that it calls": candidates.best_related(calls),
        "candidates of the same name": np.log((names[:, None] == names).sum(1)),
    }


def calls_to(view: View, candidates: Candidates) -> tuple[NDArray[np.intp], _Edges]:
    """How many other units call each candidate, and the calls to those that have few callers."""
    ids = candidates.ids
    # Candidates often share a name, so each name is numbered and looked up once.
    names, name_of = np.unique(candidates.columns.call_term, return_inverse=True)
    callers, _, called = view.find(names)

    name_by_id = np.full(len(view.alive), -1, np.int16)
    name_by_id[ids] = name_of
    is_recursive = (ids[:, None] == callers[name_by_id[callers] == called]).any(1)
    counts = np.bincount(called, minlength=len(names))[name_of] - is_recursive

    # Most calls are to common names. They are dropped before calls are paired with candidates.
    has_few = counts <= _MAX_CALLERS
    is_kept = np.bincount(name_of[has_few], minlength=len(names))[called] > 0
    callers, called = callers[is_kept], called[is_kept]
    callees, edges = np.nonzero(name_of[:, None] == called)
    is_edge = has_few[callees] & (callers[edges] != ids[callees])
    return counts, _Edges(callers[edges[is_edge]], callees[is_edge])
