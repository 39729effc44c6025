"""The workspace as a search sees it."""

from collections.abc import Collection

from findfn.base.system import file_stamp
from findfn.index.indexing.inbox import Inbox
from findfn.index.storage.catalog import Catalog
from findfn.index.storage.view import IndexedFile


class OwnCode:
    """A `Corpus`."""

    def __init__(self, catalog: Catalog, inbox: Inbox) -> None:
        self._inbox = inbox
        self.view, self.settle = catalog.view, inbox.settle

    def is_stale(self, entry: IndexedFile) -> bool:
        if self._inbox.is_urgent(entry.file):
            return True
        try:
            return not entry.is_buffer and file_stamp(entry.file) != entry.version.stamp
        except OSError:
            return True

    def changed(self, entries: Collection[IndexedFile]) -> None:
        self._inbox.changed([entry.file for entry in entries])
