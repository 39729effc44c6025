"""What the index derives from the words of a batch of units: terms, texts and the CoNN's input."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.tokenizer import ASPECTS, INPUT_WIDTH, place_texts
from findfn.index.building.lexicon import Lexicon
from findfn.index.building.ragged import Ragged
from findfn.index.storage.postings import MAX_COUNT
from findfn.index.storage.terms import call_term, file_term, name_terms
from findfn.index.storage.text import LONG_BODY_WORDS
from findfn.parsing.unit import Kind, Unit

_NAME_WEIGHT = 4
_PLACE_WEIGHT = 2
_MAX_DOC_WORDS = 80
# A table's every row may be the line that a query asks for.
_MAX_TABLE_WORDS = 12_000


class Features:
    def __init__(self, lexicon: Lexicon, paths: Sequence[str], units: Sequence[Unit]) -> None:
        """`paths` has the file of each unit."""
        self._lexicon, self._paths, self._units = lexicon, paths, units
        self._name = lexicon.prose([unit.name for unit in units])
        places = dict[tuple[str, str], int]()
        place_of = [
            places.setdefault((path, unit.container), len(places))
            for path, unit in zip(paths, units, strict=True)
        ]
        parts = lexicon.prose([text for place in places for text in place_texts(*place)])
        words = lexicon.content(parts.joined(np.full(len(places), 2)))
        self._place = words.distinct().take(np.array(place_of))
        self._doc = _without_line_ends(lexicon.code([unit.doc.encode() for unit in units]))
        self._lines = lexicon.code([unit.code for unit in units])
        self._body = _without_line_ends(self._lines)
        self._calls = list(chain.from_iterable([unit.api for unit in units]))
        self._call_counts = np.array([len(unit.api) for unit in units])

    def inputs(self) -> NDArray[np.uint16]:
        """A row for each unit: what `Tokenizer.code` gives, with each aspect padded to its limit."""
        lexicon, units = self._lexicon, self._units
        aspects = {
            "name": self._name,
            "context": self._place,
            "api": lexicon.prose(self._calls).joined(self._call_counts),
            "tokens": self._body.distinct(),
            "summary": lexicon.prose([unit.summary for unit in units]),
        }
        matrix = np.zeros((len(units), INPUT_WIDTH), np.uint16)
        for aspect, words in aspects.items():
            lexicon.pieces(words).write_rows(matrix[:, ASPECTS[aspect]])
        return matrix

    def texts(self) -> Ragged:
        """In the layout that `findfn.index.storage.text` describes."""
        is_table = np.array([unit.kind for unit in self._units]) == Kind.VALUE
        body = self._lines.first(np.where(is_table, _MAX_TABLE_WORDS, LONG_BODY_WORDS))
        line_end = Ragged(np.zeros(len(is_table), np.uint32), np.ones(len(is_table), np.intp))
        lines = self._name, self._place, self._doc.first(_MAX_DOC_WORDS), body
        parts = [part for line in lines for part in (line, line_end)]
        return self._lexicon.pieces(Ragged.side_by_side(parts))

    def terms(self) -> tuple[Ragged, NDArray[np.uint8], NDArray[np.intp]]:
        """Each unit's distinct terms, how often it has each, and its number of words."""
        lexicon, units = self._lexicon, self._units
        words = [self._body, self._doc]
        words += [self._place] * _PLACE_WEIGHT + [lexicon.content(self._name)] * _NAME_WEIGHT
        pairs = [some.owners << 32 | lexicon.terms(some) for some in words]

        # A pair is one integer: the unit's number in the high half, and a term in the low half.
        numbers = np.arange(len(units)) << 32
        calls = np.fromiter(map(call_term, self._calls), np.int64)
        pairs.append(numbers.repeat(self._call_counts) | calls)
        names = chain.from_iterable(
            name_terms(unit.container, name)
            for unit in units
            for name in unit.members or [unit.name]
        )
        sizes = [3 * (len(unit.members) or 1) for unit in units]
        pairs.append(numbers.repeat(sizes) | np.fromiter(names, np.int64))
        files = (
            number << 32 | file_term(path.rpartition("/")[2])
            for number, (before, path) in enumerate(pairwise(["", *self._paths]))
            if path != before
        )
        pairs.append(np.fromiter(files, np.int64))

        distinct, counts = np.unique(np.concatenate(pairs), return_counts=True)
        kept = np.diff(distinct.searchsorted(numbers), append=len(distinct))
        lengths = np.sum([some.sizes for some in words], 0)
        return (
            Ragged(distinct.astype("<u4"), kept),
            counts.clip(max=MAX_COUNT).astype("u1"),
            lengths,
        )


def _without_line_ends(words: Ragged) -> Ragged:
    return words.where(words.values != 0)
