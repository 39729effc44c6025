"""Evidence from the code around a candidate: its file, and the units that it holds or lies in."""

import numpy as np

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import Candidates
from findfn.index.search.scoring.scorer import Evidence
from findfn.index.storage.view import View

# On each side of a candidate.
_NEIGHBOURS = 20


def file_evidence(view: View, analysed: AnalysedQuery, candidates: Candidates) -> Evidence:
    """How well the units before and after it in its file match."""
    own = candidates.ids[:, None]
    steps = np.arange(1, _NEIGHBOURS + 1)
    # A row for each candidate. Past an end of its file, the row repeats the candidate's own id.
    around = own + np.concatenate([-steps, steps])
    bounds = np.array([(file.ids.start, file.ids.stop) for file in candidates.files])
    inside = (around >= bounds[:, :1]) & (around < bounds[:, 1:])
    around = np.where(inside, around, own)

    distinct, back = np.unique(around, return_inverse=True)
    cosines = view.vectors(distinct).cosines(analysed.vector)[back].reshape(around.shape) * inside
    lexical, sizes = analysed.lexical, inside.sum(1)
    return {
        "file's best cosine": cosines.max(1),
        "file's mean cosine": cosines.sum(1) / (sizes + 1),
        "file's best bm25": lexical.normalised((lexical.scores[around] * inside).max(1)),
        "file's mean bm25": lexical.normalised((lexical.scores[around] * inside).sum(1))
        / (sizes + 1),
        "file's words held": lexical.coverage(np.bitwise_or.reduce(lexical.held[around], 1)),
        "file's size": np.log1p(sizes),
    }


def nesting_evidence(candidates: Candidates) -> Evidence:
    """A type matches when one of its methods does, and a method when its type does."""
    rows = [
        (file.ids.start, unit.range.start.line, unit.range.end.line)
        for file, unit in zip(candidates.files, candidates.details, strict=True)
    ]
    file, start, end = np.array(rows).T
    same_file = (file[:, None] == file) & ~np.eye(len(rows), dtype=bool)
    # Whether the row's candidate holds the column's.
    holds = same_file & (start[:, None] <= start) & (end <= end[:, None])
    return {
        "best candidate inside it": candidates.best_related(holds),
        "best candidate around it": candidates.best_related(holds.T),
        "candidates inside it": np.log1p(holds.sum(1)),
        "candidates beside it": np.log1p(same_file.sum(1)),
    }
