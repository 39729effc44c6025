"""The text of an indexed file, from the disk or from its unsaved buffer."""

import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_128_digest

from findfn.base.paths import real_path
from findfn.index.storage.view import IndexedFile


def indexed_bytes(entry: IndexedFile, buffers: Mapping[str, str]) -> bytes | None:
    """None if it no longer has the bytes that were indexed. Its secrets are not masked."""
    text = buffers.get(entry.file) if entry.is_buffer else None
    data = _on_disk(entry) if text is None else text.encode(errors="replace")
    return data if xxh3_128_digest(data) == entry.version.digest else None


def searchable_text(data: bytes | None) -> str:
    """To search in, and never to show."""
    # Imported here to keep the parsers out of start-up.
    from findfn.parsing.source import plain_text

    return plain_text(data or b"")


def _on_disk(entry: IndexedFile) -> bytes:
    """Empty if a link, a pipe or a file of another size has taken its place."""
    with suppress(OSError):
        status = os.lstat(entry.file)
        is_plain = stat.S_ISREG(status.st_mode) and real_path(entry.file) == entry.file
        if is_plain and status.st_size == entry.version.stamp[0]:
            return Path(entry.file).read_bytes()
    return b""
