"""The whole catalog in one file, which loads several times faster than the records do.

It may be of any age: the indexer keeps only the files whose stamps still match.
"""

import marshal
import os
import struct
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np

from findfn.index.catalog import Image, IndexedFile
from findfn.index.postings import Postings
from findfn.index.shelf import Shelf

_NAME = "snapshot"
# Before each section: its size and its checksum.
_HEAD = struct.Struct("<QI")
_FILES_IN_A_SECTION = 250


class _DamagedError(Exception):
    pass


def save(image: Image, folder: Path, pause: Callable[[], None]) -> None:
    """`pause` is called between sections."""
    draft = folder / f"{_NAME}-draft-{uuid.uuid4().hex}"
    # Without it, the next start is only slower.
    with suppress(OSError):
        draft.touch(0o600)
        with draft.open("wb") as file:
            for section in _sections(image):
                data = np.frombuffer(section, np.uint8).data
                file.write(_HEAD.pack(len(data), zlib.crc32(data, 1)))
                file.write(data)
                pause()
        draft.replace(folder / _NAME)
    for leftover in folder.glob(f"{_NAME}-draft-*"):
        with suppress(OSError):
            leftover.unlink()


def delete(folder: Path) -> None:
    with suppress(OSError):
        (folder / _NAME).unlink()


def load(folder: Path, shelf: Shelf) -> Image | None:
    """None if it is absent or damaged."""
    with suppress(OSError, _DamagedError), (folder / _NAME).open("rb") as file:
        layout, sections = marshal.loads(_read(file))
        columns = {
            # With room to grow, which costs no memory until it is written.
            name: _read(file, room=2).view(dtype).reshape(-1, *shape)
            for name, dtype, shape in layout
        }
        terms, keys = (Postings((_read(file).view(np.uint64),)) for _ in range(2))
        entries = []
        for _ in range(sections):
            rows = marshal.loads(_read(file))
            contents = shelf.put(_read(file).tobytes(), [row[-1] for row in rows])
            entries += [
                IndexedFile(name, path, stamp, digest, "", language, kept, slice(*span), False)
                for (name, path, stamp, digest, language, span, _), kept in zip(
                    rows, contents, strict=True
                )
            ]
        return Image(entries, len(columns["key"]) // 2, columns, terms, keys)
    return None


def _sections(image: Image) -> Iterator[Any]:
    layout = [(name, each.dtype.str, each.shape[1:]) for name, each in image.columns.items()]
    starts = range(0, len(image.entries), _FILES_IN_A_SECTION)
    yield marshal.dumps((layout, len(starts)))
    yield from (column[: image.size].ravel() for column in image.columns.values())
    yield from (postings.merged() for postings in (image.terms, image.keys))
    for start in starts:
        yield from _files(image, image.entries[start : start + _FILES_IN_A_SECTION])


def _files(image: Image, entries: Sequence[IndexedFile]) -> tuple[bytes, bytes]:
    ends = image.columns["text_end"]
    contents = [
        e.contents[0 : ends.item(e.slots.stop - 1)] if e.slots.stop > e.slots.start else b""
        for e in entries
    ]
    rows = [
        (e.file, e.path, e.stamp, e.digest, e.language, (e.slots.start, e.slots.stop), len(data))
        for e, data in zip(entries, contents, strict=True)
    ]
    return marshal.dumps(rows), b"".join(contents)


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
