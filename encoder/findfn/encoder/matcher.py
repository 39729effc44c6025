"""Run the matcher, which scores each word of a query against the words of each candidate."""

from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.encoder import unit_rows
from findfn.encoder.folder import ModelFolder
from findfn.encoder.runtime import open_session, open_table
from findfn.encoder.tokenizer import QUERY_LENGTH, Tokenizer
from findfn.parsing.words import is_content, split_words

# A unit's name, place, doc and body.
FIELDS = 4
# The query's vectors and roles, the vectors of the units' distinct tokens, and a row for each field
# of each unit that says which of those it has.
INPUTS = ("query", "roles", "words", "bags")
OUTPUTS = ("scores", "matches", "weights")
# A token's role. Padding has 0.
_CONTEXT, MATCHED = 1, 2


class Matched(NamedTuple):
    # Log-odds among these units.
    scores: NDArray[np.float32]
    # A row for each unit and a column for each word: about the cosine of its closest word.
    matches: NDArray[np.float32]
    # How much each word matters.
    weights: NDArray[np.float32]


def query_input(tokenizer: Tokenizer, text: str, limit: int) -> tuple[list[int], list[int]]:
    """Its tokens, and the role of each: stop words are read, but not matched."""
    words = split_words(text)
    tokens = [(token, is_content(word)) for word in words for token in tokenizer.word(word)]
    tokens = tokens[:limit] or [(1, True)]
    has_content = any(is_matched for _, is_matched in tokens)
    roles = [MATCHED if is_matched or not has_content else _CONTEXT for _, is_matched in tokens]
    return [token for token, _ in tokens], roles


@cache
def bundled_matcher() -> "Matcher":
    return Matcher(ModelFolder(files.BUNDLED_MATCHER))


class Matcher:
    def __init__(self, folder: ModelFolder) -> None:
        self._vocabulary = folder.read(files.VOCABULARY).decode().strip()
        self._table = open_table(folder)
        self._session = open_session(folder, files.TEXT_GRAPH)
        self._rows = WeakKeyDictionary[Tokenizer, NDArray[np.intp]]()

    def __call__(
        self, text: str, tokenizer: Tokenizer, tokens: NDArray[np.intp], bags: NDArray[np.float32]
    ) -> Matched:
        """`tokens` are distinct ids of `tokenizer`, and the columns of `bags`."""
        rows = self._rows_for(tokenizer)
        query, roles = query_input(tokenizer, text, QUERY_LENGTH)
        vectors = unit_rows(self._table, rows[query])[None], unit_rows(self._table, rows[tokens])
        inputs = vectors[0], np.array([roles], np.int64), vectors[1], bags
        scores, *rest = self._session.run(None, dict(zip(INPUTS, inputs, strict=True)))
        return Matched(scores[0], *rest)

    def _rows_for(self, tokenizer: Tokenizer) -> NDArray[np.intp]:
        """A CoNN that someone trained has its own vocabulary."""
        if tokenizer not in self._rows:
            rows = np.arange(len(self._table))
            if "\n".join(tokenizer.vocabulary) != self._vocabulary:
                own = Tokenizer(self._vocabulary.split())
                rows = np.array([(own.pieces(word) or (0,))[0] for word in tokenizer.vocabulary])
            self._rows[tokenizer] = rows
        return self._rows[tokenizer]
