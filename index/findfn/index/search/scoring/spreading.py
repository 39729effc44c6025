"""Spread an answer over files, as far as its query is a broad question."""

import re

import numpy as np

from findfn.index.search.scoring.scorer import Evidence, with_gaps
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids

# In log-odds: how much less a broad question gains from each further unit of a file.
_REPEAT_PENALTY = 2.5
_ASKS_HOW = re.compile(r"(?i)^(?:how (?:is|are|does|do (?!i\b|you\b|we\b))|where (?:is|are))")
_ASKS_FOR_A_PART = re.compile(
    r"(?i)\b(?:works?|handled|handling|implemented|managed|management|support|system|overview)\W*$"
)
# A file has the best of its candidates' values.
_OF_A_FILE = (
    "scores: cosine",
    "scores: bm25",
    "word by word: place by attention",
    "word by word: place by idf",
    "word by word: place exactly",
    "word by word: name by idf",
    "word by word: head by idf",
    "word by word: file's name asked for",
    "its file: file's mean cosine",
    "its file: file's mean bm25",
    "its file: file's words held",
    "its file: file's size",
    "its kind: is outside source",
    "the unit: has a body",
    "the matcher: score",
)
_OF_A_QUERY = (
    "the guess: broad",
    "scores: query size",
    "scores: query is an identifier",
    "word by word: place by idf",
    "word by word: name by idf",
    "word by word: name asked for",
    "word by word: file's name asked for",
    "its file: file's mean cosine",
)


class Files:
    """The files of a shortlist."""

    def __init__(self, files: Ids, log_chances: Floats) -> None:
        self._log_chances = log_chances
        # The candidates by file, and within a file from the best.
        self._order = np.lexsort((-log_chances, files))
        _, self._starts, self._sizes = np.unique(
            files[self._order], return_index=True, return_counts=True
        )
        self.leaders = self._order[self._starts]
        # For each candidate: its file's number, and how many of that file are before it.
        back = self._order.argsort()
        self.numbers = np.arange(len(self._starts)).repeat(self._sizes)[back]
        self.repeats = back - self._starts[self.numbers]

    def evidence(self, evidence: Evidence, cosines: Floats) -> Evidence:
        chances = self._log_chances[self._order]
        is_type = evidence["its kind: is a type"]
        columns = {name: evidence[name] for name in _OF_A_FILE} | {
            "reranker": cosines,
            "a type's name": is_type * evidence["word by word: name by idf"],
            "a type's cosine": is_type * evidence["scores: cosine"],
        }
        best = {
            name: np.maximum.reduceat(column[self._order].astype(np.float32), self._starts)
            for name, column in columns.items()
        }
        return with_gaps(best, "scores: cosine", "reranker", "its file: file's mean cosine") | {
            "best unit": chances[self._starts],
            "all units": np.logaddexp.reduceat(chances, self._starts),
            "all units, flatter": np.logaddexp.reduceat(chances / 2, self._starts),
            "candidates": np.log(self._sizes),
            "lines": np.logaddexp.reduceat(evidence["the unit: lines"][self._order], self._starts),
        }

    def breadth_evidence(self, text: str, evidence: Evidence) -> Evidence:
        """One row."""
        facts = {name: evidence[name].max() for name in _OF_A_QUERY} | {
            "asks how": bool(_ASKS_HOW.search(text)),
            "asks for a part": bool(_ASKS_FOR_A_PART.search(text)),
            "best unit": self._log_chances.max(),
            "candidates in the fullest file": np.log(self._sizes.max()),
        }
        return {name: np.array([value]) for name, value in facts.items()}

    def spread(self, file_log_chances: Floats, breadth: float) -> Floats:
        """The log of each candidate's chance to be wanted, whichever sort the query is."""
        broad = file_log_chances[self.numbers] - _REPEAT_PENALTY * self.repeats
        scores = np.logaddexp(np.log(breadth) + broad, np.log1p(-breadth) + self._log_chances)
        return np.asarray(scores, np.float32)
