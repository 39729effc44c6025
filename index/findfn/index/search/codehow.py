"""CodeHow (Lv et al., ASE 2015): the extended Boolean model, over a query expanded with APIs.

docs/systems.md says which details are our own choice.
"""

from collections.abc import Sequence

import numpy as np

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.apis import Api, stems_of
from findfn.index.search.candidates import FirstStage
from findfn.index.search.lexical import saturated
from findfn.index.search.order import Ranking
from findfn.index.search.plain import Plain
from findfn.index.storage.terms import call_term, word_term
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, View

# The weights of a clause's operands. A word in the text has 1.
_API_WEIGHT = _NAME_WEIGHT = 1.5


def codehow(
    view: View, analysed: AnalysedQuery, apis: Sequence[Api], first: FirstStage, pinned: Ids
) -> Plain:
    terms, lexical = list(map(word_term, analysed.words)), analysed.lexical
    rarities = lexical.idf / lexical.idf[lexical.is_present].max(initial=1e-9)
    in_text = _term_weights(view, terms, rarities)
    calls = [_call_weights(view, api) for api in apis]

    def similarities(ids: Ids, words: Sequence[Floats]) -> Floats:
        """For every unit. Those that `ids` lacks get 0."""
        scores = np.zeros(len(view.alive), np.float32)
        own_calls = [weights[ids] for weights in calls]
        found = _similarities(dict(zip(terms, words, strict=True)), apis, own_calls)
        # The lexical ranker's scale, so that origins are weighed alike and its confidence serves.
        scores[ids] = np.cbrt(found / found.max(initial=1e-9))
        return scores

    # The postings do not tell a name from a body, so names are read of the best only.
    ids = np.flatnonzero(sum(calls, lexical.scores))
    ids = first.by_scores(similarities(ids, [row[ids] for row in in_text]))[0]
    names = [set(stems_of(view.details(unit).name)) for unit in ids.tolist()]
    words = [
        _name_or_text(np.array([term in name for name in names]) * _present(rarity), row[ids])
        for term, rarity, row in zip(terms, rarities, in_text, strict=True)
    ]
    scores = np.zeros(len(view.alive), np.float32)
    ids, weighed = first.by_scores(similarities(ids, words))
    scores[ids] = weighed
    ids = np.union1d(ids, pinned)
    ranked = Ranking.of(view, ids, scores[ids])
    chosen = ", ".join(api.title for api in apis) or "none"
    for unit in ranked.ids.tolist():
        called = [api.title for api, weights in zip(apis, calls, strict=True) if weights[unit]]
        ranked.reasons[unit] = [f"APIs: {chosen}", f"calls: {', '.join(called) or 'none of them'}"]
    return Plain("codehow", ranked, lexical.normalised(lexical.scores[ranked.ids]))


def _similarities(words: dict[int, Floats], apis: Sequence[Api], calls: Sequence[Floats]) -> Floats:
    """An OR of the words' own clause, and of one for each API: it AND the words that it lacks."""
    if not words:
        return np.empty(0, np.float32)
    misses = {term: _cube(1 - weights) for term, weights in words.items()}
    clauses = [_and(list(misses.values()), len(misses))]
    for api, weights in zip(apis, calls, strict=True):
        rest = [miss for term, miss in misses.items() if term not in api.terms]
        miss = _cube(_API_WEIGHT * (1 - weights))
        clauses.append(_and([miss, *rest], _API_WEIGHT**3 + len(rest)))
    return _norm(list(map(_cube, clauses)), len(clauses))


def _name_or_text(in_name: Floats, in_text: Floats) -> Floats:
    return _norm([_cube(_NAME_WEIGHT * in_name), _cube(in_text)], _NAME_WEIGHT**3 + 1)


def _and(misses: Sequence[Floats], most: float) -> Floats:
    """From the cubes of its operands' weighted distances from 1."""
    return (1 - _norm(misses, most)).clip(min=0)


def _norm(cubes: Sequence[Floats], most: float) -> Floats:
    """The p-norm at p = 3, from 0 to 1. Of the operands' own weighted cubes, it is their OR."""
    total = cubes[0].copy()
    for cube in cubes[1:]:
        total += cube
    norms: Floats = np.cbrt(total / most)
    return norms


def _cube(values: Floats) -> Floats:
    # Several times faster than a power.
    return values * values * values


def _present(tf_idf: Floats) -> Floats:
    """A term that is there at all has half of the highest weight."""
    return 0.5 + 0.5 * tf_idf


def _term_weights(view: View, terms: Sequence[int], rarities: Floats) -> Floats:
    """A row for each term, with its weight from 0 to 1 in every unit."""
    ids, counts, asked = view.find(terms)
    weights = np.zeros((len(terms), len(view.alive)), np.float32)
    frequencies = saturated(counts, view.length[ids], view.average_length)
    weights[asked, ids] = _present(frequencies * rarities[asked])
    return weights


def _call_weights(view: View, api: Api) -> Floats:
    """Calls are indexed by name alone, so a caller must also hold the words of the API's class."""
    terms = [call_term(api.called_as), *set(stems_of(api.container))]
    weights = _term_weights(view, terms, np.ones(len(terms), np.float32))
    calls: Floats = api.score * weights[0] * weights.all(0)
    return calls
