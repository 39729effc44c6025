"""What sort of answer a query seems to ask for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.reranker import bundled_rerankers
from findfn.index.search.scoring.scorer import Evidence
from findfn.index.storage.vectors import Floats
from findfn.parsing.unit import Kind

# The class after the kinds: a question whose answer is several files.
BROAD = len(Kind)


def expect(text: str) -> None:
    """Start on `vector_of` in the background."""
    bundled_rerankers()[-1].expect(text)


def vector_of(text: str) -> Floats:
    return bundled_rerankers()[-1].embed_query(text)


class Guesser:
    """A logistic regression on a reranker's vector of the query."""

    def __init__(self, weights: Sequence[Sequence[float]]) -> None:
        """A row for each class, with its bias last."""
        self._weights = np.array(weights, np.float32)

    def evidence(self, text: str, kinds: NDArray[np.uint8]) -> Evidence:
        logits = self._weights @ np.append(vector_of(text), np.float32(1))
        log_odds = logits - np.logaddexp.reduce(logits[:BROAD])
        return {
            "the guess: its kind": log_odds[kinds],
            "the guess: a method": log_odds[Kind.METHOD] * (kinds != Kind.METHOD),
            "the guess: broad": np.full(len(kinds), log_odds[BROAD]),
        }
