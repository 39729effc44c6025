"""The whole catalog in one file, which loads several times faster than the records do.

It may be of any age: the indexer keeps only the files whose stamps still match.
"""

import marshal
import os
import struct
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np

from findfn.base.errors import FindfnError
from findfn.index.storage.catalog import Image, IndexedFile
from findfn.index.storage.postings import Postings
from findfn.index.storage.shelf import SharedFile, Shelf, Shelved
from findfn.index.storage.store import Store

# Before each section: its size and its checksum.
_HEAD = struct.Struct("<QI")
_FILES_IN_A_SECTION = 250
# About as many as one search reads.
_CACHED_FILES = 100


class _DamagedError(Exception):
    pass


def save(image: Image, folder: Path, pause: Callable[[], None]) -> None:
    """`pause` is called between sections."""
    # A new name each time, as Windows cannot replace a file that another process reads.
    saved = folder / f"snapshot-{time.time_ns()}-{os.getpid()}.whole"
    draft = saved.with_suffix(".draft")
    # Without it, the next start is only slower.
    with suppress(OSError, FindfnError):
        draft.touch(0o600)
        with draft.open("wb") as file:
            for section in _sections(image):
                data = np.frombuffer(section, np.uint8).data
                file.write(_HEAD.pack(len(data), zlib.crc32(data, 1)))
                file.write(data)
                pause()
        draft.replace(saved)
        delete(folder, but=saved)
    with suppress(OSError):
        draft.unlink()


def delete(folder: Path, but: Path | None = None) -> None:
    for file in folder.glob("snapshot-*"):
        if file != but:
            with suppress(OSError):
                file.unlink()


def load(store: Store, shelf: Shelf) -> Image | None:
    """None if it is absent or damaged."""
    newest = max(store.folder.glob("snapshot-*.whole"), default=None)
    if newest is None:
        return None
    with suppress(OSError, _DamagedError):
        file = newest.open("rb")
        source = _Source(SharedFile(file), store)
        layout, sections = marshal.loads(_read(file))
        columns = {
            # With room to grow, which costs no memory until it is written.
            name: _read(file, room=2).view(dtype).reshape(-1, *shape)
            for name, dtype, shape in layout
        }
        terms, keys = (Postings((_read(file).view(np.uint64),)) for _ in range(2))
        entries = [entry for _ in range(sections) for entry in _read_files(file, source, shelf)]
        return Image(entries, len(columns["key"]) // 2, columns, terms, keys)
    return None


def _sections(image: Image) -> Iterator[Any]:
    layout = [(name, each.dtype.str, each.shape[1:]) for name, each in image.columns.items()]
    starts = range(0, len(image.entries), _FILES_IN_A_SECTION)
    yield marshal.dumps((layout, len(starts)))
    yield from (column[: image.size].ravel() for column in image.columns.values())
    yield from (postings.merged() for postings in (image.terms, image.keys))
    for start in starts:
        yield from _file_sections(image, image.entries[start : start + _FILES_IN_A_SECTION])


def _file_sections(image: Image, entries: Sequence[IndexedFile]) -> tuple[bytes, bytes]:
    rows, contents = [], []
    for e in entries:
        first, last = e.slots.start, e.slots.stop
        data = e.contents[0 : image.columns["text_end"].item(last - 1)] if last > first else b""
        contents.append(data)
        rows.append(
            (
                e.file,
                e.path,
                e.stamp,
                e.digest,
                e.language,
                first,
                last,
                zlib.crc32(data),
                len(data),
            )
        )
    return marshal.dumps(rows), b"".join(contents)


def _read_files(file: BufferedReader, source: "_Source", shelf: Shelf) -> Iterator[IndexedFile]:
    rows = marshal.loads(_read(file))
    start, total = file.tell() + _HEAD.size, sum(row[-1] for row in rows)
    data = _read(file).tobytes() if shelf.take_room(total) else None
    file.seek(start + total)
    at = 0
    for name, path, stamp, digest, language, first, last, checksum, size in rows:
        contents: Shelved
        if data is None:
            contents = _Unread(source, path, digest, start + at, size, checksum)
        else:
            contents = data[at : at + size]
        at += size
        yield IndexedFile(
            name, path, stamp, digest, "", language, contents, slice(first, last), False
        )


def _read(file: BufferedReader, room: int = 1) -> Any:
    """The next section, at the start of an array of `room` times its size."""
    head = file.read(_HEAD.size)
    if len(head) < _HEAD.size:
        raise _DamagedError
    size, checksum = _HEAD.unpack(head)
    if size > os.fstat(file.fileno()).st_size:
        raise _DamagedError
    data = np.empty(size * room, np.uint8)
    if file.readinto(data[:size].data) != size or zlib.crc32(data[:size].data, 1) != checksum:
        raise _DamagedError
    return data


class _Source:
    """Gives the contents that were left in the open file, or the store's if they are damaged."""

    def __init__(self, file: SharedFile, store: Store) -> None:
        self._file, self._store = file, store
        self.contents = lru_cache(_CACHED_FILES)(self._contents)

    def _contents(self, wanted: "_Unread") -> bytes:
        with suppress(OSError):
            if zlib.crc32(data := self._file.read(wanted.start, wanted.size)) == wanted.checksum:
                return data
        delete(self._store.folder)
        record = self._store.records([wanted.path]).get(wanted.path)
        if record is None or record.digest != wanted.digest:
            raise FindfnError("the cache was damaged, and is rebuilt when findfn next starts")
        return record.contents


@dataclass(slots=True, eq=False)
class _Unread:
    source: _Source
    path: str
    digest: bytes
    start: int
    size: int
    checksum: int

    def __getitem__(self, part: slice) -> bytes:
        return self.source.contents(self)[part]
