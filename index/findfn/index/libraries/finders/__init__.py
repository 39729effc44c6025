"""Finds a project's libraries by reading files and environment variables. It runs nothing."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from findfn.index.libraries.finders import cargo, composer, gems, go, java, npm, python
from findfn.index.libraries.finders.disk import real
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

_FINDERS = (python, npm, go, cargo, composer, gems, java)
_STANDARD = {("python", "python"), ("go", "std"), ("cargo", "std"), ("gem", "ruby"), ("jdk", "jdk")}

_log = logging.getLogger(__name__)


def find_libraries(roots: Sequence[Path], folders: Sequence[Path] = ()) -> list[Library]:
    """The project's direct dependencies and `folders`, then standard libraries, then the rest."""
    project = Project(roots)
    extra = filter(os.path.isdir, map(real, folders))
    found = [Library("folder", place.name, "", place, True, is_editable=True) for place in extra]
    for finder in _FINDERS:
        try:
            found.extend(each for each in finder.find(project) if not project.includes(each))
        except Exception:  # One ecosystem's surprise must not hide the others.
            _log.warning("%s stopped early", finder.__name__, exc_info=True)
    unique: dict[object, Library] = {}
    for library in sorted(found, key=lambda each: not each.is_direct):
        unique.setdefault(library.place if library.is_editable else library[:3], library)
    return sorted(unique.values(), key=_rank)


def _rank(library: Library) -> tuple[bool, bool, tuple[object, ...]]:
    return not library.is_direct, library[:2] in _STANDARD, library[:3]
