"""What is known for and against each candidate, as named columns for the learned ranker."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.kinds import kind_evidence
from findfn.index.search.matching import Matches
from findfn.index.storage.contents import Details
from findfn.index.storage.terms import letters_of
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, View

Evidence = dict[str, NDArray[Any]]

_FILE_NEIGHBOURS = 20
# A name with more callers than this is too common to say whom they mean.
_MAX_CALLERS = 40
_KEPT_FOR_FINALISTS = (
    "scores: cosine",
    "scores: query size",
    "scores: query is an identifier",
    "the unit: has a summary",
    "the unit: words",
    "its file: file's size",
    "its kind: is a type",
    "its kind: is a value",
    "its kind: is a block",
)
_CONSTRUCTOR = re.compile(r"__init__|__construct|constructor|initialize|new")


def gather(
    view: View,
    analysed: AnalysedQuery,
    ids: Ids,
    details: Sequence[Details],
    first_scores: Floats,
    matches: Matches,
) -> Evidence:
    """Each name starts with its kind of evidence."""
    lexical = analysed.lexical
    scores = {
        "first stage": first_scores,
        "cosine": view.vectors(ids).cosines(analysed.vector),
        "bm25": lexical.scores[ids] / (lexical.idf.sum() + 1e-9),
        "words held": _coverage(analysed, lexical.held[ids]),
    }
    query = {
        "query size": np.log1p(len(analysed.words)),
        "query is an identifier": analysed.is_identifier,
        "query words present": lexical.is_present.sum() / max(1, len(analysed.words)),
    }
    words = {**matches.features(), "name's letters": _letter_overlap(analysed.text, details)}
    kinds: dict[str, Evidence] = {
        "scores": {
            **_with_gaps(scores, "first stage", "cosine", "bm25"),
            **{name: np.full(len(ids), value) for name, value in query.items()},
        },
        "word by word": _with_gaps(words, "all by attention", "head by idf", "best lines"),
        "the unit": _of_the_unit(view, ids, details),
        "its kind": kind_evidence(
            analysed.text, details, [view.owner(s).version.language for s in ids]
        ),
        "its file": {
            **_of_the_file(view, analysed, ids),
            **_of_the_nesting(view, ids, details, first_scores),
        },
        "callers and callees": _of_the_calls(view, analysed, ids, first_scores),
    }
    return {
        f"{kind}: {name}": column for kind, some in kinds.items() for name, column in some.items()
    }


def gather_final(evidence: Evidence, scores: Floats, cosines: Floats) -> Evidence:
    """For the finalists: their earlier evidence and scores, and the reranker's cosines."""
    new = {"shortlist score": scores, "reranker": cosines}
    return _with_gaps(new, *new) | {name: evidence[name] for name in _KEPT_FOR_FINALISTS}


def _with_gaps(columns: Evidence, *names: str) -> Evidence:
    return columns | {
        f"{name} behind the best": columns[name].max() - columns[name] for name in names
    }


def _of_the_unit(view: View, ids: Ids, details: Sequence[Details]) -> Evidence:
    rows = [
        (
            np.log1p(method.range.end.line - method.name_range.start.line),
            bool(method.summary),
            method.name == method.container or bool(_CONSTRUCTOR.fullmatch(method.name)),
            method.name.startswith(("_", "#")) or "private " in method.signature,
        )
        for method in details
    ]
    names = ("lines", "has a summary", "is a constructor", "is private")
    return {
        **dict(zip(names, np.array(rows).T, strict=True)),
        "words": np.log1p(view.length[ids]),
        "has a body": view.columns(ids).has_body,
    }


def _of_the_file(view: View, analysed: AnalysedQuery, ids: Ids) -> Evidence:
    """How well the methods around it match."""
    files = [view.owner(unit_id).ids for unit_id in ids]
    steps = np.arange(1, _FILE_NEIGHBOURS + 1)
    around = ids[:, None] + np.concatenate([-steps, steps])
    bounds = np.array([(file.start, file.stop) for file in files])
    inside = (around >= bounds[:, :1]) & (around < bounds[:, 1:])
    around = np.where(inside, around, ids[:, None])
    distinct, back = np.unique(around, return_inverse=True)
    cosines = view.vectors(distinct).cosines(analysed.vector)[back].reshape(around.shape) * inside
    lexical = analysed.lexical
    return {
        "file's best cosine": cosines.max(1),
        "file's mean cosine": cosines.sum(1) / (inside.sum(1) + 1),
        "file's best bm25": (lexical.scores[around] * inside).max(1) / (lexical.idf.sum() + 1e-9),
        "file's words held": _coverage(analysed, np.bitwise_or.reduce(lexical.held[around], 1)),
        "file's size": np.log1p(inside.sum(1)),
    }


