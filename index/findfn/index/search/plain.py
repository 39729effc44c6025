"""The rankers that have one stage: the vectors alone, BM25 alone, or CodeHow."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from findfn.index.search.order import Ranking
from findfn.index.search.scoring.scorer import Evidence, chance, with_gaps
from findfn.index.search.scoring.weights import bundled_weights
from findfn.index.storage.vectors import Floats


class Plain(NamedTuple):
    ranker: str
    ranking: Ranking
    # Each hit's score on a scale that queries share.
    fits: Floats

    @property
    def confidence_evidence(self) -> Evidence:
        scores = self.ranking.scores
        return with_gaps({"fit": self.fits, "score": scores}, "score") | {
            "place": np.log1p(np.arange(len(scores))),
            "lead": -np.diff(self.fits, append=self.fits[-1]),
        }

    def judged(self, explain: bool) -> Ranking:
        if not (ids := self.ranking.ids.tolist()):
            return self.ranking
        scorer = bundled_weights().plain["lexical" if self.ranker == "codehow" else self.ranker]
        confidences = chance(scorer(self.confidence_evidence))
        lines = (
            [f"{self.ranker}: place {at} (fit {fit:.2f})", *self.ranking.reasons.get(unit, ())]
            for at, (unit, fit) in enumerate(zip(ids, self.fits, strict=True), 1)
        )
        return replace(
            self.ranking,
            confidences=dict(zip(ids, confidences.tolist(), strict=True)),
            reasons=dict(zip(ids, lines, strict=True)) if explain else {},
        )
