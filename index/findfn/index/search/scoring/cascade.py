"""The stages from a shortlist to its scores. A search and the fitting of the weights share this."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from findfn.index.search.scoring import spreading
from findfn.index.search.scoring.guesser import Guesser
from findfn.index.search.scoring.scorer import Evidence, Scorer, chance, log_shares, with_gaps
from findfn.index.search.scoring.shortlist import UNWANTED_PENALTY, Shortlist
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids

FINALISTS, _FEWEST_FINALISTS = 8, 3
# In log-odds behind the best.
_HOPELESS = 3
# The later stages have few examples to learn from, so each reads only these of the first's columns.
_FOR_FINALISTS = (
    "scores: cosine",
    "scores: query size",
    "scores: query is an identifier",
    "the matcher: score behind the best",
    "the unit: has a summary",
    "the unit: words",
    "its file: file's size",
    "its kind: is a type",
    "its kind: is a value",
    "its kind: is a block",
)
_FOR_CONFIDENCE = (
    "scores: cosine",
    "scores: bm25",
    "scores: words held",
    "scores: query size",
    "scores: query words present",
    "word by word: all by attention",
    "word by word: all by idf",
    "word by word: all exactly",
    "word by word: head by idf",
    "word by word: weakest word",
    "word by word: phrases",
    "its file: file's words held",
    "the matcher: fit",
    "the matcher: weakest word",
    "its headline: cosine",
    "its headline: fit",
    "its headline: words held",
    "its headline: query words present",
    "its keywords: cosine",
    "its keywords: fit",
    "names in it: named",
    "names in it: file or type named",
    "quotes in it: longest run shared",
)


@dataclass
class Cascade:
    """The weights for one shape of query. That for reports has no guesser, and so no later stage
    but confidence: the rerankers gain nothing there."""

    guesser: Guesser | None = None
    scorers: dict[str, Scorer] = field(default_factory=dict)


class Verdict:
    """Each stage runs when it is first asked for, and needs only the scorers before it."""

    def __init__(self, shortlist: Shortlist, cascade: Cascade) -> None:
        self.shortlist, self.cascade = shortlist, cascade

    @cached_property
    def evidence(self) -> Evidence:
        shortlist, guesser = self.shortlist, self.cascade.guesser
        if guesser is None:
            return shortlist.evidence
        return shortlist.evidence | guesser.evidence(shortlist.text, shortlist.kinds)

    @cached_property
    def first_scores(self) -> Floats:
        return self.cascade.scorers["shortlist"](self.evidence)

    @cached_property
    def finalists(self) -> Ids:
        """The best, less those that have no hope: a finalist without stored vectors is slow to read."""
        scores = self.first_scores - self.shortlist.penalties
        top = (-scores).argsort(stable=True)[:FINALISTS]
        return top[: max(_FEWEST_FINALISTS, np.count_nonzero(scores > scores.max() - _HOPELESS))]

    @cached_property
    def cosines(self) -> list[Floats]:
        """Each reranker's, of the finalists."""
        return [] if self.cascade.guesser is None else self.shortlist.cosines(self.finalists)

    @property
    def finalist_evidence(self) -> Evidence:
        new = {"shortlist score": self.first_scores[self.finalists]}
        new |= {f"reranker {number}": cosines for number, cosines in enumerate(self.cosines, 1)}
        kept = {name: column[self.finalists] for name, column in self._only(_FOR_FINALISTS).items()}
        return with_gaps(new, *new) | kept

    @cached_property
    def log_chances(self) -> Floats:
        """That each candidate is the one answer. The finalists share out anew what they had."""
        top, penalties = self.finalists, self.shortlist.penalties
        chances = log_shares(self.first_scores - penalties)
        if not self.cosines:
            return chances
        second = self.cascade.scorers["finalists"](self.finalist_evidence) - penalties[top]
        chances[top] = np.logaddexp.reduce(chances[top]) + log_shares(second)
        return chances

    @cached_property
    def files(self) -> spreading.Files:
        return spreading.Files(self.shortlist.files, self.log_chances)

    @property
    def file_evidence(self) -> Evidence:
        return self.files.evidence(self.evidence, np.mean(self._all_cosines, 0))

    @cached_property
    def file_log_chances(self) -> Floats:
        """That each file is what a broad question asks about."""
        is_unwanted = ~self.shortlist.is_wanted[self.files.leaders]
        scores = self.cascade.scorers["files"](self.file_evidence)
        return log_shares(np.where(is_unwanted, scores - UNWANTED_PENALTY, scores))

    @property
    def breadth_evidence(self) -> Evidence:
        return self.files.breadth_evidence(self.shortlist.text, self.evidence)

    @cached_property
    def breadth(self) -> float:
        """The chance that the query is a broad question."""
        scorer = self.cascade.scorers.get("breadth")
        return float(chance(scorer(self.breadth_evidence))[0]) if scorer else 0

    @cached_property
    def scores(self) -> Floats:
        if not self.breadth:
            return self.log_chances
        return self.files.spread(self.file_log_chances, self.breadth)

    @property
    def confidence_evidence(self) -> Evidence:
        """A hit's share says whether it beats the others. The rest says whether any is good."""
        fits = self._only(_FOR_CONFIDENCE)
        fits |= {f"reranker {n}": cosines for n, cosines in enumerate(self._all_cosines, 1)}
        best = {f"best {name}": column[self.finalists].max() for name, column in fits.items()}
        best["breadth"] = self.breadth
        shares = {"score": self.scores.clip(min=-10), "share": np.exp(self.scores)}
        return fits | shares | {name: np.full(len(self.scores), best[name]) for name in best}

    @cached_property
    def confidences(self) -> Floats:
        return chance(self.cascade.scorers["confidence"](self.confidence_evidence))

    @cached_property
    def _all_cosines(self) -> list[Floats]:
        """A candidate that the reranker did not read is taken for its worst."""
        columns = [np.full(len(self.first_scores), cosines.min()) for cosines in self.cosines]
        for column, cosines in zip(columns, self.cosines, strict=True):
            column[self.finalists] = cosines
        return columns

    def _only(self, names: tuple[str, ...]) -> Evidence:
        return {name: self.evidence[name] for name in names if name in self.evidence}
