"""How near the rerankers put some units to a query."""

import numpy as np

from findfn.encoder.reranker import bundled_rerankers
from findfn.encoder.tokenizer import Tokenizer
from findfn.index.reranking.passages import embed, words_of
from findfn.index.reranking.stored import StoredVectors
from findfn.index.storage.vectors import Floats
from findfn.index.storage.view import Ids, View


def reranker_cosines(
    view: View, stored: StoredVectors, tokenizer: Tokenizer, text: str, ids: Ids
) -> list[Floats]:
    """For each reranker. A vector that was not made ahead is made now."""
    known = stored.find(view.columns(ids).passage_key)
    if places := [place for place in range(len(ids)) if place not in known]:
        fresh = embed([words_of(view, ids.item(place), tokenizer) for place in places])
        known |= zip(places, fresh, strict=True)
    vectors = np.array([known[place] for place in range(len(ids))], np.float32)
    queries = np.array([reranker.embed_query(text) for reranker in bundled_rerankers()])
    # Not a matrix product, whose rounding of one row can depend on where it is among the others.
    dots, squares = (np.einsum("urd,urd->ru", vectors, each) for each in (queries[None], vectors))
    return list(dots / np.sqrt(squares.clip(min=1)))
