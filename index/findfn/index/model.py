"""A model folder of any architecture, as the index uses it."""

import hashlib
import marshal
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder


class Model:
    """Matching word by word needs a CoNN's table, so other architectures borrow the bundled one."""

    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.embedder = None
        if folder.architecture != "conn":
            # Imported here to keep the parsers out of start-up.
            from findfn.encoder.published import PublishedModel

            self.embedder = PublishedModel(folder)
        self.words = Encoder(ModelFolder() if self.embedder else folder)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        if self.embedder:
            return np.nan_to_num(self.embedder.embed_text(text))
        return self.words.embed_query(text)[0]

    def keys_of(self, inputs: Any) -> list[int]:
        """A 63-bit hash of each of the embedder's inputs, or of each of the CoNN's rows."""
        # Version 2 of the format depends on values alone, not on which objects are shared.
        data = (marshal.dumps(each, 2) for each in inputs) if self.embedder else inputs
        return [int.from_bytes(hashlib.sha256(each).digest()[:8]) >> 1 for each in data]

    def embed(self, inputs: Any, chosen: Sequence[int]) -> NDArray[np.float32]:
        if not chosen:
            return np.empty((0, self.folder.dimension), np.float32)
        if self.embedder:
            return self.embedder.embed_code([inputs[index] for index in chosen])
        return self.words.embed_rows(inputs[chosen])
