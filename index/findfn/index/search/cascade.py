"""From a shortlist's evidence to its scores. A search and the fitting of the weights share this."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.reranker import bundled_reranker
from findfn.index.search.evidence import gather_final
from findfn.index.search.kinds import KindGuesser
from findfn.index.search.scorer import Evidence, Scorer
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask
from findfn.parsing.unit import Kind

# `benchmarks/fit_ranker.py` writes this file.
WEIGHTS = Path(__file__).with_name("scorer.json")
FINALISTS = 12
# Penalties are in log-odds. This one is set by hand, as no fitting query asks for tests.
_UNWANTED_PENALTY = 6
# When a method and a type or value fit a query alike, most people want the method.
_NO_METHOD_PENALTY = 1.0


class Shortlist(NamedTuple):
    """What the cascade reads of a query's candidates. Each array has an entry for each."""

    text: str
    evidence: Evidence
    kinds: NDArray[np.uint8]
    is_wanted: Mask
    # What the reranker reads of a candidate.
    passage: Callable[[int], tuple[int, ...]]

    @property
    def penalties(self) -> Floats:
        both = _UNWANTED_PENALTY * ~self.is_wanted + _NO_METHOD_PENALTY * (
            self.kinds != Kind.METHOD
        )
        return np.asarray(both, np.float32)

    def with_guess(self, guesser: KindGuesser) -> "Shortlist":
        guess = guesser.evidence(bundled_reranker().embed_query(self.text), self.kinds)
        return self._replace(evidence=self.evidence | guess)

    def order(self, scores: Floats) -> Ids:
        return (self.penalties - scores).argsort(stable=True)

    def finalists(self, scores: Floats) -> tuple[Ids, Evidence]:
        """The best by these scores, with the reranker's cosine among their evidence."""
        top = self.order(scores)[:FINALISTS]
        cosines = bundled_reranker().cosines(self.text, map(self.passage, top.tolist()))
        earlier = {name: column[top] for name, column in self.evidence.items()}
        return top, gather_final(earlier, scores[top], cosines)


class Cascade:
    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._guesser = KindGuesser(weights["kinds"])
        self._first, self._second = Scorer(weights["shortlist"]), Scorer(weights["finalists"])

    def tiers(self, shortlist: Shortlist) -> list[tuple[Ids, Floats]]:
        """The finalists, and then the others. Scores compare only within a tier."""
        shortlist = shortlist.with_guess(self._guesser)
        scores, penalties = self._first(shortlist.evidence), shortlist.penalties
        top, evidence = shortlist.finalists(scores)
        others = shortlist.order(scores)[FINALISTS:]
        return [
            (top, self._second(evidence) - penalties[top]),
            (others, (scores - penalties)[others]),
        ]


@cache
def bundled_cascade() -> Cascade:
    return Cascade(json.loads(WEIGHTS.read_bytes()))
