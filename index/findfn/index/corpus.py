"""What a search looks through: the workspace, its libraries, or both."""

from collections.abc import Collection
from typing import Protocol

from findfn.index.storage.view import IndexedFile, View


class Corpus(Protocol):
    def view(self) -> View: ...

    def is_stale(self, entry: IndexedFile) -> bool:
        """If it is not, `entry.file` can be opened and has what was indexed."""

    def changed(self, entries: Collection[IndexedFile]) -> None:
        """Have these read again."""

    def settle(self, seconds: float) -> None:
        """Wait for the files that have changed, at most this long."""


class Joined:
    def __init__(self, workspace: Corpus, libraries: Corpus) -> None:
        self._workspace, self._libraries = workspace, libraries
        self._last: tuple[tuple[View, View], View] | None = None

    def view(self) -> View:
        own, others = views = self._workspace.view(), self._libraries.view()
        if (last := self._last) is None or last[0] != views:
            last = self._last = views, View([*own.parts, *others.parts])
        return last[1]

    def is_stale(self, entry: IndexedFile) -> bool:
        return (self._libraries if entry.library else self._workspace).is_stale(entry)

    def changed(self, entries: Collection[IndexedFile]) -> None:
        self._workspace.changed([entry for entry in entries if not entry.library])
        self._libraries.changed([entry for entry in entries if entry.library])

    def settle(self, seconds: float) -> None:
        self._workspace.settle(seconds)
        self._libraries.settle(seconds)
