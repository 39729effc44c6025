"""Zip archives of source, which may be damaged or hostile."""

import io
import os
import re
import stat
import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipExtFile, ZipFile, ZipInfo

from findfn.base.errors import SkippedFileError
from findfn.base.paths import folded
from findfn.index.files.stamps import Stamp, stamp_at

MOST_MEMBERS = 100_000
LARGEST_MEMBER = 20_000_000
LARGEST_TOTAL = 1_000_000_000
# Source shrinks about five times. A small archive does no harm at any ratio.
HIGHEST_RATIO = 100
_HARMLESS_TOTAL = 1_000_000
_LARGEST_DIRECTORY = 20_000_000
_TOO_MANY = f"archive has more than {MOST_MEMBERS:,} members"
_DAMAGE = (
    BadZipFile,
    EOFError,
    ValueError,
    NotImplementedError,
    OverflowError,
    struct.error,
    zlib.error,
)
# What some system would read as another place, or could not create. Searched in "/{name}/".
_UNSAFE = re.compile(
    r'[\x00-\x1f\\:*?"<>|]|[/. ]/'
    r"|/(?i:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *[./]|~\d+(?:\.\w{0,3})?/"
)


def members_of(archive: Path) -> dict[str, ZipInfo]:
    """The plain files that are safe to write out. Raises SkippedFileError."""
    found = _directory(archive, stamp_at(str(archive)))
    if isinstance(found, str):
        raise SkippedFileError(found)
    return found


def read_members(archive: Path, names: Iterable[str]) -> Iterator[bytes | None]:
    try:
        members, file = members_of(archive), archive.open("rb")
    except (SkippedFileError, OSError):
        yield from (None for _ in names)
        return
    with file:
        for name in names:
            yield _read(file, members[name]) if name in members else None


def _read(file: io.BufferedReader, member: ZipInfo) -> bytes | None:
    """Without a ZipFile, which would parse the directory again or keep the archive open."""
    with suppress(OSError, *_DAMAGE):
        file.seek(member.header_offset)
        file.seek(sum(struct.unpack("<26xHH", file.read(30))), os.SEEK_CUR)
        data = ZipExtFile(file, "r", member).read(member.file_size)
        return data if len(data) == member.file_size else None
    return None


class _Bounded(io.FileIO):
    """ZipFile reads the directory in one call, so a huge one is refused before it is parsed."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > _LARGEST_DIRECTORY:
            raise SkippedFileError(_TOO_MANY)
        return super().read(size)


@lru_cache(maxsize=2)
def _directory(archive: Path, stamp: Stamp) -> dict[str, ZipInfo] | str:
    """The members, or the reason to refuse them."""
    try:
        with _Bounded(archive) as file, ZipFile(file) as opened:
            members = opened.infolist()
    except SkippedFileError as error:
        return str(error)
    except OSError:
        return "unreadable"
    except _DAMAGE:
        return "damaged archive"
    total = sum(member.file_size for member in members)
    if len(members) > MOST_MEMBERS:
        return _TOO_MANY
    if any(member.file_size > LARGEST_MEMBER for member in members):
        return f"archive has a member of more than {LARGEST_MEMBER // 10**6} MB"
    if total > LARGEST_TOTAL:
        return f"archive unpacks to more than {LARGEST_TOTAL // 10**9} GB"
    if stamp and total > max(_HARMLESS_TOTAL, stamp[0] * HIGHEST_RATIO):
        return f"archive unpacks to more than {HIGHEST_RATIO} times its size"
    safe = {member.filename: member for member in members if _is_safe(member)}
    spellings = Counter(map(folded, safe))
    return {name: member for name, member in safe.items() if spellings[folded(name)] == 1}


def _is_safe(member: ZipInfo) -> bool:
    is_encrypted = member.flag_bits & 1
    return (
        # Python's other decompressors cannot be told when to stop.
        member.compress_type in (ZIP_STORED, ZIP_DEFLATED)
        and not is_encrypted
        and stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
        and not _UNSAFE.search(f"/{member.orig_filename}/")
    )
