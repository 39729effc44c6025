"""Notice changes on disk, as editors cannot be relied on to report them."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from findfn.index.walk import repository_of

if TYPE_CHECKING:
    from watchfiles._rust_notify import RustNotify

_log = logging.getLogger(__name__)

# inotify takes one watch for each folder, so there only the indexed folders are watched.
# Other systems watch a whole tree at once.
_EACH_FOLDER = sys.platform == "linux"
# The system drops events in a flood, without a word from watchfiles.
_FLOOD = 2000
_POLL_SECONDS = 1.0
# Setting watches holds up every thread, so the first answers go before it.
_FIRST_PAUSE_SECONDS = 0.2
# watchfiles wakes at each step to look for events, so steps lengthen after this much quiet.
_ALERT_SECONDS = 5
_RETRY_SECONDS = 30.0
_DELETED = 3
_OUTER_RULES = (".gitignore", "exclude")
# The coarsest file times in use, which are FAT's.
_TICK_SECONDS = 2


class Watcher:
    """Calls `report` with paths that may have changed. Without watches, it reports the roots."""

    def __init__(self, roots: Sequence[Path], report: Callable[[Collection[str]], None]) -> None:
        self._roots = {str(root) for root in roots}
        self._report = report
        self._rule_folders = {str(folder) for root in roots for folder in _rule_folders(root)}
        self._wanted: frozenset[str] = frozenset()
        self._watched: set[str] = set()
        self._notify: RustNotify | None = None
        self._scan_seconds = 0.0
        self._last_change = time.monotonic()
        self._first_scan: tuple[frozenset[str], Iterable[str], float] | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="findfn-watcher", daemon=True)

    def follow(self, folders: Collection[str], scan_seconds: float) -> None:
        """Watch these folders from now on. `scan_seconds` is what the last scan cost."""
        self._wanted = frozenset(folders if _EACH_FOLDER else self._roots)
        self._scan_seconds = scan_seconds

    def start(self, files: Iterable[str], read_since: float) -> None:
        """After the first scan, with the files that it looked at."""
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
            try:
                if time.monotonic() < retry_at:
                    self._stop.wait(max(_POLL_SECONDS, 4 * self._scan_seconds))
                    self._report(self._roots)
                elif self._wanted != self._watched:
                    self._rewatch()
                elif time.monotonic() < self._last_change + _ALERT_SECONDS:
                    self._read(step_ms=50, timeout_ms=200)
                else:
                    self._read(step_ms=200, timeout_ms=1000)
            except (OSError, RuntimeError) as error:
                # Out of watches, or a folder or an event that watchfiles cannot handle.
                self._release()
                self._watched, self._first_scan = set(), None
                self._report(self._roots)
                if isinstance(error, FileNotFoundError | RuntimeError):
                    self._stop.wait(_POLL_SECONDS / 2)
                else:
                    _log.warning("cannot watch files, so checking them at intervals: %s", error)
                    retry_at = time.monotonic() + _RETRY_SECONDS
        self._release()

    def _rewatch(self) -> None:
        from watchfiles._rust_notify import RustNotify

        wanted = self._wanted
        paths = [*wanted, *filter(os.path.isdir, self._rule_folders - wanted)]
        notify = RustNotify(paths, False, False, 0, not _EACH_FOLDER, True)
        self._read(step_ms=50, timeout_ms=1)
        self._release()
        # Files may have arrived in a folder between its listing and its watch.
        unwatched = wanted - self._watched
        if self._first_scan and _EACH_FOLDER:
            # Their times tell, for a tenth of what listing them again would cost.
            folders, files, since = self._first_scan
            outer = (os.path.join(up, name) for up in self._rule_folders for name in _OUTER_RULES)
            if not _touched(chain(self._rule_folders, filter(os.path.exists, outer)), since):
                unwatched = unwatched - folders | _touched(chain(folders, files), since)
        self._first_scan = None
        self._report(unwatched)
        self._notify, self._watched = notify, set(wanted)

    def _read(self, step_ms: int, timeout_ms: int) -> None:
        changes = (
            self._notify.watch(300, step_ms, timeout_ms, self._stop) if self._notify else "stop"
        )
        if isinstance(changes, str):
            return
        self._last_change = time.monotonic()
        # A folder made again under the same name needs a new watch.
        self._watched -= {path for kind, path in changes if kind == _DELETED}
        paths = {path for _, path in changes}
        outer_rules = any(
            os.path.dirname(path) in self._rule_folders and os.path.basename(path) in _OUTER_RULES
            for path in paths
        )
        self._report(self._roots if outer_rules or len(paths) > _FLOOD else paths)

    def _release(self) -> None:
        if self._notify:
            self._notify.close()
            self._notify = None


def _touched(paths: Iterable[str], since: float) -> set[str]:
    def is_touched(path: str) -> bool:
        try:
            return os.lstat(path).st_ctime >= since - _TICK_SECONDS
        except OSError:
            return True

    return set(filter(is_touched, paths))


def _rule_folders(root: Path) -> list[Path]:
    """Folders outside the index that hold ignore rules for it."""
    repository = repository_of(root)
    if repository is None:
        return []
    return [
        repository / ".git" / "info",
        *(up for up in root.parents if up.is_relative_to(repository)),
    ]
