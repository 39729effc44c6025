"""Notice changes on disk, as editors cannot be relied on to report them."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from findfn.index.files.polling import Chore, across_wsl, can_read
from findfn.index.files.stamps import Stamps
from findfn.index.files.walk import RULE_FILES, is_within

if TYPE_CHECKING:
    from watchfiles import Change

_log = logging.getLogger(__name__)

# inotify takes one watch for each folder, so there only the indexed folders are watched.
# Other systems watch a whole tree at once.
_EACH_FOLDER = sys.platform == "linux"
# The system drops events in a flood, without a word from watchfiles. Windows holds 16 kB of them.
_FLOOD = 100 if sys.platform == "win32" else 2000
_POLL_SECONDS = 1.0
# Setting watches holds up every thread, so the first answers go before it.
_FIRST_PAUSE_SECONDS = 0.2
# watchfiles wakes at each step to look for events, so after this much quiet it is left to doze.
_ALERT_SECONDS = 5
_DOZE_SECONDS = 0.25
_RETRY_SECONDS = 30.0
# The coarsest file times in use, which are FAT's.
_TICK_SECONDS = 2


@dataclass
class Watchlist:
    """What the scans have learnt of where changes matter."""

    folders: set[str] = field(default_factory=set)
    # Files and folders whose content is never read, so writes to them are no news.
    quiet: set[str] = field(default_factory=set)
    # Rules and git's own files outside the folders. They are few, and are polled.
    sources: Stamps = field(default_factory=Stamps)


class Watcher:
    """Calls `report` with paths that may have changed. Without watches, it reports the roots."""

    def __init__(self, roots: Sequence[Path], report: Callable[[Collection[str]], None]) -> None:
        self._roots = {str(root) for root in roots}
        self._report = report
        self._list = Watchlist()
        self._wanted: frozenset[str] = frozenset()
        self._watched: frozenset[str] = frozenset()
        self._inodes: dict[str, tuple[int, int] | None] = {}
        self._events: Generator[set[tuple[Change, str]], None, None] | None = None
        self._scan_seconds = self._next_poll = self._last_rescan = 0.0
        self._unheard = across_wsl(self._roots)
        self._last_change = time.monotonic()
        self._first_scan: tuple[frozenset[str], Iterable[str], float] | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="findfn-watcher", daemon=True)

    def follow(self, watchlist: Watchlist, scan_seconds: float) -> None:
        """Call this after each scan. `scan_seconds` is what that cost."""
        self._list = watchlist
        self._wanted = frozenset(watchlist.folders if _EACH_FOLDER else self._roots)
        self._scan_seconds = scan_seconds

    def start(
        self, files: Iterable[str], read_since: float, unreadable: Callable[[], Iterable[str]]
    ) -> None:
        """After the first scan, with the files that it looked at."""

        def retry() -> None:
            # No event tells that a lock was lifted.
            if freed := list(filter(can_read, unreadable())):
                self._report(freed)

        self._retry = Chore(retry, _POLL_SECONDS / 2)
        self._first_scan = (self._wanted, files, read_since)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.ident is not None:
            self._thread.join()

    def _run(self) -> None:
        retry_at = 0.0
        self._stop.wait(_FIRST_PAUSE_SECONDS)
        while not self._stop.is_set():
            self._retry()
            if time.monotonic() >= retry_at:
                try:
                    self._step()
                    continue
                except (OSError, RuntimeError, UnicodeError) as error:
                    # A folder went, watchfiles met a name that it cannot decode, or old and new
                    # watches did not fit at once. Any other failure will last, as a shortage does.
                    if not (self._events or isinstance(error, FileNotFoundError)):
                        if not retry_at:
                            _log.warning("cannot watch files, so polling them: %s", error)
                        retry_at = time.monotonic() + _RETRY_SECONDS
                    self._release()
                    self._first_scan = None
            self._report(self._roots)
            self._stop.wait(self._rescan_seconds)
        self._release()

    @property
    def _rescan_seconds(self) -> float:
        return max(_POLL_SECONDS, 4 * self._scan_seconds)

    def _step(self) -> None:
        if time.monotonic() >= self._next_poll:
            self._poll()
        wanted = self._wanted
        if wanted is self._watched or wanted == self._watched:
            # As one object, they cost nothing to compare the next time.
            self._watched = wanted
        elif self._watched - wanted or any(map(os.path.isdir, wanted - self._watched)):
            # A missing root stays wanted, so it comes here when it returns.
            self._rewatch(wanted)
            self._last_change = time.monotonic()
        if not self._events or time.monotonic() > self._last_change + _ALERT_SECONDS:
            self._stop.wait(_DOZE_SECONDS)
        self._read()

    def _poll(self) -> None:
        """Look at what no watch covers."""
        self._next_poll = time.monotonic() + _POLL_SECONDS / 2
        if changed := self._list.sources.changed():
            self._report(changed)
        if self._unheard and time.monotonic() >= self._last_rescan + self._rescan_seconds:
            self._last_rescan = time.monotonic()
            self._report(self._unheard)
        for root in self._roots:
            # No event tells that a folder above the root was moved, or a drive mounted.
            inode = _inode(root)
            if self._inodes.setdefault(root, inode) != inode:
                self._inodes[root] = inode
                # On Windows, a watch may keep a deleted folder's name from being used again.
                if not _EACH_FOLDER:
                    self._release()
                self._watched -= {root}
                self._report([root])

    def _rewatch(self, wanted: frozenset[str]) -> None:
        from watchfiles import watch

        present = frozenset(filter(os.path.isdir, wanted))
        events = watch(
            *present,
            watch_filter=None,
            debounce=300,
            step=50,
            stop_event=self._stop,
            rust_timeout=1,
            yield_on_timeout=True,
            # Under WSL, watchfiles would poll every drive, by whole seconds of mtime.
            force_polling=False,
            recursive=not _EACH_FOLDER,
            # True would swallow every error, a shortage of watches too.
            ignore_permission_denied=False,
        )
        # The first step sets the watches. The old ones go only then, so that nothing is missed.
        early = next(events, set())
        self._read()
        # Files may have arrived in a folder between its listing and its watch.
        unwatched = present - self._watched
        if self._first_scan and _EACH_FOLDER:
            # Their times tell, for a tenth of what listing them again would cost.
            folders, files, since = self._first_scan
            unwatched = unwatched - folders | _touched(chain(folders, files), since)
        self._release()
        self._events, self._watched, self._first_scan = events, present, None
        self._report(unwatched)
        self._pass_on(early)

    def _read(self) -> None:
        if self._events:
            self._pass_on(next(self._events, set()))

    def _pass_on(self, changes: "set[tuple[Change, str]]") -> None:
        # A folder made again under the same name needs a new watch.
        if deleted := {path for kind, path in changes if kind.name == "deleted"}:
            self._watched -= deleted
        paths = {path for kind, path in changes if self._matters(kind.name, path)}
        if len(changes if _EACH_FOLDER else paths) > _FLOOD:
            paths = self._roots
        if paths:
            self._last_change = time.monotonic()
            self._report(paths)

    def _matters(self, kind: str, path: str) -> bool:
        # Windows says so of the folder around each change, which would have all of it scanned.
        if sys.platform == "win32" and kind == "modified" and os.path.isdir(path):
            return False
        folder, name = os.path.split(path)
        return name in RULE_FILES or not is_within(
            path if kind == "modified" else folder, self._list.quiet
        )

    def _release(self) -> None:
        if self._events:
            self._events.close()
        self._events, self._watched = None, frozenset()


def _inode(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _touched(paths: Iterable[str], since: float) -> set[str]:
    def is_touched(path: str) -> bool:
        try:
            return os.lstat(path).st_ctime >= since - _TICK_SECONDS
        except OSError:
            return True

    return set(filter(is_touched, paths))
