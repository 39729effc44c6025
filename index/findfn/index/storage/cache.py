"""Where the store of each repository and each library lives, and how long."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import platformdirs

from findfn import encoder, index, parsing
from findfn.base.errors import FindfnError
from findfn.base.system import is_link
from findfn.encoder.folder import ModelFolder
from findfn.index.storage.array_file import delete
from findfn.index.storage.places import cache_home, name_for
from findfn.index.storage.store import Store

_DAY = 24 * 3600
_DEFAULT_MEGABYTES = 10_000
# They are many, and apart from the rest, so that a start need not list them.
_LIBRARIES = "libraries"
_STORE_FOLDER = re.compile(r"([\w-]*-[0-9a-f]{16})-([0-9a-f]{8})[0-9a-f]{8}")
# Holds the path that a store's files lie under, for people to tell the stores apart.
_TOP_FILE = "files.top"
# The code that decides what is stored. How it is searched may change freely.
_WRITERS = (
    (parsing, ""),
    (encoder, ""),
    (index, "building"),
    (index, "storage"),
    (index, "reranking"),
)


class StoreFolder(NamedTuple):
    path: Path
    # A project's name, and a hash of its path.
    name: str
    # Whether this version of findfn wrote it.
    is_current: bool

    @property
    def is_library(self) -> bool:
        return self.path.parent != cache_home()

    @property
    def has_expired(self) -> bool:
        """A store that another version of findfn wrote cannot be tidied, so it goes sooner."""
        return time.time() - self.last_used() > (30 if self.is_current else 2) * _DAY

    def top(self) -> str | None:
        """The project's path or the library's identity, if that was noted."""
        with suppress(OSError):
            top = Path(os.fsdecode((self.path / _TOP_FILE).read_bytes()))
            return str(top) if name_for(top) == self.name else None
        return None

    def last_used(self) -> float:
        return self.path.stat().st_mtime

    def size(self) -> int:
        size = 0
        for file in self._files():
            # A running server may have merged it away.
            with suppress(OSError):
                size += file.lstat().st_size
        return size

    def delete(self) -> bool:
        """False if a file would not go. One that a running server writes meanwhile may stay."""
        files = self._files()
        for file in files:
            # Windows deletes no file that is read-only, as those from an archive are.
            with suppress(OSError):
                if file.parent != self.path and not file.is_symlink():
                    file.chmod(0o600)
        delete(files)
        shutil.rmtree(self.path, ignore_errors=True)
        return not any(map(os.path.lexists, files))

    def _files(self) -> list[Path]:
        return [Path(folder, name) for folder, _, names in os.walk(self.path) for name in names]


def cache_limit() -> int:
    """In bytes."""
    megabytes = os.environ.get("FINDFN_CACHE_LIMIT") or str(_DEFAULT_MEGABYTES)
    if not re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", megabytes):
        raise FindfnError(
            f"FINDFN_CACHE_LIMIT must be a number of megabytes, not {megabytes!r:.80}"
        )
    return int(float(megabytes) * 1e6)


def open_store(top: Path, version: str) -> Store:
    """For the files under `top`."""
    store = Store(cache_home() / f"{name_for(top)}-{version}", os.path.join(top, ""))
    note_identity(store, top)
    mark_used([store.folder])
    return store


def library_store(identity: Path, version: str) -> Store:
    """Its folder is not made yet."""
    return Store(cache_home() / _LIBRARIES / f"{name_for(identity)}-{version}", "")


def note_identity(store: Store, top: Path) -> None:
    with suppress(OSError):
        store.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(store.folder / _TOP_FILE, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(os.fsencode(top))


def mark_used(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            os.utime(folder)


def store_folders(top: Path | None = None) -> list[StoreFolder]:
    """Of any version, for all projects or for one."""
    return [each for each in _stores_in(cache_home()) if top is None or each.name == name_for(top)]


def library_folders() -> list[StoreFolder]:
    folder = cache_home() / _LIBRARIES
    return [] if folder.is_symlink() or folder.is_file() else _stores_in(folder)


def _stores_in(folder: Path) -> list[StoreFolder]:
    """Links and other programs' files are not ours."""
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        return [
            StoreFolder(Path(entry), name[1], name[2] == _code_version())
            for entry in entries
            if (name := _STORE_FOLDER.fullmatch(entry.name))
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
    with suppress(OSError):
        for folder in store_folders():
            if folder.has_expired:
                folder.delete()


def trim_cache(in_use: Collection[Path]) -> None:
    """Bring it within its limit, by deleting the stores that were used least recently."""
    with suppress(OSError):
        folders = sorted([*store_folders(), *library_folders()], key=StoreFolder.last_used)
        sizes, kept = [folder.size() for folder in folders], set(in_use)
        excess = sum(sizes) - cache_limit()
        for folder, size in zip(folders, sizes, strict=True):
            if folder.path not in kept and (excess > 0 or folder.has_expired):
                folder.delete()
                excess -= size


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
