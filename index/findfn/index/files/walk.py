"""Which files belong in the index."""

import errno
import math
import os
import re
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from findfn.base.paths import ignores_case
from findfn.base.system import file_stamp, is_link
from findfn.index.files.ignore import Rule, Rules
from findfn.index.files.scope import Scope, Scopes
from findfn.index.files.stamps import Stamp
from findfn.parsing.formats.file_types import reason_to_skip

_NEVER = frozenset({".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__"})
_UNDECODED = re.compile("[\ud800-\udfff]")
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
_BARE_REPOSITORY = frozenset({"HEAD", "objects", "refs"})
# Unless long paths are enabled, Windows says that longer ones do not exist.
_LONGEST_PATH = 255 if sys.platform == "win32" else math.inf
# A change to one of these alters what belongs in the index from its folder down.
RULE_FILES = frozenset({".gitignore", ".git", *_ENVIRONMENT_MARKERS})


@dataclass
class Listing:
    files: dict[str, Stamp] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    # Files and folders that belong to the project but are not read, with the reason.
    skipped: dict[str, str] = field(default_factory=dict)
    # Those that are no part of it, with the rule that says so. Nothing under them is listed.
    left_out: dict[str, str] = field(default_factory=dict)
    # The `.gitignore` files that were read.
    consulted: list[str] = field(default_factory=list)

    def note_failure(self, path: str, error: OSError) -> None:
        is_missing = isinstance(error, FileNotFoundError | NotADirectoryError)
        if error.errno == errno.ENAMETOOLONG or (is_missing and len(path) > _LONGEST_PATH):
            self.skipped[path] = "path too long"
        elif not is_missing:
            self.skipped[path] = "unreadable"


def is_within(path: str, folders: Collection[str]) -> bool:
    """Whether `path` is one of `folders`, or lies under one."""
    while path not in folders:
        path, separator, _ = path.rpartition(os.sep)
        # The top of a drive or a share ends with a separator.
        if not separator or path + separator in folders:
            return bool(separator)
    return True


def walk(root: Path, only: Collection[str] | None = None, exclude: Sequence[str] = ()) -> Listing:
    """The files and the folders under `root`, by what becomes of them."""
    return Tree(root, exclude=exclude).walk(only)


class Tree:
    """One root, to be walked many times."""

    def __init__(
        self, root: Path, roots: Collection[Path] = (), exclude: Sequence[str] = ()
    ) -> None:
        self._root = str(root.absolute())
        self._start = len(os.path.join(self._root, ""))
        self._roots = {self._root, *map(str, roots)}
        globs = "\n".join(exclude).encode(errors="replace")
        self._excluded = Rules(bool(globs) and ignores_case(root)).plus("", self._root, globs)
        self.scopes = Scopes(root.absolute(), self._roots)

    def walk(
        self,
        only: Collection[str] | None = None,
        unsaved: Collection[str] = (),
        pause: Callable[[], None] = lambda: None,
    ) -> Listing:
        """`only` narrows the walk to some files and folders, still under the rules above them.

        `unsaved` files are listed as if they were on disk, with an empty stamp.
        """
        # The root is listed even while it is missing, so that its return is noticed.
        listing = Listing(folders={self._root})
        on_the_way = _with_parents(only or ())
        waiting = [(self._root, self.scopes.of_root)]
        while waiting:
            pause()
            folder, outer = waiting.pop()
            if not (entered := self._enter(folder, outer, listing)):
                continue
            scope, entries = entered
            paths = [
                (entry.path, entry.is_dir(follow_symlinks=False) and not is_link(entry))
                for entry in entries.values()
            ]
            paths += [(f, False) for f in unsaved if os.path.dirname(f) == folder]
            if only is not None and not is_within(folder, only):
                paths = [each for each in paths if each[0] in on_the_way]
            ignored = scope.ignoring(paths)
            self._leave_out(paths, scope, ignored, listing)
            start = len(os.path.join(folder, ""))
            for path, is_folder in paths:
                name = path[start:]
                if name in _NEVER:
                    listing.left_out[path] = f"inside {name}"
                elif path in listing.left_out or path in self._roots:
                    continue
                elif not name.isascii() and _UNDECODED.search(name):
                    listing.skipped[path] = "name is not UTF-8"
                elif is_folder:
                    waiting.append((path, scope._replace(ignored_by=ignored.get(path))))
                else:
                    self._add_file(path, entries.get(name), listing)
        return listing

    def _enter(
        self, folder: str, outer: Scope, listing: Listing
    ) -> tuple[Scope, dict[str, os.DirEntry[str]]] | None:
        try:
            with os.scandir(folder) as found:
                entries = {entry.name: entry for entry in found}
        except OSError as error:
            listing.note_failure(folder, error)
            return None
        scope = outer
        if folder != self._root:
            if not entries.keys().isdisjoint(_ENVIRONMENT_MARKERS):
                listing.left_out[folder] = "inside a Python environment"
                return None
            if not (own := self.scopes.of_checkout(folder, outer) if ".git" in entries else outer):
                listing.left_out[folder] = "inside a nested git worktree"
                return None
            scope = own.plus_gitignore(folder) if ".gitignore" in entries else own
        listing.folders.add(folder)
        if ".gitignore" in entries:
            listing.consulted.append(entries[".gitignore"].path)
        if entries.keys() >= _BARE_REPOSITORY:
            # People keep worktrees in one. The rest is git's own.
            for name in [n for n in entries if not os.path.exists(f"{entries[n].path}/.git")]:
                listing.left_out[entries.pop(name).path] = "inside a bare git repository"
        return scope, entries

    def _leave_out(
        self,
        paths: list[tuple[str, bool]],
        scope: Scope,
        ignored: dict[str, tuple[str, Rule]],
        listing: Listing,
    ) -> None:
        for path, (source, rule) in ignored.items():
            if os.path.basename(path) not in _NEVER and not scope.tracks(path):
                place = source.removeprefix(os.path.join(self._root, ""))
                listing.left_out[path] = f"ignored by {place}:{rule.line}: {rule.text}"
        for path, (_, rule) in self._excluded.ignoring(paths).items():
            listing.left_out[path] = f"excluded by the exclude setting: {rule.text}"

    def _add_file(self, path: str, entry: os.DirEntry[str] | None, listing: Listing) -> None:
        if entry and not entry.is_file(follow_symlinks=False):
            if is_link(entry):
                listing.skipped[path] = "link"
            else:
                listing.left_out[path] = "not a regular file"
        elif reason := reason_to_skip(path[self._start :].replace(os.sep, "/")):
            if entry:
                listing.skipped[path] = reason
        elif entry:
            try:
                listing.files[path] = file_stamp(path)
            except OSError as error:
                listing.note_failure(path, error)
        else:
            listing.files[path] = ()


def _with_parents(paths: Collection[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        while path not in found:
            found.add(path)
            path = os.path.dirname(path)
    return found


def top_of(root: Path) -> Path:
    """The repository whose index would hold the files under `root`, or else `root` itself."""
    top = next((up for up in (root, *root.parents) if os.path.lexists(up / ".git")), root)
    new_file = str(root / "any")
    return top if top == root or new_file in Tree(top).walk({new_file}, [new_file]).files else root
