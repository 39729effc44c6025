"""BM25 over the catalog's terms."""

import math
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.index.storage.catalog import Catalog
from findfn.index.storage.terms import word_term

MAX_WORDS = 32
_SATURATION = 1.5
_LENGTH_EFFECT = 0.6
_SHORTEST_TYPO = 4
_MAX_TYPOS = 3


class Lexical(NamedTuple):
    # For each slot: its score, and a bit for each query word that it holds.
    scores: NDArray[np.float32]
    held: NDArray[np.uint32]
    # For each query word: its inverse document frequency, and whether any method holds it.
    rarity: NDArray[np.float32]
    is_present: NDArray[np.bool_]


def bm25(catalog: Catalog, words: Sequence[str]) -> Lexical:
    """`words` have distinct stems, and are at most `MAX_WORDS`."""
    alive, lengths = catalog["alive"], catalog["length"]
    scores, held = np.zeros(len(alive), np.float32), np.zeros(len(alive), np.uint32)
    rarity, is_present = np.zeros(len(words), np.float32), np.zeros(len(words), bool)
    for index, word in enumerate(words):
        slots, counts = catalog.terms.find(word_term(word))
        if catalog.units < len(alive):
            is_alive = alive[slots]
            slots, counts = slots[is_alive], counts[is_alive]
        rarity[index] = math.log(1 + (catalog.units - len(slots) + 0.5) / (len(slots) + 0.5))
        is_present[index] = len(slots) > 0
        size = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT / catalog.average_length * lengths[slots]
        np.add.at(scores, slots, rarity[index] * counts / (counts + _SATURATION * size))
        np.add.at(held, slots, np.uint32(1 << index))
    return Lexical(scores, held, rarity, is_present)


def corrections(catalog: Catalog, unknown: Sequence[str]) -> dict[str, str]:
    """For words that no method holds: the commonest spelling one slip away, or two glued words."""

    def holders(word: str) -> int:
        return int(np.count_nonzero(catalog["alive"][catalog.terms.find(word_term(word))[0]]))

    found = {}
    suspects = [w for w in unknown if len(w) >= _SHORTEST_TYPO and w.isalpha() and not holders(w)]
    for word in suspects[:_MAX_TYPOS]:
        slips = sorted(set(_slips(word)))
        known = catalog.terms.has(np.array([word_term(slip) for slip in slips]))
        options = [
            (holders(slip), slip) for slip, is_known in zip(slips, known, strict=True) if is_known
        ]
        options += [
            (min(holders(word[:cut]), holders(word[cut:])), f"{word[:cut]} {word[cut:]}")
            for cut in range(3, len(word) - 2)
        ]
        count, spelling = max(options, default=(0, ""))
        if count:
            found[word] = spelling
    return found


def _slips(word: str) -> Iterator[str]:
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
