"""What the index and the evaluator ask of a model folder, whatever its architecture."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.folder import ModelFolder
from findfn.parsing.method import Method


class Embedder(Protocol):
    dimension: int
    # True: unit vectors. False: raw vectors, compared by dot product.
    is_cosine: bool

    def inputs(self, path: str, text: str, methods: Sequence[Method]) -> list[Any]:
        """For each method of a decoded file, plain ints that do not depend on where it stands."""

    def embed_code(self, inputs: Sequence[Any]) -> NDArray[np.float32]: ...

    def embed_text(self, query: str) -> NDArray[np.float32]: ...


def open_embedder(folder: ModelFolder) -> Embedder:
    """For every architecture but "conn", which `Encoder` runs."""
    from findfn.encoder.published import PublishedModel

    return PublishedModel(folder)
