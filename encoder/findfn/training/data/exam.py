"""Queries, their right answers, and the pool in which to find them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from findfn.index.query import MAX_QUERY_LENGTH
from findfn.parsing.snippets.snippet import Snippet
from findfn.training.data.filters import reason_to_drop


class Candidate(NamedTuple):
    source: str
    language: str


class Exam:
    """What adds a wrong row raises ValueError, for the reader to give its file and line."""

    def __init__(self, filters: bool) -> None:
        self.candidates: list[Candidate] = []
        self.queries: list[str] = []
        # For each query, the numbers of its right candidates.
        self.answers: list[list[int]] = []
        self.dropped: Counter[str] = Counter()
        self._filters = filters
        self._numbers: dict[str, int] = {}

    def add_candidate(self, key: str, candidate: Candidate) -> None:
        if key in self._numbers:
            raise ValueError(f"an earlier row has the key {key!r:.200} too")
        self._numbers[key] = len(self.candidates)
        self.candidates.append(candidate)

    def number_of(self, key: str) -> int:
        if key not in self._numbers:
            raise ValueError(f"no candidate has the key {key!r:.200}")
        return self._numbers[key]

    def add_query(self, text: str, tokens: Sequence[str], answers: list[int]) -> None:
        """The filters drop a query when they drop its pair with every answer."""
        if self._filters:
            reasons = [reason_to_drop(tokens, Snippet(*self.candidates[at])) for at in answers]
            if all(reasons):
                self.dropped[str(reasons[0])] += 1
                return
        self.queries.append(text[:MAX_QUERY_LENGTH])
        self.answers.append(answers)
