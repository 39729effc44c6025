"""The folders in which a project may keep its manifests."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from findfn.base.system import is_link
from findfn.index.libraries.finders.disk import (
    entries_in,
    first,
    folder_from,
    home,
    matches,
    read_text,
    real,
)
from findfn.index.library import Library

_DEEPEST = 4
_MOST_FOLDERS = 1000
# A manifest in one of these is not the project's own.
_FOREIGN = frozenset(
    "node_modules bower_components vendor third_party third-party site-packages __pycache__ target"
    " build dist out doc docs documentation example examples samples test tests __tests__ testdata fixtures"
    " __fixtures__".split()
)
_MANIFESTS = frozenset(
    "pyproject.toml setup.py requirements.txt package.json go.mod Cargo.toml composer.json Gemfile"
    " pom.xml build.gradle build.gradle.kts".split()
)
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


class Project:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = [real(root) for root in roots]
        self._around = {folder for root in self.roots for folder in (root, *root.parents)}
        # The names in each root, in its sub-projects, and in its parents within the repository.
        self.folders: dict[Path, frozenset[str]] = {}
        # Python's, by the folder that holds them.
        self.environments: dict[Path, list[Path]] = {}
        for root in self.roots:
            self._descend(root, _DEEPEST)
        self._own = list(self.folders.values())
        for root in self.roots:
            for parent in _parents_in_repository(root):
                self._descend(parent, 0)

    def holding(self, *names: str) -> list[Path]:
        """The folders that hold any of `names`."""
        return [folder for folder, held in self.folders.items() if not held.isdisjoint(names)]

    def upwards(self, folder: Path) -> list[Path]:
        return [each for each in (folder, *folder.parents) if each in self.folders]

    def has_files(self, *endings: str) -> bool:
        return any(name.endswith(endings) for names in self._own for name in names)

    def is_loose(self, *endings: str) -> bool:
        """Whether it has such files and no manifest at all. A stray script is not enough."""
        return not self.holding(*_MANIFESTS) and self.has_files(*endings)

    def includes(self, library: Library) -> bool:
        """Whether it is the project itself, or a working copy among the project's files."""
        if library.is_editable and any(map(library.place.is_relative_to, self.roots)):
            return True
        return library.place in self._around and not library.members

    def pinned(self, tool: str, manager: str, plugin: str = "") -> Iterator[Path]:
        """The installs of `tool` that pyenv or its like, asdf or mise would choose here."""
        manager_root = folder_from(f"{manager.upper()}_ROOT", f".{manager}")
        asdf, mise = (
            folder_from("ASDF_DATA_DIR", ".asdf"),
            folder_from("MISE_DATA_DIR", ".local/share/mise"),
        )
        plugin = plugin or tool
        stores = (
            manager_root / "versions",
            manager_root / "pyenv-win/versions",
            asdf / "installs" / plugin,
            mise / "installs" / tool,
        )
        wanted = [os.getenv(f"{manager.upper()}_VERSION", "")]
        for folder in (*self.holding(f".{tool}-version", ".tool-versions", "mise.toml"), home()):
            wanted += [
                first(r"^(?:ruby-)?([\w.-]+)", read_text(folder / f".{tool}-version")),
                first(rf"^{plugin} +([\w.+-]+)", read_text(folder / ".tool-versions")),
                first(rf"""^{tool} *= *["']([\w.+-]+)""", read_text(folder / "mise.toml")),
            ]
        # Its global choice holds only while its shims are in use.
        if str(manager_root) in os.getenv("PATH", ""):
            wanted.append(first(r"^([\w.-]+)", read_text(manager_root / "version")))
        for version in filter(None, wanted):
            for store in stores:
                yield from matches(store, version, f"{version}.*")

    def _descend(self, top: Path, levels: int) -> None:
        """Breadth first, so that the limit costs the deepest folders."""
        waiting, room = deque([(top, levels)]), _MOST_FOLDERS
        while waiting:
            folder, levels = waiting.popleft()
            entries = entries_in(folder)
            names = frozenset(entry.name for entry in entries)
            if folder != top and not names.isdisjoint(ENVIRONMENT_MARKERS):
                self.environments.setdefault(folder.parent, []).append(folder)
                continue
            self.folders.setdefault(folder, names)
            for entry in entries:
                name = entry.name
                if name.lower() in _FOREIGN or not (is_link(entry) or entry.is_dir()):
                    continue
                if levels and room and not name.startswith(".") and not is_link(entry):
                    waiting.append((folder / name, levels - 1))
                    room -= 1
                elif (folder == top or "env" in name) and _is_environment(entry.path):
                    self.environments.setdefault(folder, []).append(folder / name)


def _is_environment(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in ENVIRONMENT_MARKERS)


def _parents_in_repository(root: Path) -> Sequence[Path]:
    for count, folder in enumerate((root, *root.parents)):
        # A repository of dotfiles is not the project's.
        if os.path.lexists(folder / ".git") and folder != home():
            return root.parents[:count]
    return ()
