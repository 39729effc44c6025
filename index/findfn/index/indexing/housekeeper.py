"""Decide which segments to merge, and which of their files to drop."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from findfn.base.drafts import DRAFT
from findfn.base.errors import FindfnError
from findfn.index.storage.array_file import delete
from findfn.index.storage.cache import stores_of_other_models
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.merging import merge, worth_merging
from findfn.index.storage.segment import FileVersion, Segment
from findfn.index.storage.store import FILES, Store
from findfn.index.storage.view import Mask

# How many small segments a store may have at any time, and after a tidying.
_MOST_SMALL, _MOST_SMALL_WHEN_TIDY = 24, 3

_Merge = tuple[Store, list[tuple[Segment, Mask]]]


class Housekeeper:
    """One merge runs at a time, in a thread of its own."""

    def __init__(
        self,
        stores: Collection[Store],
        catalog: Catalog,
        is_outdated: Callable[[str, FileVersion], bool],
        delay: float,
        on_done: Callable[[], None],
    ) -> None:
        """Text that left the workspace leaves the cache `delay` seconds later."""
        self._stores, self._catalog, self._is_outdated = stores, catalog, is_outdated
        self._delay, self._on_done = delay, on_done
        self._tidy_at = time.monotonic() + delay
        self._tidying: Iterator[_Merge] = iter(())
        self._thread = ThreadPoolExecutor(1, "findfn-merge")
        self._merging: Future[None] | None = None
        # Segments that could not be deleted are not merged again and again.
        self._merged: set[Segment] = set()

    @property
    def seconds_to_wait(self) -> float | None:
        return None if self._tidy_at == math.inf else max(0, self._tidy_at - time.monotonic())

    def note_change(self) -> None:
        self._tidy_at = min(self._tidy_at, time.monotonic() + self._delay)

    def close(self) -> None:
        self._thread.shutdown()

    def finish_merge(self) -> bool:
        """True if one has just ended. The stores must be refreshed before the next `work`."""
        if not (merging := self._merging) or not merging.done():
            return False
        self._merging = None
        # A cache that cannot be written still answers.
        with suppress(FindfnError):
            merging.result()
        return True

    def work(self, is_idle: bool) -> bool:
        """Start the next merge. True while one is under way."""
        if self._merging:
            return True
        if is_idle and time.monotonic() >= self._tidy_at:
            self._tidy_at, self._tidying = math.inf, self._tidy()
        planned = next(self._tidying, None) or next(self._thin_out(_MOST_SMALL), None)
        if planned:
            self._merged.intersection_update(s for store in self._stores for s in store.segments())
            self._merged.update(segment for segment, _ in planned[1])
            self._merging = self._thread.submit(merge, *planned, self._catalog.view())
            self._merging.add_done_callback(lambda _: self._on_done())
        return bool(planned)

    def _tidy(self) -> Iterator[_Merge]:
        self._merged.clear()
        for own in self._stores:
            for store in (own, *stores_of_other_models(own)):
                delete(store.folder.glob(f"*{DRAFT}"))
                if store is not own:
                    store.refresh()
                parts = self._with_files_to_keep(store, store.segments(FILES))
                outdated = [segment for segment, is_kept in parts if not is_kept.all()]
                # Small ones go together, and the marks are made afresh for each merge.
                while outdated:
                    group = worth_merging(outdated, 1) or outdated[:1]
                    outdated = [segment for segment in outdated if segment not in group]
                    yield store, self._with_files_to_keep(store, group)
                    if store is not own:
                        store.refresh()
        while planned := next(self._thin_out(_MOST_SMALL_WHEN_TIDY), None):
            yield planned

    def _thin_out(self, tolerated: int) -> Iterator[_Merge]:
        for store in self._stores:
            segments = [each for each in store.segments(FILES) if each not in self._merged]
            if group := worth_merging(segments, tolerated):
                yield store, self._with_files_to_keep(store, group)

    def _with_files_to_keep(self, store: Store, group: list[Segment]) -> list[tuple[Segment, Mask]]:
        """Those that this process searches, and those that another one may."""
        live = {part.segment: part.live_files for part in self._catalog.view().parts}
        marks = {s: live[s].copy() if s in live else np.zeros(len(s.versions), bool) for s in group}
        others = {s.file_name(at) for s in group for at in np.flatnonzero(~marks[s]).tolist()}
        for file, copy in store.newest_copies(others).items():
            if copy.segment in marks and not self._is_outdated(file, copy.version):
                marks[copy.segment][copy.place] = True
        return list(marks.items())
