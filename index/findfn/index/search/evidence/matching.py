"""Word-by-word matching: for each query word, the most similar word in each field of a unit.

This is late interaction, as ColBERT's MaxSim, over the CoNN's word vectors. Strictly it compares
tokens: a common word is one token, and a rare word is several.
"""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.encoder import Encoder
from findfn.encoder.matcher import FIELDS, bundled_matcher
from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.scoring.scorer import Evidence, log_shares
from findfn.index.storage.terms import stem_term
from findfn.index.storage.text import BODY, DOC, NAME, PLACE
from findfn.index.storage.vectors import Floats

# Unrelated words reach about this cosine.
_NOISE = 0.15
_WINDOW_LINES = 5
# How much the lines around a line count in choosing the best one.
_WINDOW_WEIGHT = 0.25
_known_stems: WeakKeyDictionary[Encoder, NDArray[np.uint32]] = WeakKeyDictionary()


class Matches:
    """The units' texts are joined, so that each step is one numpy call for all of them.

    A matrix has a column for each token of the query, and a row for each token, line or unit.
    `reduceat` turns rows of one sort into the next: it reduces the rows from each start to the
    following one. `findfn.index.storage.text` says which lines a text has.
    """

    def __init__(self, analysed: AnalysedQuery, texts: Sequence[bytes], encoder: Encoder) -> None:
        self._weights = analysed.weights
        self._mean_weights = analysed.weights.mean(0)
        tokens = np.frombuffer(b"".join(texts), np.uint16)
        line_ends = np.flatnonzero(tokens == 0)
        # The first token of each line and of each unit, and the first line of each unit.
        self._line_starts = np.concatenate([[0], line_ends[:-1] + 1])
        self._unit_starts = np.cumsum([0, *(len(text) // tokens.itemsize for text in texts[:-1])])
        self._first_lines = self._line_starts.searchsorted(self._unit_starts)
        self._line_sizes = line_ends - self._line_starts
        # The lines that are not source: each unit's name, place and doc.
        self._header_lines = (self._first_lines[:, None] + np.arange(BODY)).ravel()

        # Each distinct token is compared once. A mask finds them faster than `np.unique` does.
        is_used = np.zeros(len(encoder.tokenizer.vocabulary), bool)
        is_used[tokens] = True
        self._used, self._columns = np.flatnonzero(is_used), (is_used.cumsum() - 1)[tokens]
        self._text, self._tokenizer = analysed.text, encoder.tokenizer

        self._by_token = _similarities(analysed.tokens, self._used, encoder).take(self._columns, 0)
        self._by_line = np.maximum.reduceat(self._by_token, self._line_starts)
        self._by_body_line = self._by_line.copy()
        self._by_body_line[self._header_lines] = 0

    def features(self) -> Evidence:
        fields = self._by_field()
        return {
            **self._recall(fields),
            "best line": self._best_of_each_unit(self._by_body_line),
            "best lines": self._best_of_each_unit(self._by_window),
            "weakest word": fields["all"].min(1),
            "first word in name": fields["name"][:, 0],
            **self._precision(),
            "phrases": self._bigrams(),
        }

    def by_the_matcher(self) -> Evidence:
        fields = np.zeros(len(self._columns), np.intp)
        fields[self._line_starts[(self._first_lines[:, None] + np.arange(FIELDS)).ravel()]] = 1
        bags = np.zeros((FIELDS * len(self._first_lines), len(self._used)), np.float32)
        bags[fields.cumsum() - 1, self._columns] = 1
        # The first of the tokens is the line end.
        matched = bundled_matcher()(self._text, self._tokenizer, self._used[1:], bags[:, 1:].copy())
        shares = matched.weights / matched.weights.sum()
        return {
            "score": log_shares(matched.scores),
            "fit": matched.matches @ shares,
            "weakest word": ((matched.matches - 1) * shares / shares.max()).min(1),
        }

    def best_lines(self) -> list[int]:
        """For each unit, the line of its source that matches best, counted from its first."""
        scores = (self._by_body_line + _WINDOW_WEIGHT * self._by_window) @ self._mean_weights
        starts = self._first_lines.tolist()
        spans = zip(starts, [*starts[1:], len(scores)], strict=True)
        return [int(scores[start + BODY : end].argmax()) for start, end in spans]

    def _by_field(self) -> dict[str, Floats]:
        """A row for each unit, for each field and for some unions of fields."""
        name, place, doc = (self._by_line[self._first_lines + line] for line in (NAME, PLACE, DOC))
        body = np.maximum.reduceat(self._by_body_line, self._first_lines)
        head = np.maximum(name, place)
        described = np.maximum(head, doc)
        unions = {"head": head, "described": described, "all": np.maximum(described, body)}
        return {"name": name, "place": place, "doc": doc, "body": body, **unions}

    def _recall(self, fields: dict[str, Floats]) -> Evidence:
        """How much of the query each field has."""
        features = {}
        for field, similarities in fields.items():
            by_attention, by_idf = self._weights @ similarities.T
            features[f"{field} by attention"] = by_attention
            features[f"{field} by idf"] = by_idf
            features[f"{field} exactly"] = self._weights[1] @ (similarities == 1).T
        return features

    def _precision(self) -> Evidence:
        """How much of the name, of the doc and of the whole text the query has."""
        # numpy finds the maximum of short rows slowly, so the matrix is turned first.
        closest = np.ascontiguousarray(self._by_token.T).max(0)
        sums, sizes = np.add.reduceat(closest, self._line_starts), self._line_sizes
        features = {}
        for field, line in (("name", NAME), ("doc", DOC)):
            lines = self._first_lines + line
            features[f"{field} asked for"] = sums[lines] / sizes[lines].clip(min=1)
            features[f"{field} size"] = np.log1p(sizes[lines])
        features["name's first word"] = closest[self._unit_starts]
        unit_sizes = np.diff(self._unit_starts, append=len(closest))
        features["density"] = np.add.reduceat(sums, self._first_lines) / unit_sizes
        return features

    def _bigrams(self) -> Floats:
        """Neighbours in the query that are neighbours in the unit, as in a pasted message."""
        pairs = np.minimum(self._by_token[:-1, :-1], self._by_token[1:, 1:])
        pair_weights = (self._mean_weights[:-1] + self._mean_weights[1:]) / 2
        scores: Floats = np.maximum.reduceat(pairs, self._unit_starts) @ pair_weights
        return scores

    def _best_of_each_unit(self, by_line: Floats) -> Floats:
        return np.maximum.reduceat(by_line @ self._mean_weights, self._first_lines)

    @cached_property
    def _by_window(self) -> Floats:
        """For each line of source, the best of it and the lines around it."""
        # Header lines are zero here, and there are enough of them to keep a window in its unit.
        lines = self._by_body_line
        windows = lines.copy()
        for shift in range(1, _WINDOW_LINES // 2 + 1):
            np.maximum(windows[shift:], lines[:-shift], out=windows[shift:])
            np.maximum(windows[:-shift], lines[shift:], out=windows[:-shift])
        windows[self._header_lines] = 0
        return windows


def _similarities(query: NDArray[np.intp], used: NDArray[np.intp], encoder: Encoder) -> Floats:
    """A row for each token: from 0 for unrelated words and line ends, to 1 for the same stem."""
    cosines = encoder.word_vectors(used) @ encoder.word_vectors(query).T
    similarities = ((cosines - _NOISE) / (1 - _NOISE)).clip(0, 0.99)
    similarities[_stems(encoder, used)[:, None] == _stems(encoder, query)] = 1
    similarities[used == 0] = 0
    return np.asarray(similarities, np.float32)


def _stems(encoder: Encoder, tokens: NDArray[np.intp]) -> NDArray[np.uint32]:
    vocabulary = encoder.tokenizer.vocabulary
    if (known := _known_stems.get(encoder)) is None:
        known = _known_stems[encoder] = np.zeros(len(vocabulary), np.uint32)
    new = tokens[known[tokens] == 0].tolist()
    known[new] = [stem_term(vocabulary[token]) for token in new]
    return known[tokens]
