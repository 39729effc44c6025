"""Make the product code's vectors before a search needs them, within a budget of processor time."""

import logging
import random
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress

import numpy as np

from findfn.base.pool import Crash, Pool
from findfn.encoder.tokenizer import Tokenizer
from findfn.index.reranking.passages import Directions, embed_and_time, words_of
from findfn.index.reranking.stored import Rows, StoredVectors
from findfn.index.storage.tables import joined
from findfn.index.storage.vectors import Keys
from findfn.index.storage.view import Ids, View
from findfn.parsing.origin import Origin

_log = logging.getLogger(__name__)
# What the vectors of one workspace may cost. It leaves a tenth of five minutes for the rest.
BUDGET_SECONDS = 270.0
_SECONDS_UNTIL_MEASURED = 0.008
# Fewer are not worth starting a worker for.
_BATCH = 32
_BATCHES_IN_A_ROUND = 40
# They serve a return to another branch.
_SPARE_VECTORS = 5000


class Ahead:
    def __init__(self, stored: StoredVectors, usual: Origin, tokenizer: Tokenizer) -> None:
        """The `usual` origins count as product code."""
        self._stored, self._unusual, self._tokenizer = stored, np.uint8(0xFF ^ usual), tokenizer
        # How many units wait for their vectors. None until that is known.
        self.pending: int | None = None

    def plan(self, view: View) -> tuple[Ids, Keys]:
        """The units to embed, and the keys of all that are worth having."""
        self._stored.refresh()
        if not view.units:
            self.pending = 0
            return np.empty(0, np.intp), np.empty(0, np.int64)
        # Nothing of an unsaved buffer is stored.
        is_saved = np.repeat([bool(each.source) for each in view.segments], np.diff(view.starts))
        ids = np.flatnonzero(view.alive & is_saved & (view.origin & self._unusual == 0))
        keys = np.concatenate([each.columns.passage_key for each in view.segments])[ids]
        costs = self._stored.costs(keys)
        is_made = ~np.isnan(costs)
        each = float(costs[is_made].mean()) if is_made.any() else _SECONDS_UNTIL_MEASURED
        room = max(0, int((BUDGET_SECONDS - costs[is_made].sum()) / max(each, 1e-6)))
        missing = ids[~is_made] if room >= _BATCH else ids[:0]
        if len(missing) > room:
            missing = missing[(-_modified(view)[missing]).argsort(stable=True)[:room]]
        self.pending = len(missing) if len(missing) >= _BATCH else 0
        return missing[: self.pending], keys

    def steps(self, view: Callable[[], View], new_pool: Callable[[], Pool]) -> Iterator[None]:
        """A step for each batch. What is made is stored as it goes, so short sessions add up."""
        missing, keys = self.plan(now := view())
        if not len(missing):
            return
        # A cache that cannot be written, or a worker that dies, only makes searches slower.
        with closing(new_pool()) as pool, suppress(OSError):
            while len(missing):
                batches = np.array_split(missing, len(missing) // _BATCH)
                # In no order, so that two processes seldom do the same.
                chosen = random.sample(batches, min(len(batches), _BATCHES_IN_A_ROUND))
                made = []
                for rows in self._embedded(now, chosen, pool):
                    made.append(rows)
                    self.pending = max(1, (self.pending or 0) - len(rows.key))
                    yield
                if made:
                    self._stored.add(joined(made))
                missing, keys = self.plan(now := view())
            self._stored.compact(keys, _SPARE_VECTORS)
            _log.info("the rerankers' vectors are made")
        self.pending = 0

    def _embedded(self, view: View, batches: list[Ids], pool: Pool) -> Iterator[Rows]:
        running = deque[tuple[Ids, Future[list[tuple[Directions, float] | Crash]]]]()
        while (batches or running) and view.is_intact:
            while batches and len(running) <= pool.size:
                ids = batches.pop()
                units = [words_of(view, unit, self._tokenizer) for unit in ids.tolist()]
                running.append((ids, pool.submit(embed_and_time, units)))
            ids, future = running.popleft()
            results = [each for each in future.result() if not isinstance(each, Crash)]
            if len(results) < len(ids):
                raise ChildProcessError("a worker died")
            vectors, seconds = zip(*results, strict=True)
            yield Rows(view.columns(ids).passage_key, np.array(vectors), np.array(seconds, "f4"))


def _modified(view: View) -> Ids:
    """When each unit's file was last written. What changed lately is the likeliest to be sought."""
    times = [version.stamp[1:2] or (0,) for each in view.segments for version in each.versions]
    return np.array(times, np.intp).ravel()[view.file_number]
