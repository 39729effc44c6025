"""Bytes that a search reads for only a few methods. A large workspace keeps most of them on disk.

They go to nameless files of this process, so nothing that happens to the cache can touch them.
"""

import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from weakref import finalize

from findfn.index.store import unwritable

_KEPT_IN_MEMORY = 32 << 20
# A file is freed when the last of its contents is replaced.
_FILE_BYTES = 32 << 20


class _File:
    def __init__(self, folder: Path) -> None:
        self.size = 0
        self._lock = threading.Lock()
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        finalize(self, self._file.close)

    def append(self, data: bytes) -> None:
        with self._lock:
            self._file.seek(self.size)
            self._file.write(data)
            self._file.flush()
            self.size += len(data)

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


@dataclass(slots=True)
class _OnDisk:
    file: _File
    start: int

    def __getitem__(self, part: slice) -> bytes:
        return self.file.read(self.start + part.start, part.stop - part.start)


Shelved = bytes | _OnDisk


class Shelf:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._room = _KEPT_IN_MEMORY
        self._file: _File | None = None

    def put(self, items: Sequence[bytes]) -> Sequence[Shelved]:
        """Each result can be sliced as its item can."""
        starts = list(accumulate(map(len, items), initial=0))
        size = starts.pop()
        if self._folder is None or size <= self._room:
            self._room -= size
            return items
        try:
            if self._file is None or self._file.size > _FILE_BYTES:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file = _File(self._folder)
            end = self._file.size
            self._file.append(b"".join(items))
        except OSError as error:
            raise unwritable(self._folder, error) from error
        return [_OnDisk(self._file, end + start) for start in starts]
