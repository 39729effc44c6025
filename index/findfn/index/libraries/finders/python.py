"""Python's standard library, and the distributions in the project's environment."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from findfn.index.libraries.finders.disk import (
    at,
    first,
    list_at,
    matches,
    names_in,
    read_json,
    read_text,
    read_toml,
    real,
    table_at,
    text_at,
)
from findfn.index.libraries.finders.environments import environments_of
from findfn.index.libraries.finders.project import Project
from findfn.index.library import Library

_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|pixi\.toml"
    r"|(?:.*[-_.])?requirements.*\.(?:txt|in)"
)
_REQUIREMENT = re.compile(r"^[ \t]*(?:- +)?([A-Za-z0-9][\w.-]*)|[#&]egg=([\w.-]+)", re.MULTILINE)
# A run of lines under one top-level name is one match, as torch's RECORD has 12,000 lines.
_TOP_LEVEL = re.compile(r"^([^/,\n]+)[/,].*+(?:\n\1/.*+)*+", re.MULTILINE)
_SEPARATORS = re.compile(r"[-_.]+")


def find(project: Project) -> Iterator[Library]:
    folders = [
        folder
        for folder, names in project.folders.items()
        if any(map(_MANIFEST.fullmatch, names))
        or ("requirements" in names and matches(folder, "requirements/*.txt"))
    ]
    direct = {
        _normal(name or egg)
        for folder in folders
        for text in _requirements(folder, project.folders[folder])
        if isinstance(text, str)
        for name, egg in _REQUIREMENT.findall(text)
    }
    for environment in environments_of(project, folders):
        if environment.standard_library:
            yield Library(
                "python", "python", environment.version, environment.standard_library, True
            )
        # The first of a name hides the others.
        seen = set()
        for site in dict.fromkeys(
            real(added) for each in environment.sites for added in _with_added(each)
        ):
            for library in _distributions(site):
                if (name := _normal(library.name)) not in seen:
                    seen.add(name)
                    yield library._replace(is_direct=name in direct or library.is_editable)


def _normal(name: str) -> str:
    return _SEPARATORS.sub("-", name).lower()


def _requirements(folder: Path, names: frozenset[str]) -> Iterator[object]:
    """Texts in which each line may start with a distribution's name."""
    for name in filter(_MANIFEST.fullmatch, names):
        file = folder / name
        if name == "pyproject.toml":
            data = read_toml(file)
            yield from list_at(data, "project", "dependencies")
            yield from list_at(data, "tool", "uv", "dev-dependencies")
            for keys in (
                ("project", "optional-dependencies"),
                ("dependency-groups",),
                ("tool", "pdm", "dev-dependencies"),
            ):
                for group in table_at(data, *keys).values():
                    yield from list_at(group)
            poetry = at(data, "tool", "poetry")
            for group in (poetry, *table_at(poetry, "group").values()):
                yield from table_at(group, "dependencies") | table_at(group, "dev-dependencies")
        elif name in ("Pipfile", "pixi.toml"):
            yield from (
                key for group in table_at(read_toml(file)).values() for key in table_at(group)
            )
        elif name == "setup.cfg":
            text = read_text(file)
            yield first(r"^install_requires *=(.*(?:\n[ \t].*)*)", text)
            yield first(r"^\[options\.extras_require\]((?:\n(?!\[).*)*)", text).replace("=", "\n")
        elif name == "setup.py":
            yield from re.findall(r"""["']([\w.-]+) *(?:["'\[;]|[<>=~!]=?)""", read_text(file))
        else:
            yield read_text(file)
    if "requirements" in names:
        yield from map(read_text, matches(folder, "requirements/*.txt"))


def _with_added(site: Path) -> Iterator[Path]:
    """A `.pth` file may lay one environment over another."""
    yield site
    for name in names_in(site):
        if name.endswith(".pth"):
            lines = read_text(site / name).splitlines()
            yield from (site / line for line in lines if line.endswith("-packages"))


def _distributions(site: Path) -> Iterator[Library]:
    names = names_in(site)
    present = set(names)
    installed = []
    for entry in names:
        stem, _, kind = entry.rpartition(".")
        if kind not in ("dist-info", "egg-info", "egg-link") or entry.startswith("~"):
            continue
        info = os.path.join(site, entry)
        if kind == "egg-link":
            yield from _working_copy(stem, "", site / read_text(info).partition("\n")[0])
            continue
        head = read_text(f"{info}/{'METADATA' if kind == 'dist-info' else 'PKG-INFO'}", 1000)
        name, version, *_ = *stem.split("-"), ""
        name, version = (
            first(r"^Name: *(\S+)\n", head) or name,
            first(r"^Version: *(\S+)\n", head) or version,
        )
        record = read_text(f"{info}/RECORD")
        if "/direct_url.json," in record[-20_000:]:
            origin = read_json(f"{info}/direct_url.json")
            if at(origin, "dir_info", "editable"):
                yield from _working_copy(name, version, _path_of(text_at(origin, "url")))
                continue
        tops = _TOP_LEVEL.findall(record)
        if not tops:
            modules = read_text(f"{info}/top_level.txt").split() or [
                name,
                _normal(name).replace("-", "_"),
            ]
            tops = [module + ending for module in modules for ending in ("", ".py")]
        tops = [top for top in present.intersection(tops) if _may_hold_source(top)]
        installed.append((name, version, info, sorted(tops)))
    owners = Counter(top for *_, tops in installed for top in tops)
    for name, version, info, tops in installed:
        members = [
            member
            for top in tops
            for member in (_share(site, top, name, info) if owners[top] > 1 else [top])
        ]
        if members:
            yield Library("pypi", name, version, site, members=tuple(members))


def _may_hold_source(name: str) -> bool:
    return name.endswith((".py", ".pyi")) or ("." not in name and name != "__pycache__")


def _share(site: Path, top: str, name: str, info: str) -> list[str]:
    """A distribution's own part of a namespace package, such as `google`."""
    if record := read_text(f"{info}/RECORD"):
        return sorted(re.findall(rf"^({re.escape(top)}(?:/[^,\n]*\.pyi?)?),", record, re.MULTILINE))
    guess = f"{top}/{_normal(name).removeprefix(f'{top}-').replace('-', '/')}"
    return [guess if os.path.isdir(site / guess) else top]


def _path_of(url: str) -> Path:
    from urllib.parse import unquote, urlsplit

    parts = urlsplit(url)
    return Path(
        f"//{parts.netloc}" * bool(parts.netloc) + re.sub(r"^/(?=\w:)", "", unquote(parts.path))
    )


def _working_copy(name: str, version: str, folder: Path) -> Iterator[Library]:
    if folder.is_absolute() and os.path.isdir(folder):
        yield Library("pypi", name, version, real(folder), is_editable=True)
