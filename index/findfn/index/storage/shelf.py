"""Bytes that a search reads for only a few methods. A large workspace keeps most of them on disk.

They go to nameless files of this process, so nothing that happens to the cache can touch them.
"""

import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, Protocol
from weakref import finalize

from findfn.index.storage.store import unwritable

_KEPT_IN_MEMORY = 16 << 20
# A file is freed when the last of its contents is replaced.
_FILE_BYTES = 32 << 20


class Shelved(Protocol):
    """Bytes, or something that gives bytes when it is sliced."""

    def __getitem__(self, part: slice, /) -> bytes: ...


class SharedFile:
    """An open file that any thread may use. It closes with the last reference to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._lock = file, threading.Lock()
        finalize(self, file.close)

    def write(self, start: int, data: bytes) -> None:
        with self._lock:
            self._file.seek(start)
            self._file.write(data)
            self._file.flush()

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


@dataclass(slots=True)
class _OnDisk:
    file: SharedFile
    start: int

    def __getitem__(self, part: slice) -> bytes:
        return self.file.read(self.start + part.start, part.stop - part.start)


class Shelf:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._room = _KEPT_IN_MEMORY
        self._file: SharedFile | None = None
        self._end = 0

    def take_room(self, size: int) -> bool:
        """Whether this many more bytes may stay in memory. If so, they count from now on."""
        fits = size <= self._room
        self._room -= size * fits
        return fits

    def put(self, items: Sequence[bytes]) -> Sequence[Shelved]:
        if self._folder is None or self.take_room(sum(map(len, items))):
            return items
        try:
            if self._file is None or self._end > _FILE_BYTES:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                nameless = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                self._file, self._end = SharedFile(nameless), 0
            self._file.write(self._end, b"".join(items))
        except OSError as error:
            raise unwritable(self._folder, error) from error
        *starts, self._end = accumulate(map(len, items), initial=self._end)
        return [_OnDisk(self._file, start) for start in starts]
