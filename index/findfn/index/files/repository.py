"""What only git knows of a repository: its configuration, and the files that it tracks."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from findfn.base.paths import real_path
from findfn.base.system import spawn_options
from findfn.index.files.ignore import Rules, as_git_spells, read_small
from findfn.index.files.stamps import Stamps

_log = logging.getLogger(__name__)

_GIT_SECONDS = 10
_SHA256 = b"[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"


class Repository:
    """The one whose work tree starts at `top`, if it `exists`. Git is asked only when needed."""

    def __init__(self, top: str, roots: Collection[str]) -> None:
        self.top, self._roots = top, roots
        # Once one of these changes, this object is out of date.
        self.sources = Stamps()
        self.index = Stamps()
        self._tracked: list[bytes] | None = None
        # There is an index, but git could not tell what is in it.
        self._is_unknown = False
        self._folder = os.path.join(top, ".git")
        if not os.path.isdir(self._folder):
            self._folder = _pointed_to(self.sources.note(self._folder)) or self._folder
        shared = _pointed_to(os.path.join(self._folder, "commondir"))
        self.is_worktree, self._shared = bool(shared), shared or self._folder
        self.sources.note(os.path.join(self._shared, "config"))
        head = os.path.join(self._folder, "HEAD")
        # HEAD changes with each checkout, so only its arrival is waited for.
        self.exists = os.path.lexists(head) or os.path.lexists(self.sources.note(head))

    @property
    def main_checkout(self) -> str:
        """The folder of the repository's first work tree, or "" if it can have none."""
        folder, name = os.path.split(self._shared)
        return folder if name == ".git" else ""

    @cached_property
    def rules(self) -> Rules:
        """Those that no `.gitignore` holds."""
        config = self._config
        is_set = config.get("core.ignorecase", "").lower() not in ("", "false", "no", "off", "0")
        rules = Rules(ignore_case=is_set)
        excludes = config.get("core.excludesfile", _user_file("ignore"))
        for name in filter(None, (excludes, os.path.join(self._shared, "info", "exclude"))):
            file = self.sources.note(os.path.join(self.top, os.path.expanduser(name)))
            rules = rules.plus(file, self.top, read_small(file))
        return rules

    def tracks(self, path: str) -> bool:
        """A file or a submodule at this path, or anything under it."""
        return any(self._starting_with(path + "\0")) or self.tracks_under(path)

    def tracks_under(self, folder: str) -> bool:
        return any(self._starting_with(os.path.join(folder, "")))

    def is_checked_out_in(self, folder: str) -> bool:
        """Whether any tracked file under a folder is on disk."""
        names = self._starting_with(os.path.join(folder, ""))
        return any(os.path.lexists(self._path(name)) for name in names) or self._is_unknown

    def retrack(self) -> set[str]:
        """The paths that git has begun or ceased to track, since it was last asked."""
        if self._tracked is None or not self.index.changed():
            return set()
        before, self._tracked = self._tracked, self._list_tracked()
        names = set(before).symmetric_difference(self._tracked) if before != self._tracked else ()
        return set(map(self._path, names))

    def _path(self, name: bytes) -> str:
        return os.path.normpath(os.path.join(self.top, _decoded(name[:-1])))

    def _starting_with(self, path: str) -> Iterator[bytes]:
        if self._tracked is None:
            self._tracked = self._list_tracked()
        fold = bytes.lower if self.rules.ignore_case else bytes
        prefix = fold(as_git_spells(path[len(os.path.join(self.top, "")) :]))
        for at in range(bisect_left(self._tracked, prefix, key=fold), len(self._tracked)):
            if not fold(self._tracked[at]).startswith(prefix):
                return
            yield self._tracked[at]

    def _list_tracked(self) -> list[bytes]:
        """Sorted. Each ends with a NUL, so that a whole name is a prefix of no other."""
        self.index = Stamps()
        index = self.index.note(os.path.join(self._folder, "index"))
        names: list[bytes] = []
        self._is_unknown = os.path.isfile(index)
        if self._is_unknown:
            with self._tolerating("ls-files"), self._stand_in() as folder:
                # Only the user's own configuration is left, which may start a monitor too.
                fields = self._git(folder, "-c", "core.fsmonitor=", "ls-files", "-z", index=index)
                names, self._is_unknown = [name + b"\0" for name in fields], False
        return sorted(names, key=bytes.lower) if self.rules.ignore_case else names

    @contextmanager
    def _stand_in(self) -> Iterator[str]:
        """An empty repository, in which to read this one's index.

        In its own, `git ls-files` runs the monitor that the configuration names, fetches what a
        partial clone lacks, and writes objects for a sparse index.
        """
        with tempfile.TemporaryDirectory(prefix="findfn-", ignore_cleanup_errors=True) as folder:
            Path(folder, "objects").mkdir()
            Path(folder, "refs").mkdir()
            Path(folder, "HEAD").write_bytes(b"ref: refs/heads/main\n")
            if self._config.get("extensions.objectformat") == "sha256":
                Path(folder, "config").write_bytes(_SHA256)
            for part in filter(Path.is_file, Path(self._folder).glob("sharedindex.*")):
                shutil.copy(part, folder)
            yield folder

    @cached_property
    def _config(self) -> dict[str, str]:
        for file in (
            os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
            _user_file("config"),
            os.path.join(self._folder, "config.worktree"),
        ):
            self.sources.note(file)
        fields = []
        with self._tolerating("config"):
            listing = self._git(self._folder, "config", "--list", "--show-origin", "-z")
            fields = [_decoded(field) for field in listing]
        config = {}
        for origin, entry in zip(fields[::2], fields[1::2], strict=False):
            key, has_value, value = entry.partition("\n")
            config[key] = value if has_value else "true"
            if origin.startswith("file:"):
                file = self.sources.note(os.path.join(self.top, origin.removeprefix("file:")))
                if key.startswith(("include.", "includeif.")):
                    self.sources.note(str(Path(file).parent / os.path.expanduser(value)))
                if key.startswith("includeif.onbranch:"):
                    self.sources.note(os.path.join(self._folder, "HEAD"))
        return config

    def _git(self, folder: str, *arguments: str, index: str = "") -> list[bytes]:
        # GIT_DIR, GIT_TRACE and their like were meant for some other command.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
        }
        output: bytes = subprocess.run(
            [_find_git([self.top, *self._roots]), "--no-pager", f"--git-dir={folder}", *arguments],
            cwd=folder,
            env=environment | ({"GIT_INDEX_FILE": index} if index else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_SECONDS,
            check=True,
            **spawn_options(),
        ).stdout
        return output.split(b"\0")[:-1]

    @contextmanager
    def _tolerating(self, command: str) -> Iterator[None]:
        """Without git, or in a damaged repository, the ignore files are all there is to go by."""
        try:
            yield
        except (OSError, subprocess.SubprocessError) as error:
            said = _decoded(getattr(error, "stderr", None) or b"").strip() or str(error)
            _log.warning("git %s failed in %r: %r", command, self.top, said)


def _decoded(data: bytes) -> str:
    """On Windows, `os.fsdecode` would refuse a name that a configuration has in the code page."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def _user_file(name: str) -> str:
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(home, "git", name)


def _pointed_to(file: str) -> str:
    """The folder that a `.git` or `commondir` file names."""
    line = read_small(file).partition(b"\n")[0].partition(b"\0")[0].removeprefix(b"gitdir:").strip()
    return real_path(os.path.join(os.path.dirname(file), _decoded(line))) if line else ""


def _find_git(workspace: Collection[str]) -> str:
    """From PATH, but never a program of the workspace's, or of the current folder's."""
    home = Path(os.path.expanduser("~")).resolve()
    # A repository of dotfiles may well hold the user's own programs.
    distrusted = [folder for folder in workspace if not home.is_relative_to(folder)]
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = shutil.which(os.path.join(folder, "git.exe" if os.name == "nt" else "git"))
        places = (Path(folder).resolve(), Path(program).resolve()) if program else ()
        if program and not any(place.is_relative_to(f) for place in places for f in distrusted):
            return program
    raise FileNotFoundError("git is not installed")
