"""What is known for and against each candidate, as named columns for the learned ranker."""

import re
from collections.abc import Sequence

import numpy as np

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.callers import call_evidence
from findfn.index.search.candidates import Candidates
from findfn.index.search.kinds import kind_evidence
from findfn.index.search.matching import Matches
from findfn.index.search.scorer import Evidence
from findfn.index.search.surroundings import file_evidence, nesting_evidence
from findfn.index.storage.contents import Details
from findfn.index.storage.terms import letters_of
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import View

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
    view: View, analysed: AnalysedQuery, candidates: Candidates, matches: Matches
) -> Evidence:
    """Each column is named `group: name`, as in the scorer's weights."""
    words = matches.features()
    words["name's letters"] = _trigram_overlap(analysed.text, candidates.details)
    languages = [file.version.language for file in candidates.files]
    groups = {
        "scores": _score_evidence(view, analysed, candidates),
        "word by word": _with_gaps(words, "all by attention", "head by idf", "best lines"),
        "the unit": _unit_evidence(candidates),
        "its kind": kind_evidence(analysed.text, candidates.details, languages),
        "its file": file_evidence(view, analysed, candidates) | nesting_evidence(candidates),
        "callers and callees": call_evidence(view, analysed, candidates),
    }
    return {
        f"{group}: {name}": column
        for group, columns in groups.items()
        for name, column in columns.items()
    }


def gather_final(evidence: Evidence, scores: Floats, cosines: Floats) -> Evidence:
    """For the finalists: their earlier evidence and scores, and the reranker's cosines."""
    new = {"shortlist score": scores, "reranker": cosines}
    return _with_gaps(new, *new) | {name: evidence[name] for name in _KEPT_FOR_FINALISTS}


def _with_gaps(columns: Evidence, *names: str) -> Evidence:
    return columns | {
        f"{name} behind the best": columns[name].max() - columns[name] for name in names
    }


def _score_evidence(view: View, analysed: AnalysedQuery, candidates: Candidates) -> Evidence:
    """The first stage's scores, and facts about the query that say how far to trust each."""
    lexical, ids = analysed.lexical, candidates.ids
    scores = {
        "first stage": candidates.scores,
        "cosine": view.vectors(ids).cosines(analysed.vector),
        "bm25": lexical.normalised(lexical.scores[ids]),
        "words held": lexical.coverage(lexical.held[ids]),
    }
    query = {
        "query size": np.log1p(len(analysed.words)),
        "query is an identifier": analysed.is_identifier,
        "query words present": lexical.is_present.sum() / max(1, len(analysed.words)),
    }
    return _with_gaps(scores, "first stage", "cosine", "bm25") | {
        name: np.full(len(ids), value) for name, value in query.items()
    }


def _unit_evidence(candidates: Candidates) -> Evidence:
    units = candidates.details
    return {
        "lines": np.log1p([unit.range.end.line - unit.name_range.start.line for unit in units]),
        "has a summary": np.array([bool(unit.summary) for unit in units], float),
        "is a constructor": np.array(list(map(_is_constructor, units)), float),
        "is private": np.array(list(map(_is_private, units)), float),
        "words": np.log1p(candidates.columns.length),
        "has a body": candidates.columns.has_body,
    }


def _is_constructor(unit: Details) -> bool:
    return unit.name == unit.container or bool(_CONSTRUCTOR.fullmatch(unit.name))


def _is_private(unit: Details) -> bool:
    return unit.name.startswith(("_", "#")) or "private " in unit.signature


def _trigram_overlap(text: str, details: Sequence[Details]) -> Floats:
    """The Jaccard index of letter trigrams, which survive abbreviations and other word breaks."""

    def trigrams(name: str) -> set[str]:
        letters = letters_of(name)
        return {letters[at : at + 3] for at in range(len(letters) - 2)}

    wanted = trigrams(text)
    names = [trigrams(unit.name) for unit in details]
    return np.array([len(wanted & name) / (len(wanted | name) or 1) for name in names], np.float32)
