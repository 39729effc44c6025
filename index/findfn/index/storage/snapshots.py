"""When the catalog's snapshot is read, and when it is worth writing again."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from findfn.index.building.jobs import Job
from findfn.index.storage import snapshot_file
from findfn.index.storage.catalog import Catalog, IndexedFile
from findfn.index.storage.record import Record
from findfn.index.storage.store import Store

# The share of files that may have to come from the store at the next start.
_TOLERATED = 0.05


class Snapshots:
    def __init__(self, catalog: Catalog, store: Store | None, on_saved: Callable[[], None]) -> None:
        self._catalog, self._store, self._on_saved = catalog, store, on_saved
        self._outdated: set[str] = set()
        self._misleads = False
        # Reads, writes and deletions take turns here.
        self._thread = ThreadPoolExecutor(1, "findfn-snapshot")
        self._writing: Future[None] | None = None

    @property
    def is_writing(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def close(self) -> None:
        """Waits for a write that is under way."""
        self._thread.shutdown()

    @contextmanager
    def restoring(self, seen: Mapping[str, Job]) -> Iterator[None]:
        """Read it while the block scans. Then take the files that the scan has `seen` unchanged."""

        def is_current(entry: IndexedFile) -> bool:
            job = seen.get(entry.file)
            return bool(job and (job.path, job.stamp, job.skipped) == (entry.path, entry.stamp, ""))

        store, shelf = self._store, self._catalog.shelf
        reading = self._thread.submit(lambda: store and snapshot_file.load(store, shelf))
        yield
        if image := reading.result():
            self._catalog.adopt(image, is_current)
            self._outdated = {entry.file for entry in image.entries} - self._catalog.files.keys()

    def note(self, records: Mapping[str, Record]) -> None:
        """Call this before the records enter the catalog."""
        for file, record in records.items():
            old = self._catalog.files.get(file)
            if old and old.stamp == record.stamp:
                # A file system with coarse times hid a change, which the next start would not see.
                self._misleads |= old.digest != record.digest
            elif not record.skipped:
                self._outdated.add(file)

    def save_if_due(self) -> None:
        catalog = self._catalog
        if self._store is None:
            return
        folder = self._store.folder
        if self._misleads:
            self._misleads = False
            self._outdated.update(catalog.files)
            self._thread.submit(snapshot_file.delete, folder)
        is_due = len(self._outdated) > _TOLERATED * len(catalog.files)
        # Unsaved text never reaches the disk.
        if is_due and not self.is_writing and not catalog["is_buffer"].any():
            self._outdated.clear()
            self._writing = self._thread.submit(
                snapshot_file.save, catalog.image(), folder, catalog.wait_for_readers
            )
            self._writing.add_done_callback(lambda _: self._on_saved())
