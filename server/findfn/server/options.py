"""From a client's settings to those of the index, for the window and for each of its folders."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from findfn.base.errors import FindfnError
from findfn.index.settings import Settings
from findfn.server.params import as_mapping
from findfn.server.uris import path_of

Warn = Callable[[str], None]


def parse_options(options: object, roots: Sequence[Path], warn: Warn) -> Settings:
    """A wrong value is reported and takes its default. The others still apply."""
    base = next(iter(roots), Path.home())
    values = options if isinstance(options, dict) else {}
    shared = _valid(values, base, warn)
    settings = Settings.parse(shared, base)
    by_root = _by_root(values.get("folders"), warn)
    folders = {}
    for root in roots:
        given = by_root.get(str(root), {})
        own = _valid({key: given.get(key) for key in ("exclude", "maxFileSize")}, base, warn)
        folder = Settings.parse(shared | own, base)
        if len(roots) > 1:
            name = given["name"] if isinstance(given.get("name"), str) else root.name
            lines = _with_named(folder.exclude, name, is_own="exclude" in own)
            folder = replace(folder, name=name, exclude=tuple(lines))
        if folder != settings:
            folders[root] = folder
    return replace(settings, folders=folders)


def _valid(values: Mapping[str, Any], base: Path, warn: Warn) -> dict[str, Any]:
    valid = {}
    for name, value in values.items():
        try:
            Settings.parse({name: value}, base)
        except FindfnError as error:
            warn(str(error))
        else:
            if value is not None:
                valid[name] = value
    return valid


def _by_root(folders: object, warn: Warn) -> dict[str | None, Mapping[str, Any]]:
    try:
        return {
            path_of(uri): as_mapping(values, "each of the setting folders")
            for uri, values in as_mapping(folders, "the setting folders").items()
        }
    except FindfnError as error:
        warn(str(error))
        return {}


def _with_named(lines: Sequence[str], name: str, is_own: bool) -> Iterator[str]:
    """Each line, and if it starts with the folder's name, what it says from that folder down."""
    depth = name.count("/") + 1
    for line in lines:
        yield line
        sign = "!" * line.startswith("!")
        parts = re.sub(r"^!?(?:\*\*/|\.?/)?", "", line).split("/")
        head, rest = "/".join(parts[:depth]), "/".join(parts[depth:])
        is_named = name in (head, head.replace("\\", ""))
        if rest and (is_named or fnmatchcase(name, head)):
            yield f"{sign}/{rest}"
        # In a folder's own settings, its bare name is that of a package inside it.
        elif is_named and not is_own:
            yield f"{sign}/*"
