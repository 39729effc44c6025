"""The checksum by which manifests, model folders and training runs know a file."""

import hashlib
import mmap
from pathlib import Path

from xxhash import xxh3_64_hexdigest


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def xxh3_of(path: Path) -> str:
    """It shows damage as well, in a tenth of the time."""
    if not path.stat().st_size:
        return xxh3_64_hexdigest(b"")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return xxh3_64_hexdigest(data)
