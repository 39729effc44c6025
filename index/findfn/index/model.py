"""A model folder of any architecture, as the index uses it."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.loading import load_embedder


class Model:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.embedder = embedder = load_embedder(folder)
        # Matching word by word needs a CoNN's table, so other architectures borrow the bundled one.
        self.words = embedder if isinstance(embedder, Encoder) else Encoder(ModelFolder())

    def embed_query(self, text: str) -> NDArray[np.float32]:
        # A network whose training diverged gives NaN, which JSON cannot carry as a score.
        return np.nan_to_num(self.embedder.embed_query(text))


def keys_of(inputs: Iterable[bytes]) -> NDArray[np.int64]:
    """A 63-bit hash of each of an embedder's inputs."""
    hashes = (int.from_bytes(hashlib.sha256(each).digest()[:8]) >> 1 for each in inputs)
    return np.fromiter(hashes, np.int64)
