"""Which files belong in the index."""

import os
import re
import stat
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import rignore
from pathspec import GitIgnoreSpec

from findfn.parsing.languages import detect

_NEVER = frozenset({".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__"})
_UNDECODED = re.compile("[\udc80-\udcff]")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# A change to one of these alters what belongs in the index from its folder down.
RULE_FILES = frozenset({".gitignore", ".git", *_ENVIRONMENT_MARKERS})


class Stamp(NamedTuple):
    """Changes whenever a file's content may have. ctime shows an edit that restores mtime."""

    size: int
    mtime: int
    ctime: int
    inode: int


@dataclass
class Listing:
    files: dict[str, Stamp] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    # Files and folders that cannot be read, with the reason.
    skipped: dict[str, str] = field(default_factory=dict)


def stamp_of(status: os.stat_result) -> Stamp:
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def repository_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), None)


def is_within(path: str, folders: Collection[str]) -> bool:
    """Whether `path` is one of `folders`, or lies under one."""
    while path not in folders:
        path, before = path.rpartition(os.sep)[0], path
        if path == before or not path:
            return False
    return True


def walk(
    root: Path,
    only: Collection[str] | None = None,
    other_roots: Collection[Path] = (),
    exclude: Sequence[str] = (),
) -> Listing:
    """The source files and the folders under `root` that no rule leaves out.

    `only` narrows the walk to some files and folders, still under the rules of those above them.
    """
    on_the_way = {str(parent) for path in only or () for parent in Path(path).parents}
    excluded = GitIgnoreSpec.from_lines(exclude)
    listing = Listing()

    def is_wanted(path: str) -> bool:
        return only is None or is_within(path, only)

    def enter(folder: str) -> bool:
        try:
            names = os.listdir(folder)
        except PermissionError:
            listing.skipped[folder] = "unreadable"
            return False
        except OSError:
            return False
        if folder != str(root) and _is_foreign(folder, names):
            return False
        listing.folders.add(folder)
        # rignore passes over such names without showing them to us.
        for name in names:
            if not name.isascii() and _UNDECODED.search(name):
                path = os.path.join(folder, name)
                if is_wanted(path) and (detect(Path(name)) or os.path.isdir(path)):
                    listing.skipped[path] = "name is not UTF-8"
        return True

    def is_done_with(entry: Path) -> bool:
        """Called for each entry that git would not ignore. False enters a folder."""
        path = str(entry)
        if path not in on_the_way and not is_wanted(path):
            return True
        try:
            status = os.lstat(path)
        except OSError:
            return True
        is_folder = stat.S_ISDIR(status.st_mode)
        if exclude and excluded.match_file(entry.relative_to(root).as_posix() + "/" * is_folder):
            return True
        if is_folder:
            return entry.name in _NEVER or entry in other_roots or not enter(path)
        if stat.S_ISREG(status.st_mode) and _is_source(entry):
            listing.files[path] = stamp_of(status)
        return True

    # Listed even while it is missing, so that its return is noticed.
    listing.folders.add(str(root))
    if not enter(str(root)):
        return listing
    in_repository = repository_of(root) is not None
    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=in_repository,
        require_git=in_repository,
        should_exclude_entry=is_done_with,
    )
    while True:
        try:
            next(walker)
        except StopIteration:
            return listing
        except (OSError, ValueError):
            # An entry that vanished, or a broken rule. The walk can go on.
            continue


def _is_foreign(folder: str, names: list[str]) -> bool:
    """A virtual environment, or a second checkout of the same repository."""
    if any(marker in names for marker in _ENVIRONMENT_MARKERS):
        return True
    link = os.path.join(folder, ".git")
    is_linked = ".git" in names and os.path.isfile(link)
    return is_linked and Path(_first_line(link)).parent.name == "worktrees"


def _is_source(path: Path) -> bool:
    return detect(path, "" if path.suffix else _first_line(path)) is not None


def _first_line(path: Path | str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.readline(4096)
    except OSError:
        return ""
