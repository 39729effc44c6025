"""Reading what package managers leave. Whatever is missing or broken reads as empty."""

import codecs
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from findfn.base.paths import real_path

Place = str | Path
_LARGEST = 50_000_000
# A pipe must not make it wait.
_OPEN = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_text(file: Place, most: int = _LARGEST) -> str:
    try:
        descriptor = os.open(file, _OPEN)
        try:
            data = os.read(descriptor, min(os.fstat(descriptor).st_size, most))
        finally:
            os.close(descriptor)
    except (OSError, ValueError):
        return ""
    # As PowerShell writes `pip freeze > requirements.txt`.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").replace("\r\n", "\n")
    return data.removeprefix(codecs.BOM_UTF8).decode(errors="replace").replace("\r\n", "\n")


def read_json(file: Place) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(read_text(file))
    return None


def read_toml(file: Place) -> object:
    if text := read_text(file):
        import tomllib

        with suppress(ValueError, RecursionError):
            return tomllib.loads(text)
    return None


def read_settings(file: Place) -> dict[str, str]:
    """From lines of `key = value`."""
    lines = (line.partition("=") for line in read_text(file).splitlines())
    return {key.strip(): value.strip().strip("\"'") for key, equals, value in lines if equals}


def at(data: object, *keys: str) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table_at(data: object, *keys: str) -> dict[str, Any]:
    return found if isinstance(found := at(data, *keys), dict) else {}


def list_at(data: object, *keys: str) -> list[Any]:
    return found if isinstance(found := at(data, *keys), list) else []


def text_at(data: object, *keys: str) -> str:
    return found if isinstance(found := at(data, *keys), str) else ""


def first(pattern: str, text: str) -> str:
    """The first group of the first match."""
    return found[1] if (found := re.search(pattern, text, re.MULTILINE)) else ""


def entries_in(folder: Place) -> list[os.DirEntry[str]]:
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)
    return []


def names_in(folder: Place) -> list[str]:
    with suppress(OSError, ValueError):
        return sorted(os.listdir(folder))
    return []


def matches(folder: Place, *patterns: str) -> list[Path]:
    """What each glob matches in turn, the newest version first."""
    from glob import glob

    found: list[Path] = []
    for pattern in patterns:
        with suppress(OSError, ValueError):
            names = glob(pattern, root_dir=folder)
            found += [Path(folder, name) for name in newest_first(names)]
    return found


def newest_first(versions: Iterable[str]) -> list[str]:
    def key(version: str) -> list[tuple[int, int, str]]:
        # 1.0-rc1 < 1.0 < 1.0.1
        parts = re.findall(r"(\d{1,18})|([^\W\d_]+)", version)
        return [(2, int(n), "") if n else (0, 0, word) for n, word in parts] + [(1, 0, version)]

    return sorted(versions, key=key, reverse=True)


def real(path: Place) -> Path:
    with suppress(OSError, ValueError):
        return Path(real_path(path))
    return Path(path)


def real_below(folder: Path, path: str) -> Path:
    """For a `folder` that is real already, and a path that seldom holds a link. It is quicker."""
    place = folder / path
    return real(place) if ".." in path or os.path.islink(place) else place


def home() -> Path:
    return Path(os.path.expanduser("~"))


def variable(name: str) -> list[Path]:
    """The folders that an environment variable lists."""
    parts = (os.path.expanduser(part.strip('"')) for part in os.getenv(name, "").split(os.pathsep))
    return [Path(part) for part in parts if os.path.isabs(part)]


def folder_from(name: str, default: str) -> Path:
    """The folder that a variable names, or else the one at `default` under the home folder."""
    return next(iter(variable(name)), home() / default)


def on_path(*programs: str) -> Iterator[Path]:
    """Each of that name in the order of PATH, as the first may be a shim that leads nowhere."""
    for program in programs:
        for folder in variable("PATH"):
            for file in (folder / program, folder / f"{program}.exe"):
                if os.path.isfile(file):
                    yield file
