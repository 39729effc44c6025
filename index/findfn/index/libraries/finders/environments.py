"""Which Python a project runs with, and where that one imports from."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from findfn.index.libraries.finders.disk import (
    first,
    folder_from,
    home,
    matches,
    on_path,
    read_settings,
    read_text,
    read_toml,
    real,
    text_at,
    variable,
)
from findfn.index.libraries.finders.project import Project

# The `python3` in macOS's /usr/bin is a shim for this one.
_APPLES = Path("/Library/Developer/CommandLineTools/usr/bin/python3")


class Environment(NamedTuple):
    # In the order of `sys.path`.
    sites: list[Path]
    standard_library: Path | None
    version: str


def environments_of(project: Project, folders: Sequence[Path]) -> list[Environment]:
    """For the `folders` that have a manifest, and for any other that holds an environment."""
    active = variable("VIRTUAL_ENV")
    if os.getenv("CONDA_DEFAULT_ENV") != "base":
        active += variable("CONDA_PREFIX")
    is_python = bool(folders) or project.is_loose(".py", ".ipynb")
    prefixes: list[Path] = []
    for folder in dict.fromkeys([*(folders or project.roots * is_python), *project.environments]):
        choices = chain(_inside(project, folder, active), _kept_for(folder), active)
        prefixes += next(([real(each)] for each in choices if os.path.isdir(each)), [])
    if not prefixes and project.has_files(".py", ".ipynb"):
        prefixes = variable("VIRTUAL_ENV")
    found = [each for each in map(_environment, dict.fromkeys(prefixes)) if each.sites]
    if found or not is_python:
        return found
    shared = chain(
        map(_environment, chain(variable("CONDA_PREFIX"), project.pinned("python", "pyenv"))),
        map(_environment_of_program, (*on_path("python3", "python"), _APPLES)),
    )
    return next(([each] for each in shared if each.standard_library), [])


def _inside(project: Project, folder: Path, active: list[Path]) -> Iterator[Path]:
    for each in project.upwards(folder):
        if own := os.getenv("UV_PROJECT_ENVIRONMENT"):
            yield each / own
        yield from sorted(
            project.environments.get(each, []),
            key=lambda it: (
                real(it) not in map(real, active),
                it.name != ".venv",
                it.name != "venv",
            ),
        )
        if not project.folders[each].isdisjoint((".pixi", ".direnv")):
            yield from matches(each, ".pixi/envs/default", ".direnv/python-*")


def _kept_for(folder: Path) -> Iterator[Path]:
    """Those that Poetry, Pipenv, virtualenvwrapper and conda keep away from the project."""
    if os.path.exists(folder / "poetry.lock") or "poetry" in read_text(folder / "pyproject.toml"):
        yield from _poetry(folder)
    shared = folder_from("XDG_DATA_HOME", ".local/share") / "virtualenvs"
    for store in (*variable("WORKON_HOME"), shared, home() / ".virtualenvs"):
        for note in matches(store, "*/.project"):
            if real(read_text(note).strip() or store) == folder:
                yield note.parent
    text = read_text(folder / "environment.yml") or read_text(folder / "environment.yaml")
    if name := first(r"""^name: *["']?([\w.-]+)""", text):
        known = map(Path, read_text(home() / ".conda/environments.txt").splitlines())
        yield from (prefix for prefix in known if prefix.name == name)


