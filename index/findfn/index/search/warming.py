"""Load in the background what a first search would wait for."""

import threading
from contextlib import suppress

from findfn.base.errors import FindfnError
from findfn.encoder.matcher import bundled_matcher
from findfn.encoder.reranker import bundled_rerankers
from findfn.index.search.scoring.weights import bundled_weights


def warm_up(text: str) -> None:
    for reranker in bundled_rerankers():
        reranker.expect(text)
    threading.Thread(target=_load, name="findfn-warming").start()


def _load() -> None:
    # The search will say so.
    with suppress(FindfnError):
        bundled_matcher()
        bundled_weights()
