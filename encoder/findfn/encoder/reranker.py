"""The second stage: a small transformer that reads the query and each of the best candidates."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from findfn.encoder import folder as files
from findfn.encoder.folder import ModelFolder
from findfn.encoder.passages import Passages
from findfn.encoder.runtime import open_session

_THREADS = 2
_CACHED_VECTORS = 4096


@cache
def bundled_reranker() -> "Reranker":
    """One for the process, as its threads and its session last as long."""
    return Reranker(ModelFolder(files.BUNDLED_RERANKER))


class Reranker:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._threads = ThreadPoolExecutor(_THREADS, "findfn-reranker")
        self._vector = lru_cache(_CACHED_VECTORS)(self._embed)

    @cached_property
    def passages(self) -> Passages:
        return Passages(self._folder.read(files.VOCABULARY).decode().split("\n"))

    def expect(self, query: str) -> None:
        """Embed a query in the background, ahead of `cosines`."""
        self._threads.submit(self._vector, self.passages.query(query))

    def cosines(self, query: str, candidates: Iterable[tuple[int, ...]]) -> NDArray[np.float32]:
        vectors = np.array(list(self._threads.map(self._vector, candidates)))
        direction = self._vector(self.passages.query(query))
        # Not a matrix product, whose rounding of one row can depend on how many there are.
        cosines: NDArray[np.float32] = np.einsum("ij,j->i", vectors, direction)
        return cosines

    def _embed(self, ids: tuple[int, ...]) -> NDArray[np.float32]:
        # One at a time: int8 scales are set by the whole batch, so company would change a vector.
        vector: NDArray[np.float32] = self._session.run(None, {"ids": np.array([ids], np.int64)})[
            0
        ][0]
        return vector

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return open_session(self._folder, files.TEXT_GRAPH)