def _of_the_nesting(
    view: View, ids: Ids, details: Sequence[Details], first_scores: Floats
) -> Evidence:
    """A type matches when one of its methods does, and a method when its type does."""
    rows = [
        (view.owner(unit_id).ids.start, unit.range.start.line, unit.range.end.line)
        for unit_id, unit in zip(ids, details, strict=True)
    ]
    file, start, end = np.array(rows).T
    together = (file[:, None] == file) & ~np.eye(len(ids), dtype=bool)
    holds = together & (start[:, None] <= start) & (end <= end[:, None])
    standing = first_scores - first_scores.min()
    return {
        "best candidate inside it": (holds * standing).max(1),
        "best candidate around it": (holds * standing[:, None]).max(0),
        "candidates inside it": np.log1p(holds.sum(1)),
        "candidates beside it": np.log1p(together.sum(1)),
    }


def _of_the_calls(view: View, analysed: AnalysedQuery, ids: Ids, first_scores: Floats) -> Evidence:
    """Calls are known by name alone, which is right often enough to count as evidence."""
    lexical, call_terms = analysed.lexical, view.columns(ids).call_term
    # Candidates often share a name, and a common name has very many callers.
    names, name_of = np.unique(call_terms, return_inverse=True)
    callers, _, called = view.find(names)
    counts = np.bincount(called, minlength=len(names))
    recursive = np.zeros(len(ids), bool)
    is_candidate = np.zeros(len(lexical.held), bool)
    is_candidate[ids] = True
    inner = np.flatnonzero(is_candidate[callers])
    rows, columns = np.nonzero(callers[inner, None] == ids)
    recursive[columns[called[inner[rows]] == name_of[columns]]] = True
    caller_counts = counts[name_of] - recursive

    is_rare = (counts <= _MAX_CALLERS + 1)[called]
    callers, called = callers[is_rare], called[is_rare]
    # A row for each candidate, and a column for each call.
    is_caller = (name_of[:, None] == called) & (ids[:, None] != callers)
    is_caller[caller_counts > _MAX_CALLERS] = False
    caller_bm25 = (is_caller * lexical.scores[callers]).max(1, initial=0)
    held = lexical.held[ids] | np.bitwise_or.reduce(is_caller * lexical.held[callers], 1)
    calls = (ids[:, None] == callers).astype(np.float32) @ is_caller.T > 0
    standing = first_scores - first_scores.min()
    return {
        "callers": np.log1p(caller_counts),
        "callers' best bm25": caller_bm25 / (lexical.idf.sum() + 1e-9),
        "words held with callers": _coverage(analysed, held),
        "best candidate that calls it": (calls * standing[:, None]).max(0),
        "best candidate that it calls": (calls * standing).max(1),
        "candidates of the same name": np.log((call_terms[:, None] == call_terms).sum(1)),
    }


def _coverage(analysed: AnalysedQuery, held: NDArray[np.uint32]) -> Floats:
    idf = analysed.lexical.idf * analysed.lexical.is_present
    bits = held[:, None] >> np.arange(len(idf), dtype=np.uint32) & 1
    coverage: Floats = bits @ idf / (idf.sum() + 1e-9)
    return coverage


def _letter_overlap(text: str, details: Sequence[Details]) -> Floats:
    """Shared runs of three letters, which survive abbreviations and other word breaks."""

    def runs(name: str) -> set[str]:
        letters = letters_of(name)
        return {letters[at : at + 3] for at in range(len(letters) - 2)}

    wanted = runs(text)
    names = [runs(method.name) for method in details]
    return np.array([len(wanted & name) / (len(wanted | name) or 1) for name in names], np.float32)
