"""From a unit to its vectors. A search and the idle workers share this, and so agree exactly."""

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.passages import UnitWords
from findfn.encoder.reranker import bundled_rerankers
from findfn.encoder.tokenizer import Tokenizer
from findfn.index.storage.text import body_words
from findfn.index.storage.vectors import quantise
from findfn.index.storage.view import View

# For each unit, a row for each reranker.
Directions = NDArray[np.int8]


def words_of(view: View, unit_id: int, tokenizer: Tokenizer) -> UnitWords:
    unit, text = view.unit(unit_id)
    path = view.owner(unit_id).version.path
    return path, unit.container, unit.name, unit.summary, body_words(text, tokenizer)


def embed(units: Sequence[UnitWords], side_by_side: bool = True) -> Directions:
    each = [reranker.embed_units(units, side_by_side) for reranker in bundled_rerankers()]
    return quantise(np.array(list(zip(*each, strict=True)))).astype(np.int8)


def embed_and_time(units: list[UnitWords]) -> list[tuple[Directions, float]]:
    """In a worker: each unit's vectors, and its share of the processor's seconds."""
    started = time.process_time()
    vectors = embed(units, side_by_side=False)
    seconds = (time.process_time() - started) / len(units)
    return [(vector, seconds) for vector in vectors]
