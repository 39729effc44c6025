"""The packages in `node_modules`, as npm, pnpm, Yarn and Bun lay them out."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from findfn.base.system import is_link
from findfn.index.libraries.finders.disk import entries_in, read_json, table_at, text_at
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

_KINDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_MODULES = f"{os.sep}node_modules"


def find(project: Project) -> Iterator[Library]:
    links: dict[str, str] = {}
    visible = {
        folder: dict(_packages(os.path.realpath(folder / "node_modules"), links))
        for folder in project.holding("node_modules")
    }
    direct = set()
    for folder in project.holding("package.json"):
        manifest = read_json(folder / "package.json")
        outwards = [visible[each] for each in project.upwards(folder) if each in visible]
        for name in (name for kind in _KINDS for name in table_at(manifest, kind)):
            direct.add(next((packages[name] for packages in outwards if name in packages), ""))
    waiting = [package for packages in visible.values() for package in packages.items()]
    seen = set()
    # It grows on the way.
    for name, place in waiting:
        if place in seen:
            continue
        seen.add(place)
        if not (manifest := read_json(f"{place}/package.json")):
            continue
        outer, is_installed, _ = place.rpartition(_MODULES + os.sep)
        name, version = text_at(manifest, "name") or name, text_at(manifest, "version")
        yield Library(
            "npm", name, version, Path(place), place in direct, is_editable=not is_installed
        )
        # What a package needs lies inside it, or with pnpm beside it.
        for modules in (place + _MODULES, outer + _MODULES) if is_installed else ():
            if modules not in seen:
                seen.add(modules)
                waiting += _packages(modules, links)


def _packages(modules: str, links: dict[str, str], scope: str = "") -> Iterator[tuple[str, str]]:
    """The name that each is imported by, and its real folder."""
    for entry in entries_in(modules):
        if entry.name.startswith("@") and not scope:
            inner = _target(entry.path, links) if is_link(entry) else entry.path
            yield from _packages(inner, links, f"{entry.name}/")
        elif not entry.name.startswith("."):
            yield scope + entry.name, _target(entry.path, links) if is_link(entry) else entry.path


def _target(link: str, known: dict[str, str]) -> str:
    """pnpm has many links to each package, and `realpath` would walk each from the disk's top."""
    with suppress(OSError):
        # Windows spells the target of a junction in its own way.
        if os.path.isabs(written := os.readlink(link)):
            return os.path.realpath(link)
        return _real(os.path.normpath(os.path.join(link, "..", written)), known)
    return link


def _real(path: str, known: dict[str, str]) -> str:
    if path not in known:
        folder, name = os.path.split(path)
        is_plain = name and not os.path.islink(path)
        known[path] = (
            os.path.join(_real(folder, known), name) if is_plain else os.path.realpath(path)
        )
    return known[path]
