"""The files of a library, in a folder or in an archive."""

import os
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from findfn.base.errors import SkippedFileError
from findfn.base.system import is_link
from findfn.index.files.walk import walk
from findfn.index.libraries.archives import members_of, read_members
from findfn.index.libraries.copies import originals
from findfn.index.libraries.selection import is_internal as is_internal
from findfn.index.libraries.selection import is_left_out, is_wanted
from findfn.index.library import Library

Files = dict[str, tuple[int, int]]


def is_archive(library: Library) -> bool:
    return library.ecosystem in ("jdk", "maven")


def list_files(library: Library) -> Files:
    """Each file's size and mark, by its path from `library.place`. Raises SkippedFileError.

    The mark is a member's CRC, a working copy's mtime, or else 0: two installs of a release agree.
    """
    if is_archive(library):
        members = members_of(library.place).items()
        files = {path: (it.file_size, it.CRC) for path, it in members if is_wanted(library, path)}
    elif not os.path.isdir(library.place) or not os.access(library.place, os.R_OK):
        raise SkippedFileError("unreadable")
    else:
        files = _working_copy(library) if library.is_editable else _installed(library)
    kept: Iterable[str] = files
    if library.ecosystem == "npm":
        kept = originals(library.name, {path: size for path, (size, _) in files.items()})
    elif library.ecosystem == "pypi":
        # A stub that is larger than its module describes compiled code.
        kept = (p for p in files if not p.endswith(".pyi") or files[p] > files.get(p[:-1], ()))
    return {path: files[path] for path in sorted(kept)}


def read_files(library: Library, paths: Iterable[str]) -> Iterator[bytes | None]:
    """None for each that cannot be read."""
    if is_archive(library):
        return read_members(library.place, paths)
    return (_read(library.place, path) for path in paths)


def extract(library: Library, path: str, folder: Path) -> Path:
    """A read-only copy of one member. Raises SkippedFileError, or OSError if it cannot write."""
    [data] = read_members(library.place, [path])
    if data is None:
        raise SkippedFileError("unreadable")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    top, target = Path(os.path.realpath(folder)), folder / path
    if not Path(os.path.realpath(target.parent)).is_relative_to(top):
        raise SkippedFileError("link")
    if _read(top, path) == data:
        target.chmod(0o400)
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    # Of its own name, as another process may be writing the same member.
    descriptor, draft = tempfile.mkstemp(dir=target.parent)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
        # Windows replaces and deletes no read-only file.
        if _is_plain(top, path):
            target.chmod(0o600)
        os.replace(draft, target)
        target.chmod(0o400)
    finally:
        Path(draft).unlink(missing_ok=True)
    return target


def _working_copy(library: Library) -> Files:
    start = len(os.path.join(library.place, ""))
    stamps = walk(library.place).files.items()
    files = {file[start:].replace(os.sep, "/"): (stamp[0], stamp[1]) for file, stamp in stamps}
    if library.ecosystem == "folder":
        return files
    return {path: marks for path, marks in files.items() if is_wanted(library, path)}


def _installed(library: Library) -> Files:
    files: Files = {}
    waiting = [] if library.members else [""]
    for member in library.members:
        if _is_plain(library.place, member):
            if is_wanted(library, member):
                with suppress(OSError):
                    files[member] = os.path.getsize(library.place / member), 0
        elif _is_plain(library.place, member, stat.S_IFDIR):
            waiting.append(f"{member}/")
    while waiting:
        if is_left_out(library, folder := waiting.pop()):
            continue
        with suppress(OSError), os.scandir(os.path.join(library.place, folder)) as entries:
            for entry in entries:
                # A name that is not UTF-8 is not printable either.
                if is_link(entry) or not (path := folder + entry.name).isprintable():
                    continue
                if entry.is_dir():
                    waiting.append(f"{path}/")
                elif is_wanted(library, path) and entry.is_file():
                    files[path] = entry.stat().st_size, 0
    return files


def _is_plain(top: Path, path: str, kind: int = stat.S_IFREG) -> bool:
    """Whether `path` leads down from `top`, through no link, to a file of that kind."""
    with suppress(OSError, ValueError):
        file = top / path
        is_below = file.is_relative_to(top) and Path(os.path.realpath(file)) == file
        return is_below and stat.S_IFMT(file.lstat().st_mode) == kind
    return False


def _read(top: Path, path: str) -> bytes | None:
    if _is_plain(top, path):
        with suppress(OSError), open(top / path, "rb") as file:
            return file.read(os.fstat(file.fileno()).st_size)
    return None
