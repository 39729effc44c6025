"""Word-by-word matching: for each query word, the closest word in each part of a method."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.encoder import Encoder
from findfn.index.search.analysis import AnalysedQuery
from findfn.index.storage.terms import stem_term
from findfn.index.storage.text import BODY, DOC, NAME, PLACE

Floats = NDArray[np.float32]

# Unrelated words reach about this cosine.
_NOISE = 0.15
_WINDOW_LINES = 5
_known_stems: WeakKeyDictionary[Encoder, NDArray[np.uint32]] = WeakKeyDictionary()


class Matches:
    def __init__(self, analysed: AnalysedQuery, texts: Sequence[bytes], encoder: Encoder) -> None:
        self._weights = analysed.weights
        self.pieces = np.frombuffer(b"".join(texts), np.uint16)
        # Rows are positions in the joined texts, and columns are query words.
        self.likeness = _likeness(analysed.pieces, self.pieces, encoder)
        self.line_starts = np.concatenate([[0], np.flatnonzero(self.pieces == 0)[:-1] + 1])
        self.starts = np.cumsum([0, *(len(text) // 2 for text in texts[:-1])])
        # Each method's first line, and the lines as rows.
        self.first_lines = self.line_starts.searchsorted(self.starts)
        self._lines = np.maximum.reduceat(self.likeness, self.line_starts)
        self._body_lines = self._lines.copy()
        for part in (NAME, PLACE, DOC):
            self._body_lines[self.first_lines + part] = 0

    def features(self) -> dict[str, Floats]:
        name, place, doc = (self._lines[self.first_lines + part] for part in (NAME, PLACE, DOC))
        body = np.maximum.reduceat(self._body_lines, self.first_lines)
        head = np.maximum(name, place)
        parts = {"name": name, "place": place, "doc": doc, "body": body, "head": head}
        parts["described"] = np.maximum(head, doc)
        parts["all"] = np.maximum(parts["described"], body)
        features = {}
        for part, likeness in parts.items():
            features[f"{part} by attention"], features[f"{part} by idf"] = (
                self._weights @ likeness.T
            )
            features[f"{part} exactly"] = self._weights[1] @ (likeness == 1).T

        weights = self._weights.mean(0)
        features["best line"] = np.maximum.reduceat(self._body_lines @ weights, self.first_lines)
        features["best lines"] = np.maximum.reduceat(self._windows() @ weights, self.first_lines)
        features["weakest word"] = parts["all"].min(1)
        features["first word in name"] = name[:, 0]

        closest = np.ascontiguousarray(self.likeness.T).max(0)
        sums = np.add.reduceat(closest, self.line_starts)
        sizes = np.diff(self.line_starts, append=len(self.pieces)) - 1
        for label, line in (("name", NAME), ("doc", DOC)):
            lines = self.first_lines + line
            features[f"{label} asked for"] = sums[lines] / sizes[lines].clip(min=1)
            features[f"{label} size"] = np.log1p(sizes[lines])
        features["name's first word"] = closest[self.starts]
        features["density"] = np.add.reduceat(sums, self.first_lines) / np.add.reduceat(
            sizes + 1, self.first_lines
        )

        # Neighbours in the query that are neighbours in the method, as in a pasted message.
        pairs = np.minimum(self.likeness[:-1, :-1], self.likeness[1:, 1:])
        pair_weights = (weights[:-1] + weights[1:]) / 2
        features["phrases"] = np.maximum.reduceat(pairs, self.starts) @ pair_weights
        return features

    def best_lines(self) -> list[int]:
        """For each method, the line of its source that matches best, counted from its first."""
        scores = (self._body_lines + 0.25 * self._windows()) @ self._weights.mean(0)
        return [int(lines[BODY:].argmax()) for lines in np.split(scores, self.first_lines[1:])]

    def _windows(self) -> Floats:
        # The three empty lines before each body keep a window inside its method.
        windows = self._body_lines.copy()
        for shift in range(1, _WINDOW_LINES // 2 + 1):
            np.maximum(windows[shift:], self._body_lines[:-shift], out=windows[shift:])
            np.maximum(windows[:-shift], self._body_lines[shift:], out=windows[:-shift])
        windows[(self.first_lines[:, None] + np.arange(BODY)).ravel()] = 0
        return windows


def _likeness(query: NDArray[np.intp], ids: NDArray[np.uint16], encoder: Encoder) -> Floats:
    """From 0 for unrelated words to 1 for words with one stem."""
    vocabulary = encoder.tokenizer.vocabulary
    is_used = np.zeros(len(vocabulary), bool)
    is_used[ids] = True
    used = np.flatnonzero(is_used)
    cosines = encoder.word_vectors(used) @ encoder.word_vectors(query).T
    likeness = ((cosines - _NOISE) / (1 - _NOISE)).clip(0, 0.99)
    stems, wanted = (_stems(encoder, some) for some in (used, query))
    likeness[stems[:, None] == wanted] = 1
    likeness[used == 0] = 0
    row_of = np.empty(len(vocabulary), np.intp)
    row_of[used] = np.arange(len(used))
    rows: Floats = likeness[row_of[ids]]
    return rows


def _stems(encoder: Encoder, ids: NDArray[np.intp]) -> NDArray[np.uint32]:
    vocabulary = encoder.tokenizer.vocabulary
    if (known := _known_stems.get(encoder)) is None:
        known = _known_stems[encoder] = np.zeros(len(vocabulary), np.uint32)
    new = ids[known[ids] == 0].tolist()
    known[new] = [stem_term(vocabulary[each]) for each in new]
    return known[ids]
