"""A long text, looked up in the index: a score for every unit from its words and from its names."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.index.search.lexical import idf_of, saturated
from findfn.index.search.pins.phrases import indexed_words
from findfn.index.search.reports.text import ReportText
from findfn.index.storage.terms import call_term, file_term, spelling_term, word_term
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, Mask, View
from findfn.parsing.unit import Kind
from findfn.parsing.words import content_words

# The commonest words are left out once this many postings are read for each unit in the index.
_POSTINGS_PER_UNIT, _POSTINGS = 3, 200_000
_KEYWORDS = 20
_MOST_QUOTES, _WORDS_OF_A_QUOTE = 16, 6
# How much a name counts if it may be an English word, and how much more in the headline.
_PLAIN, _IN_HEADLINE = 0.3, 2


class Report:
    def __init__(self, text: str, view: View, wanted: Mask) -> None:
        self.text, self._view, self._wanted = ReportText(text), view, wanted
        self._spelling = {word_term(word): word for word in reversed(self.text.words)}
        terms = np.array(sorted(self._spelling), np.uint32)
        costs = view.costs(terms)
        order = costs.argsort(stable=True)
        is_kept = costs[order].cumsum() <= _POSTINGS + _POSTINGS_PER_UNIT * view.units
        self._terms = terms[order[is_kept & (costs[order] > 0)]]
        self._found = found = view.find(self._terms)
        holders = np.bincount(found.asked, minlength=len(self._terms))
        self._idf = idf_of(holders, view.units) * (holders > 0)
        self._held = saturated(found.counts, view.length[found.rows], view.average_length)

        code = [(w, n) for name, n in self.text.code_names.items() for w in content_words(name)]
        in_headline = self._weights((word, 1) for word in content_words(self.text.headline)) > 0
        self._in_code = self._weights(code)
        self._in_all = self._weights(self.text.words.items()) + in_headline

    @property
    def has_known_words(self) -> bool:
        return bool(len(self._found.rows))

    @cached_property
    def keywords(self) -> str:
        """The words that say most, as a query of the usual length."""
        # A word that only a comment or two holds is more likely English than a name.
        worth = self._in_all * self._idf.clip(max=np.log(1 + self._view.units / 10))
        words = [self._spelling[term] for term in self._terms.tolist()]
        ranked = sorted(zip((-worth).round(4).tolist(), words, strict=True))
        return " ".join(word for loss, word in ranked[:_KEYWORDS] if loss) or self.text.headline

    @cached_property
    def bm25(self) -> Floats:
        return self._scaled(self._bm25(self._in_all))

    @cached_property
    def code_bm25(self) -> Floats:
        return self._scaled(self._bm25(self._in_code))

    @cached_property
    def file_bm25(self) -> Floats:
        """Each unit's file, scored as one text."""
        view, (rows, counts, asked) = self._view, self._found
        files = view.file_number[rows]
        # Postings come by term and then by row, so those of one term in one file lie together.
        starts = np.flatnonzero(np.diff(files, prepend=-1) | np.diff(asked, prepend=-1))
        files, asked = files[starts], asked[starts]
        lengths = np.bincount(view.file_number, view.length * view.alive).astype(np.float32)
        total = int(np.count_nonzero(lengths))
        weights = self._in_all * idf_of(np.bincount(asked, minlength=len(self._terms)), total)
        totals = np.add.reduceat(counts, starts, dtype=np.float32)
        held = saturated(totals, lengths[files], lengths.sum() / max(1, total))
        return self._scaled(
            np.bincount(files, weights[asked] * held, len(lengths))[view.file_number]
        )

    @cached_property
    def share_held(self) -> Floats:
        """How much of each unit's words the text has."""
        rows, counts, _ = self._found
        shares: Floats = self._summed(rows, counts) / (self._view.length + 5)
        return shares

    @cached_property
    def named(self) -> Floats:
        """How surely the text names each unit."""
        return self._by_names(spelling_term, self.text.names)

    @cached_property
    def calls_named(self) -> Floats:
        return self._by_names(call_term, self.text.code_names)

    @cached_property
    def file_named(self) -> Floats:
        """How surely the text names each unit's file, or a type in it."""
        files = self._view.file_number
        scores = self._by_names(file_term, self.text.code_names)
        scores += self.named * (self._view.kind == Kind.TYPE)
        some = np.flatnonzero(scores)
        by_file = np.zeros(files[-1] + 1, np.float32)
        np.maximum.at(by_file, files[some], scores[some])
        return by_file[files]

    @cached_property
    def quoted(self) -> Floats:
        """For the quote or error message that each unit has most of: the IDF that it holds."""
        idf = dict(zip(self._terms.tolist(), self._idf.tolist(), strict=True))
        quotes = [
            sorted(
                set(map(word_term, indexed_words(quote))) & idf.keys(), key=lambda t: (-idf[t], t)
            )
            for quote in self.text.quotes
        ]
        quotes = [terms[:_WORDS_OF_A_QUOTE] for terms in quotes if len(terms) > 1]
        quotes.sort(key=lambda terms: -sum(map(idf.__getitem__, terms)))
        scores = np.zeros(len(self._view.alive), np.float32)
        for terms in quotes[:_MOST_QUOTES]:
            rows, _, asked = self._view.find(terms)
            weights = np.array([idf[term] for term in terms])
            ids, back = np.unique(rows, return_inverse=True)
            held = np.bincount(back, weights[asked])
            scores[ids] = np.maximum(scores[ids], held * (held / weights.sum()) ** 3)
        return scores

    @cached_property
    def overall(self) -> Floats:
        scores = self.bm25 + (self.file_bm25 + self.named + self.file_named) / 3
        return np.asarray(scores, np.float32)

    def _weights(self, counts: Iterable[tuple[str, int]]) -> Floats:
        """For each term, from how often the text has it."""
        totals = dict.fromkeys(self._terms.tolist(), 0)
        for word, count in counts:
            if (term := word_term(word)) in totals:
                totals[term] += count
        repeats = np.array(list(totals.values()), np.float32)
        return np.asarray(3 * repeats / (repeats + 2), np.float32)

    def _bm25(self, weights: Floats) -> Floats:
        rows, _, asked = self._found
        return self._summed(rows, (weights * self._idf)[asked] * self._held)

    def _by_names(self, term_of: Callable[[str], int], among: Iterable[str]) -> Floats:
        text = self.text
        names = [name for name in among if len(name) > 1]
        weights = np.array(
            [
                (1 if name in text.code_names else _PLAIN)
                * (_IN_HEADLINE if name in text.headline_names else 1)
                for name in names
            ]
        )
        rows, _, asked = self._view.find(list(map(term_of, names)))
        namesakes = np.bincount(asked[self._wanted[rows]], minlength=len(names))
        return self._summed(rows, (weights / np.log2(1 + namesakes.clip(min=1)))[asked])

    def _summed(self, rows: Ids, values: NDArray[Any]) -> Floats:
        return np.bincount(rows, values, len(self._view.alive)).astype(np.float32)

    def _scaled(self, scores: NDArray[Any]) -> Floats:
        """So that the best of the wanted units has 1."""
        best = scores.max(initial=0, where=self._wanted) or scores.max(initial=1e-9)
        return np.asarray(scores / best, np.float32)
