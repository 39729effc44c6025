"""When the catalog's snapshot is read, and when it is worth writing again."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from findfn.index import snapshot_file
from findfn.index.catalog import Catalog, IndexedFile
from findfn.index.jobs import Job
from findfn.index.record import Record
from findfn.index.store import Store

# The share of files that may have to come from the store at the next start.
_TOLERATED = 0.05


class Snapshots:
    def __init__(self, catalog: Catalog, store: Store | None) -> None:
        self._catalog, self._store = catalog, store
        self._outdated: set[str] = set()
        self._misleads = False

    @contextmanager
    def restoring(self, seen: Mapping[str, Job]) -> Iterator[None]:
        """Read it while the block scans. Then take the files that the scan has `seen` unchanged."""

        def is_current(entry: IndexedFile) -> bool:
            job = seen.get(entry.file)
            return bool(job and (job.path, job.stamp, job.skipped) == (entry.path, entry.stamp, ""))

        with ThreadPoolExecutor(1, "findfn-snapshot") as thread:
            store, shelf = self._store, self._catalog.shelf
            reading = thread.submit(lambda: store and snapshot_file.load(store.folder, shelf))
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
        is_due = self._misleads or len(self._outdated) > _TOLERATED * len(catalog.files)
        if not (is_due and self._store):
            return
        # Unsaved text never reaches the disk.
        if not catalog["is_buffer"].any():
            snapshot_file.save(catalog.image(), self._store.folder)
            self._outdated.clear()
        elif self._misleads:
            snapshot_file.delete(self._store.folder)
        self._misleads = False
