"""What the index and the evaluator ask of a model of any architecture."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findfn.encoder.folder import ModelFolder


class UnitText(NamedTuple):
    """All that any model may read of a unit."""

    language: str
    path: str
    container: str
    name: str
    summary: str
    api: Sequence[str]
    tokens: Sequence[str]
    source: str


class Embedder(ABC):
    """Vectors are compared by dot product. A model that means cosines gives unit vectors.

    An input is what the model reads of one unit, packed in a way that only the model knows. Equal
    inputs give equal vectors, so an input's hash is a key under which to keep its vector.
    """

    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder

    @abstractmethod
    def read(self, unit: UnitText) -> bytes:
        """The unit's input."""

    @abstractmethod
    def embed_code(self, inputs: Sequence[bytes]) -> NDArray[np.float32]:
        """A row for each input."""

    @abstractmethod
    def embed_query(self, text: str) -> NDArray[np.float32]: ...

    def read_batch(
        self, units: Iterable[UnitText], conn_rows: Callable[[], NDArray[np.uint16]]
    ) -> list[bytes]:
        """`read` of each unit. The index can derive a CoNN's inputs in bulk, many times faster.

        So it offers both, and only the one that is used is worked out.
        """
        return list(map(self.read, units))

    def warm_up(self) -> None:  # noqa: B027
        """Get ready for `embed_code`, if that takes little memory."""


def dot_products(vectors: NDArray[np.float32], query: NDArray[np.float32]) -> NDArray[np.float32]:
    # Not a matrix product, whose rounding of one row can depend on where it is among the others.
    scores: NDArray[np.float32] = np.einsum("ij,j->i", vectors, query)
    return scores
