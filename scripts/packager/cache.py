"""What is slow to fetch or compile is kept in the user's cache, under a digest of its inputs."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import platformdirs

from packager.files import once

CACHE = platformdirs.user_cache_path("findfn-packager", appauthor=False)


def digest(*inputs: object) -> str:
    """A path stands for the content of its file."""
    parts = [each.read_bytes() if isinstance(each, Path) else each for each in inputs]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def cached(name: str, inputs: list[object], make: Callable[[Path, Path], object]) -> Path:
    return once(CACHE / f"{name}-{digest(*inputs)}", make)
