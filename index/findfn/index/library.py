"""One dependency of a project, as it lies on the disk."""

from pathlib import Path
from typing import NamedTuple


class Library(NamedTuple):
    # Where its name is unique: pypi, python, npm, go, cargo, composer, gem, jdk, maven or folder.
    ecosystem: str
    name: str
    # Empty if it has none.
    version: str
    # The folder or the zip archive that its files' paths start at, with links resolved.
    place: Path
    # Whether the project names it itself, or it is the language's standard library.
    is_direct: bool = False
    # Its own files and folders, if it shares `place` with others.
    members: tuple[str, ...] = ()
    # Whether it is a working copy, and not a release that is the same wherever it is installed.
    is_editable: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}".rstrip()


class Home(NamedTuple):
    library: Library
    # What goes before a path to name a file that can be opened, with a final separator.
    base: str
