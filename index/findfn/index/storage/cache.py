"""Where each repository's store lives."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import platformdirs

from findfn import encoder, index, parsing
from findfn.base.system import is_link
from findfn.encoder.folder import ModelFolder
from findfn.index.storage.array_file import delete
from findfn.index.storage.store import Store

_DAY = 24 * 3600
_STORE_FOLDER = re.compile(r"([\w-]*-[0-9a-f]{16})-([0-9a-f]{8})[0-9a-f]{8}")
# Holds the path that a store's files lie under, for people to tell the stores apart.
_TOP_FILE = "files.top"
# The code that decides what is stored. How it is searched may change freely.
_WRITERS = ((parsing, ""), (encoder, ""), (index, "building"), (index, "storage"))


class StoreFolder(NamedTuple):
    path: Path
    # A project's name, and a hash of its path.
    name: str
    # Whether this version of findfn wrote it.
    is_current: bool

    def top(self) -> str | None:
        """The project's path, if that was noted."""
        with suppress(OSError):
            top = Path(os.fsdecode((self.path / _TOP_FILE).read_bytes()))
            return str(top) if _name_for(top) == self.name else None
        return None

    def last_used(self) -> float:
        return self.path.stat().st_mtime

    def size(self) -> int:
        size = 0
        for file in self.path.glob("*"):
            # A running server may have merged it away.
            with suppress(OSError):
                size += file.lstat().st_size
        return size

    def delete(self) -> bool:
        """False if a file would not go. One that a running server writes meanwhile may stay."""
        files = list(self.path.glob("*"))
        delete(files)
        shutil.rmtree(self.path, ignore_errors=True)
        return not any(map(os.path.lexists, files))


def cache_home() -> Path:
    chosen = os.environ.get("FINDFN_CACHE_DIR")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("findfn")
    )


def open_store(top: Path, version: str) -> Store:
    """For the files under `top`."""
    folder = cache_home() / f"{_name_for(top)}-{version}"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.utime(folder)
        with open(folder / _TOP_FILE, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(os.fsencode(top))
    return Store(folder, os.path.join(top, ""))


def store_folders(top: Path | None = None) -> list[StoreFolder]:
    """Of any version, for all projects or for one. Links and other programs' files are not ours."""
    with suppress(FileNotFoundError), os.scandir(cache_home()) as entries:
        return [
            StoreFolder(Path(entry), name[1], name[2] == _code_version())
            for entry in entries
            if (name := _STORE_FOLDER.fullmatch(entry.name))
            and (top is None or name[1] == _name_for(top))
            and entry.is_dir()
            and not is_link(entry)
        ]
    return []


def stores_of_other_models(store: Store) -> list[Store]:
    folders = store.folder.parent.glob(store.folder.name[:-8] + "*")
    return [Store(folder, store.base) for folder in folders if folder != store.folder]


def version_of(model: ModelFolder) -> str:
    """A new model, or new code that writes segments, gives a new version and so a new store."""
    return _code_version() + model.fingerprint[:8]


def prune_unused_stores() -> None:
    """A store that another version of findfn wrote cannot be tidied, so it goes sooner."""
    with suppress(OSError):
        for folder in store_folders():
            if time.time() - folder.last_used() > (30 if folder.is_current else 2) * _DAY:
                folder.delete()


def _name_for(top: Path) -> str:
    label = re.sub(r"[^\w-]", "_", top.name, flags=re.ASCII)[:40]
    return f"{label}-{hashlib.sha256(os.fsencode(top)).hexdigest()[:16]}"


@cache
def _code_version() -> str:
    # A wheel's folder is named by its version, and is quicker to list than to ask about.
    grammars = Path(platformdirs.__file__).parents[1].glob("tree_sitter*.dist-info")
    digest = hashlib.sha256(" ".join(sorted(each.name for each in grammars)).encode())
    for package, part in _WRITERS:
        for folder, _, names in sorted(os.walk(os.path.join(package.__path__[0], part))):
            for name in sorted(name for name in names if name.endswith((".py", ".scm"))):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()[:8]
