"""Which files belong in the index."""

import os
import re
import stat
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import rignore
from pathspec import GitIgnoreSpec

from findfn.parsing.languages import detect, may_be_source

_NEVER = frozenset({".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__"})
_UNDECODED = re.compile("[\udc80-\udcff]")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# A change to one of these alters what belongs in the index from its folder down.
RULE_FILES = frozenset({".gitignore", ".git", *_ENVIRONMENT_MARKERS})


# Size, mtime, ctime and inode. It changes whenever a file's content may have: ctime shows an edit
# that restores mtime.
Stamp = tuple[int, ...]


@dataclass
class Listing:
    files: dict[str, Stamp] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    # Files and folders that cannot be read, with the reason.
    skipped: dict[str, str] = field(default_factory=dict)
    # Other files whose text decided the listing: rules, and those that might have been scripts.
    consulted: list[str] = field(default_factory=list)


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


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
    walker = _Walker(root, only, other_roots, exclude)
    # Listed even while it is missing, so that its return is noticed.
    walker.listing.folders.add(str(root))
    if not walker.enter(str(root)):
        return walker.listing
    if repository_of(root):
        walker.follow_rules(str(root), in_repository=True)
    else:
        walker.descend(own_rules_count=not is_shut_out(root))
    return walker.listing


def is_shut_out(root: Path) -> bool:
    """Whether its `.gitignore` ignores all that it shows, as in Debian's copy of Linux.

    Outside a repository, such rules were written for another checkout, and are not followed.
    """
    try:
        lines = (root / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
        if {"*", "/*"}.isdisjoint(lines):
            return False
        with os.scandir(root) as entries:
            names = [entry.name + "/" * entry.is_dir() for entry in entries]
        rules = _rules(tuple(lines))
    except (OSError, ValueError, re.error):
        return False
    return all(name.startswith(".") or rules.match_file(name) for name in names)


class _Walker:
    def __init__(
        self,
        root: Path,
        only: Collection[str] | None,
        other_roots: Collection[Path],
        exclude: Sequence[str],
    ) -> None:
        self.listing = Listing()
        self._root, self._only = root, only
        self._other_roots = set(map(str, other_roots))
        self._on_the_way = {str(parent) for path in only or () for parent in Path(path).parents}
        self._excluded = _rules(tuple(exclude)) if exclude else None
        # The folders and possible sources in the folders entered, until their turn comes.
        self._entries: dict[str, os.DirEntry[str]] = {}
        # The folders entered that have rules of their own.
        self._ruled: set[str] = set()

    def descend(self, own_rules_count: bool) -> None:
        """Outside a repository. rignore is slower, so it takes over only where rules begin."""
        root = str(self._root)
        if own_rules_count and root in self._ruled:
            self.follow_rules(root, in_repository=False)
            return
        while self._entries:
            path, entry = self._entries.popitem()
            waiting = len(self._entries)
            if self._take(entry) and path in self._ruled:
                self.follow_rules(path, in_repository=False)
                # What is left of that folder is ignored.
                while len(self._entries) > waiting:
                    self._entries.popitem()

    def follow_rules(self, folder: str, in_repository: bool) -> None:
        entries = rignore.walk(
            Path(folder),
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=in_repository,
            require_git=in_repository,
            should_exclude_entry=self._is_done_with,
        )
        while True:
            try:
                next(entries)
            except StopIteration:
                return
            except (OSError, ValueError):
                # An entry that vanished, or a broken rule. The walk can go on.
                continue

    def enter(self, folder: str) -> bool:
        try:
            with os.scandir(folder) as found:
                entries = {entry.name: entry for entry in found}
        except PermissionError:
            self.listing.skipped[folder] = "unreadable"
            return False
        except OSError:
            return False
        if _is_foreign(folder, entries) and folder != str(self._root):
            return False
        self.listing.folders.add(folder)
        if ".gitignore" in entries or ".git" in entries:
            self._ruled.add(folder)
        if ".gitignore" in entries:
            self.listing.consulted.append(entries[".gitignore"].path)
        for name, entry in entries.items():
            if not (may_be_source(name) or entry.is_dir(follow_symlinks=False)):
                continue
            if self._only is not None and not self._is_wanted(entry.path):
                continue
            if name.isascii() or not _UNDECODED.search(name):
                self._entries[entry.path] = entry
            # rignore passes over such names without showing them to us.
            elif detect(Path(name)) or entry.is_dir():
                self.listing.skipped[entry.path] = "name is not UTF-8"
        return True

    def _is_done_with(self, path: Path) -> bool:
        """Called for each entry that git would not ignore."""
        entry = self._entries.pop(str(path), None)
        return entry is None or not self._take(entry)

    def _take(self, entry: os.DirEntry[str]) -> bool:
        """List a file, or enter a folder. True if it entered one."""
        path, name, is_folder = entry.path, entry.name, entry.is_dir(follow_symlinks=False)
        if self._excluded and self._excluded.match_file(
            Path(path).relative_to(self._root).as_posix() + "/" * is_folder
        ):
            return False
        if is_folder:
            return name not in _NEVER and path not in self._other_roots and self.enter(path)
        try:
            status = os.lstat(path)
        except OSError:
            return False
        if stat.S_ISREG(status.st_mode):
            has_extension = 0 < name.rfind(".") < len(name) - 1
            if has_extension or detect(Path(name), _first_line(path)):
                self.listing.files[path] = stamp_of(status)
            else:
                self.listing.consulted.append(path)
        return False

    def _is_wanted(self, path: str) -> bool:
        return path in self._on_the_way or is_within(path, self._only or ())


@lru_cache(16)
def _rules(lines: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(lines)


def _is_foreign(folder: str, names: Collection[str]) -> bool:
    """A virtual environment, or a second checkout of the same repository."""
    if any(map(names.__contains__, _ENVIRONMENT_MARKERS)):
        return True
    if ".git" not in names:
        return False
    link = os.path.join(folder, ".git")
    return os.path.isfile(link) and Path(_first_line(link)).parent.name == "worktrees"


def _first_line(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096).partition(b"\n")[0].decode("utf-8-sig", "replace")
    except OSError:
        return ""
