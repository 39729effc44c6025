"""What is known for and against each candidate, as named columns for the learned ranker."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import Candidates
from findfn.index.search.evidence.callers import call_evidence
from findfn.index.search.evidence.kinds import kind_evidence
from findfn.index.search.evidence.matching import Matches
from findfn.index.search.evidence.surroundings import file_evidence, nesting_evidence
from findfn.index.search.scoring.scorer import Evidence, flattened, with_gaps
from findfn.index.storage.contents import Details
from findfn.index.storage.terms import letters_of, word_term
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import View
from findfn.parsing.words import content_words

_CONSTRUCTOR = re.compile(r"__init__|__construct|constructor|initialize|new")


def gather(
    view: View, analysed: AnalysedQuery, candidates: Candidates, matches: Matches
) -> Evidence:
    words = matches.features()
    words["name's letters"] = _trigram_overlap(analysed.text, candidates.details)
    stems = [file.version.path.rpartition("/")[2].partition(".")[0] for file in candidates.files]
    words["file's name asked for"] = _shares_asked(analysed.words, stems)
    languages = [file.version.language for file in candidates.files]
    groups = {
        "scores": _score_evidence(view, analysed, candidates),
        "word by word": with_gaps(words, "all by attention", "head by idf", "best lines"),
        "the matcher": with_gaps(matches.by_the_matcher(), "score", "fit"),
        "the unit": _unit_evidence(candidates),
        "its kind": kind_evidence(analysed.text, candidates.details, languages),
        "its file": file_evidence(view, analysed, candidates) | nesting_evidence(candidates),
        "callers and callees": call_evidence(view, analysed, candidates),
    }
    return flattened(groups)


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
    return with_gaps(scores, "first stage", "cosine", "bm25") | {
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


def _shares_asked(words: Sequence[str], names: Sequence[str]) -> Floats:
    """How many of each name's words the query has."""
    asked = set(map(word_term, words))
    terms = map(_terms_of, names)
    return np.array([len(own & asked) / (len(own) or 1) for own in terms], np.float32)


@lru_cache(1024)
def _terms_of(name: str) -> set[int]:
    return set(map(word_term, content_words(name)))


def _trigram_overlap(text: str, details: Sequence[Details]) -> Floats:
    """The Jaccard index of letter trigrams, which survive abbreviations and other word breaks."""
    wanted, names = _trigrams(text), [_trigrams(unit.name) for unit in details]
    shared, sizes = np.array([(len(wanted & name), len(name)) for name in names], np.float32).T
    overlaps: Floats = shared / (sizes + len(wanted) - shared).clip(min=1)
    return overlaps


# A report's candidates are described twice.
@lru_cache(256)
def _trigrams(name: str) -> set[str]:
    letters = letters_of(name)
    return {letters[at : at + 3] for at in range(len(letters) - 2)}
