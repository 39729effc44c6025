"""A model folder of any architecture, as the index uses it."""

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
