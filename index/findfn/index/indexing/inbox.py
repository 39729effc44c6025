"""Where other threads leave news for the indexer, and learn how far it has come."""

import threading
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

# How long typing must pause before a buffer is read. A search does not wait for this.
_TYPING_SECONDS = 0.3
_GIVE_WAY_SECONDS = 0.1


class News(NamedTuple):
    # Paths that an editor or a search found changed, and paths that only may have.
    changed: set[str]
    suspected: set[str]
    buffers: dict[str, str]


class Inbox:
    def __init__(self, on_stir: Callable[[], object]) -> None:
        """`on_stir` is called, on any thread, when indexing resumes or fails."""
        self.on_stir = on_stir
        self.error = ""
        self.closed = False
        self._condition = threading.Condition()
        self._changed: set[str] = set()
        self._suspected: set[str] = set()
        self._typed: set[str] = set()
        self._typing_ends = 0.0
        self._buffers: dict[str, str] = {}
        # Files that a search should wait a moment for.
        self._urgent: set[str] = set()
        self._busy = True
        # Until the first scan ends, the catalog has what the cache had.
        self.is_scanned = False
        self.searching = threading.Lock()
        self._graph_is_full = False
        # How many times the indexer has run out of work.
        self._rests, self._has_worked = 0, True
        self._woken = self._was_searched = False

    @property
    def is_busy(self) -> bool:
        with self._condition:
            return self._busy or bool(self._changed or self._typed)

    @property
    def buffers(self) -> dict[str, str]:
        """The text of each open file that has not been found equal to the disk."""
        with self._condition:
            return dict(self._buffers)

    def is_urgent(self, file: str) -> bool:
        return file in self._urgent

    def changed(self, paths: Collection[str], urgent: bool = True) -> None:
        with self._condition:
            self._changed.update(paths)
            self._urgent.update(paths if urgent else ())
            self.wake()

    def suspect(self, paths: Collection[str]) -> None:
        with self._condition:
            self._suspected.update(paths)
            self.wake()

    def set_buffer(self, file: str, text: str) -> None:
        with self._condition:
            self._buffers[file] = text
            self._typed.add(file)
            self._urgent.add(file)
            self._typing_ends = time.monotonic() + _TYPING_SECONDS
            self.wake()

    def drop_buffer(self, file: str) -> None:
        with self._condition:
            self._buffers.pop(file, None)
            self._typed.discard(file)
            self.changed([file])

    def settle(self, seconds: float) -> None:
        """Before a search: wait for the urgent files, at most this long."""
        with self._condition:
            self._was_searched = True
            if self._urgent:
                self._typing_ends = 0
                self.wake()
                self._wait_for(lambda: not self._urgent, seconds)

    def wait_for_scan(self, seconds: float) -> None:
        with self._condition:
            self._wait_for(lambda: self.is_scanned, seconds)

    def wait_until_idle(self, seconds: float | None, with_graph: bool) -> bool:
        with self._condition:
            return self._wait_for(
                lambda: not self.is_busy and (self._graph_is_full or not with_graph), seconds
            )

    def wait_for_rest(self, after: int = 0) -> int:
        """Until the indexer is out of work, and not still from rest `after`. 0 once it has closed."""
        with self._condition:
            self._wait_for(lambda: self._graph_is_full and self._rests > after, None)
            return 0 if self.closed else self._rests

    def stays_quiet(self, seconds: float) -> bool:
        """Whether the indexer finds nothing to do for this long."""
        with self._condition:
            rests = self._rests
            return not self._wait_for(lambda: self._rests != rests, seconds)

    def wake(self) -> None:
        with self._condition:
            self._woken = True
            self._condition.notify_all()

    def close(self, error: str = "") -> None:
        with self._condition:
            self.closed = True
            self.error = self.error or error
            self.wake()
        if error:
            self.on_stir()

    # The rest is for the indexer's thread.

    def take(self) -> News:
        with self._condition:
            if time.monotonic() >= self._typing_ends:
                self._changed |= self._typed
                self._typed = set()
            news = News(self._changed, self._suspected - self._typed, self.buffers)
            self._busy |= bool(self._changed)
            self._changed, self._suspected, self._woken = set(), set(), False
        if news.changed:
            self.on_stir()
        return news

    def forget_buffer(self, file: str, text: str) -> None:
        """The buffer matched the disk, which is the truth from here on."""
        with self._condition:
            if self._buffers.get(file) is text:
                del self._buffers[file]

    def wait_for_searches(self) -> None:
        """To be called between steps, so that a search has every core."""
        with self.searching:
            pass

    def mark_scanned(self) -> None:
        with self._condition:
            self.is_scanned = True
            self._condition.notify_all()

    def mark_busy(self) -> None:
        self._busy = True
        self.on_stir()

    def publish(self, is_busy: bool, awaited: Collection[str], graph_is_full: bool = False) -> None:
        """The `awaited` files have not been read since they were announced."""
        with self._condition:
            self._rests += graph_is_full and self._has_worked
            self._has_worked = is_busy or (self._has_worked and not graph_is_full)
            self._busy, self._graph_is_full = is_busy, graph_is_full
            self._urgent = {
                file
                for file in self._urgent
                if file in awaited or file in self._changed or file in self._typed
            }
            self._condition.notify_all()

    def sleep(self, seconds: float | None) -> bool:
        """Wait for news. False if the time ran out first."""
        with self._condition:
            if self._typed:
                self._wait_for(lambda: self._woken, self._typing_ends - time.monotonic())
                return True
            return self._wait_for(lambda: self._woken, seconds)

    def give_way(self) -> None:
        """Pause if there was a search since the last call, as another is likely to follow."""
        with self._condition:
            if self._was_searched:
                self._was_searched = False
                self._wait_for(lambda: self._woken, _GIVE_WAY_SECONDS)

    def _wait_for(self, holds: Callable[[], bool], seconds: float | None) -> bool:
        return self._condition.wait_for(lambda: self.closed or holds(), seconds)
