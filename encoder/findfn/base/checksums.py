"""The checksum by which manifests, model folders and training runs know a file."""

import hashlib
from pathlib import Path

_PIECE_BYTES = 4 << 20


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        # A thread waits for the GIL after each piece, so they are large.
        digest = hashlib.sha256()
        while piece := file.read(_PIECE_BYTES):
            digest.update(piece)
        return digest.hexdigest()
