"""Where each repository's store lives."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from findfn import encoder, index, parsing
from findfn.encoder.folder import ModelFolder
from findfn.index.storage.store import Store

_DAY = 24 * 3600
_STORE_FOLDER = re.compile(r"([\w-]*-[0-9a-f]{16})-([0-9a-f]{8})[0-9a-f]{8}")
# The code that decides what is stored. How it is searched may change freely.
_WRITERS = ((parsing, ""), (encoder, ""), (index, "building"), (index, "storage"))


def cache_home() -> Path:
    chosen = os.environ.get("FINDFN_CACHE_DIR")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("findfn")
    )


def open_store(top: Path, version: str) -> Store:
    """For the files under `top`."""
    label = re.sub(r"[^\w-]", "_", top.name, flags=re.ASCII)[:40]
    place = hashlib.sha256(os.fsencode(top)).hexdigest()[:16]
    folder = cache_home() / f"{label}-{place}-{version}"
    with suppress(OSError):
        os.utime(folder)
    return Store(folder, os.path.join(top, ""))


def stores_of_other_models(store: Store) -> list[Store]:
    folders = store.folder.parent.glob(store.folder.name[:-8] + "*")
    return [Store(folder, store.base) for folder in folders if folder != store.folder]


def version_of(model: ModelFolder) -> str:
    """A new model, or new code that writes segments, gives a new version and so a new store."""
    return _code_version() + model.fingerprint[:8]


def prune_unused_stores() -> None:
    """A store that another version of findfn wrote cannot be tidied, so it goes sooner."""
    for folder in cache_home().glob("*"):
        with suppress(OSError):
            if name := _STORE_FOLDER.fullmatch(folder.name):
                days = 30 if name[2] == _code_version() else 2
                if time.time() - folder.stat().st_mtime > days * _DAY:
                    shutil.rmtree(folder)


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
