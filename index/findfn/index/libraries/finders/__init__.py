"""Finds a project's libraries by reading files and environment variables. It runs nothing."""

import logging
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
    extra = [place for place in map(real, folders) if place.is_dir()]
    found = [Library("folder", place.name, "", place, True, is_editable=True) for place in extra]
    for finder in _FINDERS:
        try:
            for library in finder.find(project):
                # A working copy may be the project itself, or be searched already.
                if not (
                    library.is_editable
                    and (project.overlaps(library.place) or library.place in extra)
                ):
                    found.append(library)
        except Exception:
            _log.warning("%s stopped early", finder.__name__, exc_info=True)
    unique: dict[object, Library] = {}
    for library in sorted(found, key=_rank):
        unique.setdefault(library.place if library.is_editable else library[:3], library)
    return list(unique.values())


def _rank(library: Library) -> tuple[bool, bool, tuple[object, ...]]:
    return not library.is_direct, library[:2] in _STANDARD, library[:3]