def _poetry(folder: Path) -> Iterator[Path]:
    from base64 import urlsafe_b64encode
    from hashlib import sha256

    from platformdirs import user_cache_path, user_config_path

    mark = urlsafe_b64encode(sha256(os.fsencode(os.path.normcase(folder))).digest())[:8].decode()
    config = (variable("POETRY_CONFIG_DIR") or [user_config_path("pypoetry", False, roaming=True)])[
        0
    ]
    files = [read_toml(folder / "poetry.toml"), read_toml(config / "config.toml")]

    def setting(*keys: str) -> str:
        given = os.getenv("_".join(("poetry", *keys)).upper().replace("-", "_"))
        return next(filter(None, (given, *(text_at(file, *keys) for file in files))), "")

    cache = setting("cache-dir") or str(user_cache_path("pypoetry", False))
    pattern = setting("virtualenvs", "path") or "{cache-dir}/virtualenvs"
    store = folder / os.path.expanduser(pattern.replace("{cache-dir}", cache))
    chosen = first(rf'-{mark}"?\]\nminor = "([\d.]+)"', read_text(store / "envs.toml"))
    yield from matches(store, f"*-{mark}-py{chosen}", f"*-{mark}-py*")


def _environment(prefix: Path) -> Environment:
    config = read_settings(prefix / "pyvenv.cfg")
    if "home" not in config:
        return _installation(prefix, "")
    sites = matches(prefix, "lib/p*/site-packages", "lib64/p*/site-packages") or matches(
        prefix, "Lib/site-packages"
    )
    version = first(
        r"^(\d+(?:\.\d+){1,2})", config.get("version") or config.get("version_info", "")
    )
    minor = first(r"^(\d+\.\d+)", version) or first(
        r"(\d+\.\d+)", "".join(each.parent.name for each in sites)
    )
    programs = [
        prefix / "bin/python",
        *(Path(config["home"], name) for name in (f"python{minor}", "python")),
    ]
    bases = (
        _installation(each, minor)
        for file in programs
        for each in real(file).parents[:2]
        if each != prefix
    )
    base = next((each for each in bases if each.standard_library), Environment([], None, ""))
    if config.get("include-system-site-packages", "").lower() == "true":
        sites += base.sites
    # The base may have been upgraded since, so its own word comes first.
    return Environment(
        sites, base.standard_library, version if base.version == minor else base.version
    )


def _environment_of_program(program: Path) -> Environment:
    if os.path.exists(program.parent.parent / "pyvenv.cfg"):
        return _environment(program.parent.parent)
    program = real(program)
    prefix = program.parent if program.suffix == ".exe" else program.parent.parent
    return _installation(prefix, first(r"(\d+\.\d+)", program.name))


def _installation(prefix: Path, minor: str) -> Environment:
    name = f"{minor}*" if minor else "[23]*"
    landmarks = matches(
        prefix,
        f"lib/python{name}/os.py",
        f"lib64/python{name}/os.py",
        f"lib/pypy{name}/os.py",
        "Lib/os.py",
    )
    if not landmarks:
        return Environment([], None, "")
    library = landmarks[0].parent
    version = _version(prefix, library)
    minor = first(r"^(\d+\.\d+)", version)
    users = [
        folder_from("PYTHONUSERBASE", ".local") / f"lib/{library.name}/site-packages",
        home() / f"Library/Python/{minor}/lib/python/site-packages",
        *(
            each / f"Python/Python{minor.replace('.', '')}/site-packages"
            for each in variable("APPDATA")
        ),
    ]
    # Debian and Fedora keep what pip installs apart from their own packages.
    own = matches(
        prefix,
        f"local/lib*/{library.name}/*-packages",
        f"lib*/{library.name}/site-packages",
        "lib/python3/dist-packages",
    )
    sites = [each for each in (*users, *own, library / "site-packages") if os.path.isdir(each)]
    return Environment(sites, real(library), version)


def _version(prefix: Path, library: Path) -> str:
    for folder in (prefix / "include" / library.name, prefix / "include"):
        if version := first(r'define PY_VERSION\s+"([^"]+)', read_text(folder / "patchlevel.h")):
            return version
    minor = first(r"(\d+\.\d+)", library.name)
    # Debian has the headers in a package of their own.
    packages = read_text(prefix.parent / "var/lib/dpkg/status")
    entry = packages.partition(f"Package: lib{library.name}-stdlib\n")[2][:2000]
    return first(rf"^Version: ({re.escape(minor)}\.\d+)", entry) or minor
