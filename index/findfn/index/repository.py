"""What only git knows of a repository: its configuration, and the files that it tracks."""

import logging
import os
import shutil
import subprocess
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from findfn.index.ignore import Rules, read_small
from findfn.index.stamps import Stamps

_log = logging.getLogger(__name__)

_GIT_SECONDS = 10
# Reading the index can start a file system monitor, or fetch a partial clone's missing trees.
# Either would run a command that the repository names.
_SAFE_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.devnull)
_SAFE_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}


class Repository:
    """The one whose work tree starts at `top`, if it `exists`. Git is asked only when needed."""

    def __init__(self, top: str, roots: Collection[str]) -> None:
        self.top, self._roots = top, roots
        # Once one of these changes, this object is out of date.
        self.sources = Stamps()
        self.index = Stamps()
        self._tracked: list[bytes] | None = None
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
        """The folder of the repository's first work tree, or "" if it is bare."""
        folder, name = os.path.split(self._shared)
        return folder if name == ".git" and os.path.exists(f"{self._shared}/index") else ""

    @cached_property
    def rules(self) -> Rules:
        """Those that no `.gitignore` holds."""
        home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        config = self._config(home)
        is_set = config.get("core.ignorecase", "").lower() not in ("", "false", "no", "off", "0")
        rules = Rules(ignore_case=is_set)
        excludes = config.get("core.excludesfile", os.path.join(home, "git", "ignore"))
        for name in filter(None, (excludes, os.path.join(self._shared, "info", "exclude"))):
            file = self.sources.note(os.path.join(self.top, os.path.expanduser(name)))
            rules = rules.plus(file, self.top, read_small(file))
        return rules

    def tracks(self, path: str) -> bool:
        """A file or a submodule at this path, or anything under it."""
        name = os.fsencode(path[len(os.path.join(self.top, "")) :].replace(os.sep, "/"))
        return self._has_prefix(name + b"\0") or self.tracks_under(path)

    def tracks_under(self, folder: str) -> bool:
        name = os.path.join(folder, "")[len(os.path.join(self.top, "")) :]
        return self._has_prefix(os.fsencode(name.replace(os.sep, "/")))

    def retrack(self) -> set[str]:
        """The paths that git has begun or ceased to track, since it was last asked."""
        if self._tracked is None or not self.index.changed():
            return set()
        before, self._tracked = self._tracked, self._list_tracked()
        names = set(before).symmetric_difference(self._tracked) if before != self._tracked else ()
        return {os.path.normpath(os.path.join(self.top, os.fsdecode(name[:-1]))) for name in names}

    def _has_prefix(self, prefix: bytes) -> bool:
        if self._tracked is None:
            self._tracked = self._list_tracked()
        fold = bytes.lower if self.rules.ignore_case else bytes
        at = bisect_left(self._tracked, fold(prefix), key=fold)
        return at < len(self._tracked) and fold(self._tracked[at]).startswith(fold(prefix))

    def _list_tracked(self) -> list[bytes]:
        """Sorted. Each ends with a NUL, so that a whole name is a prefix of no other."""
        self.index = Stamps()
        if not os.path.isfile(self.index.note(os.path.join(self._folder, "index"))):
            return []
        names = [name + b"\0" for name in self._git("ls-files", "-z")]
        return sorted(names, key=bytes.lower) if self.rules.ignore_case else names

    def _config(self, home: str) -> dict[str, str]:
        for file in (
            os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
            os.path.join(home, "git", "config"),
            os.path.join(self._folder, "config.worktree"),
        ):
            self.sources.note(file)
        fields = [os.fsdecode(f) for f in self._git("config", "--list", "--show-origin", "-z")]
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

    def _git(self, *arguments: str) -> list[bytes]:
        """Its output's fields. None if git is missing or fails, which leaves the ignore files."""
        # GIT_DIR, GIT_INDEX_FILE and their like were meant for some other command.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
        }
        places = (f"--git-dir={self._folder}", f"--work-tree={self.top}")
        try:
            return subprocess.run(
                [_find_git([self.top, *self._roots]), *_SAFE_OPTIONS, *places, *arguments],
                cwd=self.top,
                env=environment | _SAFE_ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_GIT_SECONDS,
                check=True,
            ).stdout.split(b"\0")[:-1]
        except (OSError, subprocess.SubprocessError) as error:
            said = os.fsdecode(getattr(error, "stderr", None) or b"").strip() or str(error)
            _log.warning("git %s failed in %r: %r", arguments[0], self.top, said)
            return []


def _pointed_to(file: str) -> str:
    """The folder that a `.git` or `commondir` file names."""
    line = read_small(file).partition(b"\n")[0].partition(b"\0")[0].removeprefix(b"gitdir:").strip()
    return os.path.realpath(os.path.join(os.path.dirname(file), os.fsdecode(line))) if line else ""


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
