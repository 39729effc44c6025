"""The published measures of a ranking."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray

# As published, a right answer further down counts as not found.
DEPTH = 1000
CUTOFFS = (1, 5, 10)


def ranks_of(scores: NDArray[np.floating], right: Sequence[int]) -> list[int]:
    """Where the right answers stand, best first. A tie goes to the wrong answer.

    A score of minus infinity means that the ranker did not return the candidate.
    """
    wrong = np.delete(scores, right)
    found = sorted((score for score in scores[list(right)] if score > -np.inf), reverse=True)
    ranks = (int((~(wrong < score)).sum()) + place for place, score in enumerate(found, 1))
    return [rank for rank in ranks if rank <= DEPTH]


def mean_reciprocal_rank(queries: Iterable[Sequence[int]]) -> float:
    """From each query's `ranks_of`."""
    return fmean(1 / ranks[0] if ranks else 0 for ranks in queries)


def summary(queries: Sequence[Sequence[int]]) -> dict[str, float | None]:
    """From each query's `ranks_of`. FRank is the median, and None if that query found nothing."""
    first = median(ranks[0] if ranks else np.inf for ranks in queries)
    measures = {
        "MRR": mean_reciprocal_rank(queries),
        "FRank": first if first <= DEPTH else None,
    }
    within = {k: [sum(rank <= k for rank in ranks) for ranks in queries] for k in CUTOFFS}
    measures |= {f"SuccessRate@{k}": fmean(map(bool, counts)) for k, counts in within.items()}
    return measures | {f"Precision@{k}": fmean(counts) / k for k, counts in within.items()}
