"""Where each root's store lives."""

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

_UNUSED_SECONDS = 30 * 24 * 3600
_STORE_FOLDER = re.compile(r"[\w-]*-[0-9a-f]{16}-[0-9a-f]{16}")


def cache_home() -> Path:
    chosen = os.environ.get("FINDFN_CACHE_DIR")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("findfn")
    )


def store_folder(root: Path, version: str) -> Path:
    label = re.sub(r"[^\w-]", "_", root.name, flags=re.ASCII)[:40]
    place = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    return cache_home() / f"{label}-{place}-{version}"


def version_of(model: ModelFolder) -> str:
    """A new model, or new code that writes records, gives a new version and so a new store."""
    return hashlib.sha256(_code_fingerprint() + model.fingerprint.encode()).hexdigest()[:16]


def prune_unused_stores() -> None:
    for folder in cache_home().glob("*"):
        with suppress(OSError):
            is_old = time.time() - folder.stat().st_mtime > _UNUSED_SECONDS
            if is_old and _STORE_FOLDER.fullmatch(folder.name):
                shutil.rmtree(folder)


@cache
def _code_fingerprint() -> bytes:
    digest = hashlib.sha256()
    for package in (parsing, encoder, index):
        folder = Path(package.__path__[0])
        for file in sorted([*folder.glob("*.py"), *folder.glob("queries/*.scm")]):
            digest.update(file.read_bytes())
    return digest.digest()
