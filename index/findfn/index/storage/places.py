"""The cache's folder, and how its stores are named. A start asks before it has imported numpy."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_home() -> Path:
    chosen = os.environ.get("FINDFN_CACHE_DIR")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("findfn")
    )


def name_for(top: Path) -> str:
    label = re.sub(r"[^\w-]", "_", top.name, flags=re.ASCII)[:40]
    return f"{label}-{hashlib.sha256(os.fsencode(top)).hexdigest()[:16]}"


def has_store(folder: Path) -> bool:
    """Whether it or a folder above it has been indexed, by any version."""
    with suppress(OSError):
        names = tuple(map(name_for, (folder, *folder.parents)))
        return any(each.startswith(names) for each in os.listdir(cache_home()))
    return False
