"""The APIs that a query may mean, by the cosine of its words with their docs and their names."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from findfn.index.query import Groups
from findfn.index.search.lexical import bm25
from findfn.index.search.visibility import is_public
from findfn.index.storage.contents import Details
from findfn.index.storage.terms import word_term
from findfn.index.storage.view import Ids, View
from findfn.index.vectors.neighbours import best
from findfn.parsing.origin import Origin
from findfn.parsing.unit import Kind
from findfn.parsing.words import content_words

_CHOSEN = 10
# This many functions are read, the best by BM25.
_READ = 1000
_NO_API = (Origin.TEST | Origin.EXAMPLE | Origin.DOCS | Origin.INTERNAL).value
_CONSTRUCTORS = ("__init__", "__construct", "constructor", "initialize")


class Api(NamedTuple):
    container: str
    name: str
    # From 0 to 1.
    score: float = 0

    @property
    def title(self) -> str:
        return ".".join(filter(None, (self.container, self.name)))

    @property
    def terms(self) -> list[int]:
        return stems_of(self.title)

    @property
    def called_as(self) -> str:
        return "new" if self.name in (self.container, *_CONSTRUCTORS) else self.name


def stems_of(text: str) -> list[int]:
    return list(map(word_term, content_words(text)))


def apis_for(view: View, words: Sequence[str], languages: Groups) -> list[Api]:
    """The best first. Overloads are one API."""
    lexical = bm25(view, words)
    idf = (lexical.idf * lexical.is_present).tolist()
    query = dict(zip(map(word_term, words), idf, strict=True))
    is_function = (view.kind == Kind.METHOD) & (view.origin & _NO_API == 0)
    ids = np.flatnonzero(is_function & (lexical.scores > 0))
    by_doc: dict[Api, float] = {}
    for unit in _documented(view, best(ids, lexical.scores[ids], _READ), languages):
        api = Api(unit.container.rpartition(".")[2], unit.name)
        by_doc[api] = max(by_doc.get(api, 0), _cosine(query, stems_of(unit.summary)))
    by_name = {api: _cosine(query, api.terms) for api in by_doc}
    lists = _top(by_doc), _top(by_name)
    scores = _top({api: sum(top.get(api, 0) for top in lists) for api in lists[0] | lists[1]})
    highest = max(scores.values(), default=1)
    return [api._replace(score=score / highest) for api, score in scores.items()]


def _documented(view: View, ids: Ids, languages: Groups) -> Iterator[Details]:
    """Those that are public too, and in the languages asked for."""
    for unit_id, has_body in zip(ids.tolist(), view.columns(ids).has_body.tolist(), strict=True):
        unit, language = view.details(unit_id), view.owner(unit_id).version.language
        is_asked_for = all(language in names for names in languages)
        if unit.summary and is_asked_for and is_public(unit, language, has_body):
            yield unit


def _cosine(query: Mapping[int, float], terms: Sequence[int]) -> float:
    """SMART's lnc.ltc: the query's words have their IDF, and the text's a logarithmic count."""
    text = {term: 1 + math.log(count) for term, count in Counter(terms).items()}
    product = sum(idf * text.get(term, 0) for term, idf in query.items())
    return product and product / (math.hypot(*query.values()) * math.hypot(*text.values()))


def _top(scores: Mapping[Api, float]) -> dict[Api, float]:
    """Ties go by name, so that the order in which files were read never shows."""
    order = sorted(scores, key=lambda api: (-round(scores[api], 5), api))
    return {api: scores[api] for api in order[:_CHOSEN] if scores[api]}
