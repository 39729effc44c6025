"""BM25 over the inverted index, and spelling correction against its words."""

import string
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.terms import word_term
from findfn.index.storage.view import View

MAX_WORDS = 32
# BM25's k1 and b.
_SATURATION = 1.5
_LENGTH_EFFECT = 0.6
_SHORTEST_TYPO = 4
_MAX_TYPOS = 3


class Lexical(NamedTuple):
    # For each unit: its score, and a bit for each query word that it holds.
    scores: NDArray[np.float32]
    held: NDArray[np.uint32]
    # For each query word: its inverse document frequency, and whether any unit holds it.
    idf: NDArray[np.float32]
    is_present: NDArray[np.bool_]

    def normalised(self, scores: NDArray[np.float32]) -> NDArray[np.float32]:
        """As shares of the highest score that this query could give."""
        shares: NDArray[np.float32] = scores / (self.idf.sum() + 1e-9)
        return shares

    def coverage(self, held: NDArray[np.uint32]) -> NDArray[np.float32]:
        """For each set of bits: its share, by IDF, of the query words that the index has."""
        idf = self.idf * self.is_present
        bits = held[:, None] >> np.arange(len(idf), dtype=np.uint32) & 1
        shares: NDArray[np.float32] = bits @ idf / (idf.sum() + 1e-9)
        return shares


def bm25(view: View, words: Sequence[str]) -> Lexical:
    """`words` have distinct stems, and are at most `MAX_WORDS`."""
    ids, counts, asked = view.find(list(map(word_term, words)))
    holders = np.bincount(asked, minlength=len(words))
    idf = idf_of(holders, view.units)
    scores, held = np.zeros(len(view.alive), np.float32), np.zeros(len(view.alive), np.uint32)
    np.add.at(scores, ids, idf[asked] * saturated(counts, view.length[ids], view.average_length))
    np.add.at(held, ids, np.uint32(1) << asked.astype(np.uint32))
    return Lexical(scores, held, idf, holders > 0)


def idf_of(holders: NDArray[np.intp], total: int) -> NDArray[np.float32]:
    idf: NDArray[np.float32] = np.log(1 + (total - holders + 0.5) / (holders + 0.5)).astype("f4")
    return idf


def saturated(
    counts: NDArray[Any], lengths: NDArray[np.float32], average: float
) -> NDArray[np.float32]:
    """BM25's weight, from 0 to 1, for a term that a text of this length holds so many times."""
    size = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT / average * lengths
    weights: NDArray[np.float32] = counts / (counts + _SATURATION * size)
    return weights


def corrections(view: View, unknown: Sequence[str]) -> dict[str, str]:
    """For words that no unit holds: the commonest spelling one edit away, or two glued words."""

    def holders(words: Sequence[str]) -> list[int]:
        found = view.find(list(map(word_term, words)))
        counts: list[int] = np.bincount(found.asked, minlength=len(words)).tolist()
        return counts

    found = {}
    suspects = [
        w for w in unknown if len(w) >= _SHORTEST_TYPO and w.isalpha() and holders([w]) == [0]
    ]
    for word in suspects[:_MAX_TYPOS]:
        edits = sorted(set(_edits(word)))
        options = list(zip(holders(edits), edits, strict=True))
        halves = ([word[:cut], word[cut:]] for cut in range(3, len(word) - 2))
        options += [(min(holders(pair)), " ".join(pair)) for pair in halves]
        count, spelling = max(options)
        if count:
            found[word] = spelling
    return found


def _edits(word: str) -> Iterator[str]:
    """One deletion, swap, insertion or replacement, anywhere after the first letter."""
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
