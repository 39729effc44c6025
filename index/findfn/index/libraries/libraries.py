"""A project's libraries as a search sees them. Nothing is done until someone asks."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from xxhash import xxh3_64_intdigest, xxh3_128_digest

from findfn.base.errors import FindfnError, SkippedFileError
from findfn.base.memory import release_memory
from findfn.base.pool import Pool
from findfn.index.building.jobs import Recipe
from findfn.index.libraries import contents
from findfn.index.libraries.filling import fill
from findfn.index.libraries.finders import find_libraries
from findfn.index.libraries.installed import Installed, sources_folder
from findfn.index.libraries.shelves import Shelf, shelves_of
from findfn.index.library import Library
from findfn.index.settings import Settings
from findfn.index.status import LibraryStatus
from findfn.index.storage.cache import trim_cache
from findfn.index.storage.view import IndexedFile, View

_log = logging.getLogger(__name__)
# Nothing watches the libraries. A search has them surveyed again, for at most this share of the
# time, and waits for that unless the last survey was slow.
_SURVEYING_SHARE, _QUICK_SECONDS = 0.1, 0.15
_FIRST_SURVEY_SECONDS = 5


class Libraries:
    """A `Corpus`. Any thread may call it."""

    def __init__(
        self,
        roots: Sequence[Path],
        settings: Settings,
        recipe: Recipe,
        new_pool: Callable[[], Pool],
        on_stir: Callable[[], object],
    ) -> None:
        self._roots, self._settings, self._recipe = roots, settings, recipe
        self._new_pool, self._on_stir = new_pool, on_stir
        self.embedded = 0
        self.is_asked_for = False
        self._condition = threading.Condition()
        self._shelves: list[Shelf] = []
        self._view = View([])
        self._progress, self._error = LibraryStatus(), ""
        # For files that changed though the listing does not show it: a hash of what they hold now.
        self._marks = defaultdict[Library, dict[str, int]](dict)
        self._is_running = self._is_surveying = self._is_due = self._is_closed = False
        # Whether a search has found a change, and waits to see it.
        self._is_awaited = False
        # When the last survey ended, and how long it took.
        self._surveyed: tuple[float, float] | None = None

    def ask(self) -> None:
        """Start indexing them."""
        with self._condition:
            if not self.is_asked_for:
                self.is_asked_for = True
                self._start()
        self._on_stir()

    def survey(self, seconds: float = _FIRST_SURVEY_SECONDS) -> None:
        """Before a search: look for what was installed, changed or removed."""
        with self._condition:
            ended, took = self._surveyed or (0, 0)
            is_time = not self._surveyed or time.monotonic() - ended > took / _SURVEYING_SHARE
            if is_time and not self._is_running:
                self._start()
            if took < _QUICK_SECONDS:
                self._condition.wait_for(lambda: not self._is_surveying, seconds)
            error, self._error = self._error, ""
        if error:
            raise FindfnError(error)

    def wait_until_ready(self, seconds: float | None) -> bool:
        with self._condition:
            is_ready = self._condition.wait_for(lambda: not self._is_running, seconds)
            if self._error:
                raise FindfnError(self._error)
            return is_ready

    def status(self) -> LibraryStatus:
        with self._condition:
            is_busy = self._is_running and (not self._surveyed or self._progress.pending > 0)
            return replace(self._progress, is_busy=is_busy, units=self._view.units)

    def close(self) -> None:
        self._is_closed = True

    def view(self) -> View:
        if (view := self._view).is_intact:
            return view
        with self._condition:
            self._is_awaited = not self._is_running
            self._shelves, self._view = [], View([])
            self._start()
            return self._view

    def is_stale(self, entry: IndexedFile) -> bool:
        assert entry.library
        if xxh3_128_digest(self.read(entry)) != entry.version.digest:
            return True
        if contents.is_archive(entry.library):
            folder = sources_folder(entry.library, self._recipe.version)
            try:
                contents.extract(entry.library, entry.version.path, folder)
            except SkippedFileError:
                return True
            except OSError as error:
                raise FindfnError(f"cannot copy a library's file to {folder}: {error}") from None
        return False

    def changed(self, entries: Collection[IndexedFile]) -> None:
        for entry in entries:
            data, version = self.read(entry), entry.version
            if entry.library and not entry.library.is_editable and len(data) == version.stamp[0]:
                self._marks[entry.library][version.path] = xxh3_64_intdigest(data)
        if entries:
            with self._condition:
                self._is_awaited = not self._progress.pending
                self._start()

    def settle(self, seconds: float) -> None:
        with self._condition:
            if self._is_awaited:
                self._is_awaited = False
                self._condition.wait_for(lambda: not self._is_running, seconds)

    @staticmethod
    def read(entry: IndexedFile) -> bytes:
        """As it is now. Empty if it is gone."""
        assert entry.library
        return next(iter(contents.read_files(entry.library, [entry.version.path]))) or b""

    def _start(self) -> None:
        """With the lock held. A thread that is at work goes round again."""
        self._is_due = True
        if not self._is_running:
            self._is_running = self._is_surveying = True
            threading.Thread(target=self._run, name="findfn-libraries", daemon=True).start()

    def _run(self) -> None:
        while self._goes_on():
            try:
                self._survey()
                if self.is_asked_for and any(shelf.missing for shelf in self._shelves):
                    self._index()
            except FindfnError as error:
                self._error = str(error)
            except Exception as error:
                _log.exception("indexing the libraries stopped")
                self._error = f"indexing the libraries stopped: {error!r}"

    def _goes_on(self) -> bool:
        with self._condition:
            self._is_running = self._is_surveying = self._is_due and not self._is_closed
            self._is_due = False
            self._condition.notify_all()
            return self._is_running

    def _survey(self) -> None:
        started, skipped = time.monotonic(), dict[str, str]()
        known = {shelf.name: shelf for shelf in self._shelves}
        shelves = shelves_of(list(self._installed(skipped)), self._recipe.version)
        listed = time.monotonic() - started
        for shelf in shelves:
            if shelf.name not in known:
                shelf.open()
        shelves = [known.get(shelf.name, shelf) for shelf in shelves]
        members = [each for shelf in shelves for each in shelf.members]
        _log.info("found %d libraries", len(members))
        with self._condition:
            self._shelves, self._surveyed = shelves, (time.monotonic(), listed)
            self._progress = LibraryStatus(len(members), skipped=skipped)
            self._publish()
            self._is_surveying = False
            self._condition.notify_all()

    def _installed(self, skipped: dict[str, str]) -> Iterator[Installed]:
        version, size = self._recipe.version, self._settings.max_file_size
        # One release may be installed in several places.
        seen = set()
        for library in find_libraries(self._roots, self._settings.libraries):
            try:
                installed = Installed(
                    library, self._roots, version, size, self._marks.get(library, {})
                )
            except SkippedFileError as reason:
                skipped[library.label] = str(reason)
                continue
            if installed.stamps and installed.key not in seen:
                seen.add(installed.key)
                yield installed

    def _index(self) -> None:
        self._on_stir()
        with closing(self._new_pool()) as pool:
            for shelf in [shelf for shelf in self._shelves if shelf.missing]:
                done = 0
                for step in fill(shelf, pool, self._recipe):
                    if self._is_closed:
                        return
                    self.embedded += step.embedded
                    done += step.files
                    self._publish(step.installed.library.label, done)
                self._publish()
        trim_cache([folder for shelf in self._shelves for folder in shelf.folders])
        release_memory()

    def _publish(self, current: str = "", done: int = 0) -> None:
        """`done` counts the missing files that have been read since their shelf was opened."""
        with self._condition:
            shelves = self._shelves
            parts = [part for shelf in shelves for part in shelf.parts]
            if list(map(id, parts)) != list(map(id, self._view.parts)):
                self._view = View(parts)
            missing = [paths for shelf in shelves for paths in shelf.missing.values()]
            left = max(0, sum(map(len, missing)) - done)
            files = sum(len(each.stamps) for shelf in shelves for each in shelf.members)
            self._progress = replace(
                self._progress,
                pending=len(missing),
                files=files - left,
                files_pending=left,
                current=current,
            )
